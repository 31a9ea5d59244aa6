/* LU without pivoting, by halves:
 *
 *     | A11 A12 |   | L11     | | U11 U12 |
 *     | A21 A22 | = | L21 L22 | |     U22 |
 *
 * A small block goes to the lanes as a group of one, so a member's bits do not depend on how many
 * others its batch has. */
#include "cpu/matmul/matmul.h"
#include "lapack/batch/batch.h"
#include "lapack/triangle/triangle.h"

static failed_step factor_small(dense a) {
    int32_t info = 0;
    factor_problem p = {
        .method = GETRF, .m = a.rows, .n = a.columns, .a = a.base, .lda = a.ld, .info = &info};
    active_lanes_kernels()->factor_groups(&p, &(factor_members){.count = 1}, whole(1));
    return info;
}

static void subtract_product(execution *e, dense left, dense right, dense c) {
    static const scalar minus_one = -1;
    if (c.rows == 0 || c.columns == 0) return;
    matmul product =
        product_into(c, left.columns, &minus_one, as_input(left), as_input(right), &one);
    matmul_by_chains(e, &product);
}

INLINE int64_t first_half(int64_t order) { return round_up(order / 2, LANE_ORDER / 2); }

/* B = B U^-1, where a zero on the diagonal counts as 1. trsm gets no triangle that it would halve,
 * since its bits would then follow the batch-invariant setting. */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves the order */
static void divide_by_upper(execution *e, dense u, dense b) {
    int64_t n = u.rows;
    failed_step zero_at = first_zero_on_diagonal(u);
    if (n > (zero_at ? 1 : SMALL_TRIANGLE)) {
        range early = whole(n / 2);
        range late = {early.end, n};
        dense found = block_of_ranges(b, whole(b.rows), early);
        dense rest = block_of_ranges(b, whole(b.rows), late);
        divide_by_upper(e, block_of_ranges(u, early, early), found);
        subtract_product(e, found, block_of_ranges(u, early, late), rest);
        divide_by_upper(e, block_of_ranges(u, late, late), rest);
    } else if (!zero_at) {
        matrix upper = {.base = u.base, .step = u.ld, .structure = TRIANGULAR};
        cpu_solve_matrix(e, &(triangular_matmul){.m = b.rows,
                                                 .n = n,
                                                 .a = upper,
                                                 .from_right = true,
                                                 .b = b.base,
                                                 .c = b.base,
                                                 .ldb = b.ld,
                                                 .ldc = b.ld,
                                                 .alpha = &one});
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the order */
failed_step factor_unpivoted(execution *e, dense a) {
    if (a.rows == 0 || a.columns == 0) return 0;
    if (a.rows <= LANE_ORDER && a.columns <= LANE_ORDER) return factor_small(a);
    range early = whole(a.rows == a.columns ? first_half(a.rows) : min(a.rows, a.columns));
    range late_rows = {early.end, a.rows};
    range late_columns = {early.end, a.columns};
    dense first = block_of_ranges(a, early, early);
    dense below = block_of_ranges(a, late_rows, early);
    dense after = block_of_ranges(a, early, late_columns);
    dense last = block_of_ranges(a, late_rows, late_columns);

    failed_step failed = factor_unpivoted(e, first);
    if (below.rows > 0) divide_by_upper(e, first, below);
    triangle l = triangle_of(first, true, true);
    solve_triangle(e, &l, after);
    subtract_product(e, below, after, last);
    failed_step failed_later = factor_unpivoted(e, last);
    return failed || !failed_later ? failed : early.end + failed_later;
}
