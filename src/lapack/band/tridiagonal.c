/* gtsv and ptsv. */
#include "lapack/band/shared.h"

failed_step tridiagonal_solve(scalar *below, scalar *diagonal, scalar *above, const dense *b) {
    return active_band_kernels()->solve_tridiagonal(below, diagonal, above, b);
}

failed_step definite_tridiagonal_solve(execution *e, real *diagonal, scalar *below,
                                       const dense *b) {
    const band_kernels *kernels = active_band_kernels();
    early_side side = take_early_side(e, b);
    failed_step failed = kernels->factor_definite_tridiagonal(b->rows, diagonal, below, side);
    release_scratch(e, side.kept);
    if (!failed) kernels->solve_definite_tridiagonal(diagonal, below, b, side.x != NULL);
    return failed;
}
