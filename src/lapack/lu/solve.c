/* getrs. With A = P^T L U, a plain solve is U^-1 L^-1 P B, and a transposed one P^T L^-T U^-T B. */
#include "lapack/lu/lu.h"
#include "lapack/triangle/triangle.h"

static void solve_with_half(execution *e, const matrix *factors, bool lower, dense b) {
    triangle half = {.base = factors->base,
                     .order = b.rows,
                     .ld = factors->step,
                     .lower = lower,
                     .unit = lower,
                     .transposed = factors->transposed,
                     .conjugated = factors->conjugated};
    solve_triangle(e, &half, b);
}

void lu_solve(execution *e, const matrix *factors, indices pivots, dense b) {
    if (b.rows == 0 || b.columns == 0) return;
    bool transposed = factors->transposed;
    exchanges list = {{0, b.rows}, pivots, .stride = 1, .backwards = transposed};
    if (!transposed) exchange_rows(e, &b, &list);
    solve_with_half(e, factors, !transposed, b);
    solve_with_half(e, factors, transposed, b);
    if (transposed) exchange_rows(e, &b, &list);
}
