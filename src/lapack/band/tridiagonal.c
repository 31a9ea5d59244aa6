/* gtsv and ptsv. */
#include "lapack/band/shared.h"

failed_step tridiagonal_solve(scalar *below, scalar *diagonal, scalar *above, dense b) {
    return active_band_kernels()->solve_tridiagonal(below, diagonal, above, b);
}

failed_step definite_tridiagonal_solve(execution *e, real *diagonal, scalar *below, dense b) {
    const band_kernels *kernels = active_band_kernels();
    early_side side = start_early_side(e, b, true);
    failed_step failed = kernels->factor_definite_tridiagonal(b.rows, diagonal, below, side.x);
    end_early_side(e, side, b, failed);
    if (!failed) kernels->solve_definite_tridiagonal(diagonal, below, b, side.x != NULL);
    return failed;
}
