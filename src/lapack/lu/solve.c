/* getrs. With A = P^T L U, a plain solve is U^-1 L^-1 P B, and a transposed one P^T L^-T U^-T B. */
#include "lapack/lu/lu.h"
#include "lapack/triangle/triangle.h"

INLINE triangle half_of(const matrix *factors, int64_t order, bool lower) {
    return (triangle){.base = factors->base,
                      .order = order,
                      .ld = factors->step,
                      .lower = lower,
                      .unit = lower,
                      .transposed = factors->transposed,
                      .conjugated = factors->conjugated};
}

void lu_solve_blocks(execution *e, const matrix *factors, indices pivots, const dense *sides) {
    dense b = *sides;
    bool transposed = factors->transposed;
    exchanges list = {{0, b.rows}, pivots, .stride = 1, .backwards = transposed};
    if (!transposed) exchange_rows(e, &b, &list);
    triangle turns[] = {half_of(factors, b.rows, !transposed),
                        half_of(factors, b.rows, transposed)};
    solve_two_triangles(e, turns, b);
    if (transposed) exchange_rows(e, &b, &list);
}
