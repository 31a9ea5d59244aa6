/* potrf and potrs on bundles, in the order of lapack/cholesky/bits.h. */
#include "kernel/lanes/move.h"
#include "kernel/lanes/triangle.h"

/* The stored half as a lower triangle: L, or the transpose of U. */
INLINE bundle_triangle as_lower(shape size, const bundle *a) {
    return (bundle_triangle){.first = a,
                             .order = size.n,
                             .is_fixed = size.is_fixed,
                             .row_step = size.lower ? 1 : size.n,
                             .column_step = size.lower ? size.n : 1,
                             .lower = true};
}

INLINE shape with_half(shape size, bool lower) {
    size.lower = lower;
    return size;
}

/* A fixed shape needs its half to be a constant too. */
#define WITH_FIXED_HALF(call, g, size)                                                             \
    (!(size).is_fixed ? call(g, size)                                                              \
     : (size).lower   ? call(g, with_half(size, true))                                             \
                      : call(g, with_half(size, false)))

/* Some rows of column j take the terms of the earlier columns. */
INLINE void take_terms(int count, int64_t first, const bundle_triangle *l, int64_t j, bundle *w) {
    const bundle *rows = l->first + first * l->row_step;
    const bundle *own_row = l->first + j * l->row_step;
    bundle sums[ABREAST];
    UNROLLED (i, count) sums[i] = rows[i * l->row_step + j * l->column_step];
    for (int64_t k = 0; k < j; k++) {
        int64_t at = k * l->column_step;
        bundle y = conjugate_of(own_row[at]);
        UNROLLED (i, count) sums[i] = minus_product(sums[i], rows[i * l->row_step + at], y);
    }
    UNROLLED (i, count) w[first + i] = sums[i];
}

INLINE bool potrf_of_half(group *g, shape size) {
    int64_t n = size.n;
    bundle a[LANE_ORDER * LANE_ORDER];
    member_block half = block_of_a(g, size, size.lower ? LOWER_HALF : UPPER_HALF);
    gather_block(half, a);

    bundle_triangle l = as_lower(size, a);
    for (int64_t j = 0; j < n; j++) {
        prefetch_share(&g->next);
        bundle *column = a + j * l.column_step;
        bundle *diagonal = column + j * l.row_step;
        if (IS_COMPLEX) diagonal->part[IM] = v_zero(); /* It may hold anything. */
        bundle w[LANE_ORDER];
        FOR_COLUMNS_ABREAST(j, n, take_terms, &l, j, w);

        vec d = w[j].part[RE];
        ivec infinity = bits_of_power_of_two(EXPONENT_BIAS + 1);
        if (lanes_between((ivec)d, bits_of_power_of_two(1 - EXPONENT_BIAS), infinity) != EVERY_LANE)
            return false;
        vec root = v_sqrt(v_abs(d)); /* gcc may take the root before that test. */
        diagonal->part[RE] = root;
        if (j + 1 == n) break;
        vec reciprocal = 1 / root;
        for (int64_t i = j + 1; i < n; i++) column[i * l.row_step] = times_reals(w[i], reciprocal);
    }
    scatter_block(a, half);
    return true;
}

INLINE bool potrf(group *g, shape size) { return WITH_FIXED_HALF(potrf_of_half, g, size); }
GROUP_ROUTINE(potrf)

INLINE bool potrs_of_half(group *g, shape size) {
    bundle a[LANE_ORDER * LANE_ORDER];
    member_block half = block_of_a(g, size, size.lower ? LOWER_HALF : UPPER_HALF);
    gather_block(half, a);

    /* L and then L^H, or U^H and then U. */
    bundle reciprocals[2][LANE_ORDER];
    bundle_triangle forwards = as_lower(size, a);
    forwards.next = &g->next;
    forwards.conjugated = !size.lower;
    forwards.reciprocals = reciprocals[0];
    bundle_triangle backwards = {.first = a,
                                 .order = size.n,
                                 .is_fixed = size.is_fixed,
                                 .row_step = forwards.column_step,
                                 .column_step = forwards.row_step,
                                 .conjugated = size.lower,
                                 .reciprocals = reciprocals[1],
                                 .next = &g->next};
    if (!invert_diagonal(&forwards, reciprocals[0])) return false;
    for (int64_t j = 0; j < size.n; j++) reciprocals[1][j] = conjugate_of(reciprocals[0][j]);

    for (int64_t first = 0; first < size.sides; first += ABREAST) {
        bundle b[LANE_ORDER * ABREAST];
        member_block block = block_of_b(g, size, first);
        gather_block(block, b);
        solve_bundles(forwards, b, size.n, block.columns);
        solve_bundles(backwards, b, size.n, block.columns);
        scatter_block(b, block);
    }
    return true;
}

INLINE bool potrs(group *g, shape size) { return WITH_FIXED_HALF(potrs_of_half, g, size); }
GROUP_ROUTINE(potrs)
