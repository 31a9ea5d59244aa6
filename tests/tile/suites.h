/* Each of these draws one case, by the trial's index and random state, and judges it. */
#pragma once

#include "trial.h"

void try_move(struct trial *t);
void try_fill(struct trial *t);
void try_quantize(struct trial *t);
void try_dequantize(struct trial *t);
void try_product(struct trial *t);
void try_rare_product(struct trial *t);
void try_overlap(struct trial *t);

/* Each of these is one case. */
void try_refusals(struct trial *t);
void try_helpers(struct trial *t);
void try_options(struct trial *t);
void try_log(struct trial *t);

enum {
    CODE_CASES = REF_FORMATS * REF_FORMATS * 2,
    BOUNDARY_CASES = REF_FORMATS * 2 * 2 * MODES,
    FILL_BOUNDARY_CASES = REF_FORMATS,
    RARE_PRODUCTS = 13,
};
void try_every_code(struct trial *t);
void try_boundaries(struct trial *t);
void try_fill_boundaries(struct trial *t);

/* These two leave the case out, and say so, if their table is not there. */
void try_table_of_cases(struct trial *t);
void try_table_of_formats(struct trial *t);

/* Runs an insert, extract or copy, and checks it against the model. If it lost nothing, a move
 * back must then give the source again. */
bool check_move(struct trial *t, const struct tile_call *call);
