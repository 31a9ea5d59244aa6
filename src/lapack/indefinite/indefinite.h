/* Symmetric and Hermitian matrices that are not definite: A = L D L^T, with the pivoting of Bunch
 * and Kaufman (Mathematics of Computation 31, 1977). A Hermitian matrix has ^H for ^T throughout.
 *
 *     factor.c                   panels of steps, each of which then updates the rest
 *     factor_without_memory.c    the same bits, in place
 *     solve.c                    a few sides, by sweeps over the columns of L
 *     solve_by_panels.c          many sides, by level 3
 *
 * A step takes a pivot of order 1 or 2, after exchanging the pivot's last row and column with a
 * later one. LAPACK's L is the product P1 L1 P2 L2 ... of the steps, so unlike getrf's, a column of
 * multipliers is stored without the exchanges that follow it. */
#pragma once

#include "lapack/lapack.h"

/* The half of a square A that is stored, or its factors there, and a pivot for each column. */
typedef struct {
    dense a;
    bool lower, hermitian;
    indices pivots;
} indefinite;

/* The factors replace A. The result is the column of the first pivot that is 0 or NaN. */
failed_step indefinite_factor(execution *e, const indefinite *s) PER_TYPE(indefinite_factor);

/* B = A^-1 B, from those factors. */
void indefinite_solve(execution *e, const indefinite *s, dense b) PER_TYPE(indefinite_solve);
