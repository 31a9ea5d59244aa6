/* The parts of getrf in which every element takes its terms one at a time. They may be cut in any
 * way. Rows, columns and pivots all count from the corner of the whole matrix. */
#pragma once

#include "lapack/lu/lu.h"

typedef struct {
    dense a;
    indices pivots;
    const lu_kernels *kernels;
    failed_step failed;
} lu_state;

/* Takes these steps, in their own columns alone. */
void factor_lu_panel(execution *e, lu_state *f, range steps) PER_TYPE(factor_lu_panel);

/* Takes steps that are factored in some later columns: all their exchanges, and their eliminations
 * in the rows before `end_row`. */
void apply_lu_steps(execution *e, const lu_state *f, range steps, range columns, int64_t end_row)
    PER_TYPE(apply_lu_steps);

/* A rough time for that. The triangle is half of a square. */
INLINE int64_t time_to_apply(range steps, int64_t columns, int64_t end_row) {
    int64_t terms = length_of(steps);
    return time_to_exchange(terms, columns) +
           time_to_multiply(end_row - steps.begin - terms / 2, columns, terms);
}
