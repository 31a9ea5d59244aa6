/* The suites of tessera/mixed.h, which the runner of the tiles' tests lists with its own. */
#pragma once

#include "tile/trial.h"

void try_mixed_update(struct trial *t);
void try_mixed_sum(struct trial *t);
void try_mixed_gemm(struct trial *t);
void try_mixed_batch(struct trial *t);
void try_mixed_list(struct trial *t);
void try_mixed_uniform(struct trial *t);

/* Each of these is one case. */
void try_mixed_types(struct trial *t);
void try_mixed_refusals(struct trial *t);
void try_mixed_log(struct trial *t);
