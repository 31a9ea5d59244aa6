/* Where a case's arrays lie: its optional fields, such as lda=64, incx=-2 and offy=1. */
#pragma once

#include "problem.h"

enum field_kind { LEADING_DIMENSION, INCREMENT, OFFSET };

struct field {
    char name[sizeof "incx"];
    enum field_kind kind;
    char array;    /* its code in the operation's arguments */
    int64_t usual; /* in a case that does not give it, and the least for a leading dimension */
};

/* The fields that a case may have, in the order of problem->placement. Returns their number.
 * The usual leading dimensions hold only until place_arrays. */
int list_fields(const struct problem *problem, struct field fields[MAX_FIELDS]);

/* The standard gives scal, nrm2, asum and iamax no common meaning for a negative increment, and
 * larfg's must be positive. */
bool may_run_backwards(const struct operation *operation);

/* Applies problem->placement, once, after derive_shape. Fields that say nothing new become 0. */
void place_arrays(struct problem *problem);
bool has_placement(const struct problem *problem);
