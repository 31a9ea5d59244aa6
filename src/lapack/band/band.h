/* LU and Cholesky of bands, and their solves. kernel/band/kernels.h describes the methods.
 *
 * A factorisation also solves for the columns of B, of which there may be none. The results have
 * the bits of the factorisation followed by its solve. If it fails, B is unchanged. */
#pragma once

#include "lapack/band/view.h"
#include "lapack/lapack.h"

/* gbtrf and gbsv. A is square unless B has no columns. */
failed_step band_lu(execution *e, const band *a, indices pivots, const dense *b) PER_TYPE(band_lu);

/* gbtrs. Diagonals of U that lie beyond the reach of these pivots, and are all 0, are left out. */
void band_lu_solve(execution *e, const band *a, indices pivots, bool transposed, bool conjugated,
                   const dense *b) PER_TYPE(band_lu_solve);

/* pbtrf and pbsv. */
failed_step band_cholesky(execution *e, const band *a, const dense *b) PER_TYPE(band_cholesky);

/* pbtrs. */
void band_cholesky_solve(execution *e, const band *a, const dense *b) PER_TYPE(band_cholesky_solve);

/* gtsv and ptsv, whose order is the number of rows of B. A gtsv that fails has changed B. */
failed_step tridiagonal_solve(scalar *below, scalar *diagonal, scalar *above, const dense *b)
    PER_TYPE(tridiagonal_solve);
failed_step definite_tridiagonal_solve(execution *e, real *diagonal, scalar *below, const dense *b)
    PER_TYPE(definite_tridiagonal_solve);
