/* gtsv and ptsv. */
#include "lapack/band/shared.h"

failed_step tridiagonal_solve(scalar *below, scalar *diagonal, scalar *above, const dense *b) {
    return active_band_kernels()->solve_tridiagonal(below, diagonal, above, b);
}

/* L is a band of width 1, whose unit diagonal is not stored. */
static void solve_in_lanes(execution *e, const real *diagonal, const scalar *below,
                           const dense *b) {
    band_sweep forwards = {.a = {.base = below - 1,
                                 .step = 0,
                                 .below = 1,
                                 .above = -1,
                                 .structure = TRIANGULAR,
                                 .lower = true,
                                 .unit = true},
                           .n = b->rows};
    band_sweep backwards = forwards;
    backwards.a.transposed = true;
    backwards.a.conjugated = IS_COMPLEX;
    backwards.divisors = diagonal;
    run_sweeps(e, (band_sweep[]){forwards, backwards}, 2, b);
}

failed_step definite_tridiagonal_solve(execution *e, real *diagonal, scalar *below,
                                       const dense *b) {
    const band_kernels *kernels = active_band_kernels();
    early_side side = take_early_side(e, b);
    failed_step failed = kernels->factor_definite_tridiagonal(b->rows, diagonal, below, side);
    release_scratch(e, side.kept);
    if (failed) return failed;
    if (!IS_COMPLEX || b->columns < FEWEST_PTSV_SIDES_IN_LANES || b->rows == 1)
        kernels->solve_definite_tridiagonal(diagonal, below, b, side.x != NULL);
    else
        solve_in_lanes(e, diagonal, below, b);
    return 0;
}
