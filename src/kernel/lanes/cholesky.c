/* potrf and potrs on bundles, in the order of lapack/cholesky/bits.h. */
#include "kernel/lanes/group.h"

/* The stored half as a lower triangle: L, or the transpose of U. */
INLINE bundle_triangle as_lower(const factor_problem *p, const bundle *a) {
    return (bundle_triangle){.first = a,
                             .order = p->n,
                             .row_step = p->lower ? 1 : p->n,
                             .column_step = p->lower ? p->n : 1,
                             .lower = true};
}

/* Some rows of column j take the terms of the earlier columns. */
INLINE void take_terms(int count, int64_t first, const bundle_triangle *l, int64_t j, bundle *w) {
    const bundle *rows = l->first + first * l->row_step;
    const bundle *own_row = l->first + j * l->row_step;
    bundle sums[ABREAST];
    UNROLLED (i, count) sums[i] = rows[i * l->row_step + j * l->column_step];
    for (int64_t at = 0; at < j * l->column_step; at += l->column_step) {
        bundle y = conjugate_of(own_row[at]);
        UNROLLED (i, count) sums[i] = minus_product(sums[i], rows[i * l->row_step + at], y);
    }
    UNROLLED (i, count) w[first + i] = sums[i];
}

bool PER_ISA(potrf_group)(group *g) {
    const factor_problem *p = g->problem;
    int64_t n = p->n;
    bundle a[LANE_ORDER * LANE_ORDER];
    member_block half = block_of_a(g, p->lower ? LOWER_HALF : UPPER_HALF);
    PER_ISA(gather)(&half, a);

    bundle_triangle l = as_lower(p, a);
    for (int64_t j = 0; j < n; j++) {
        prefetch_column(g, j);
        bundle *column = a + j * l.column_step;
        bundle *diagonal = column + j * l.row_step;
        if (IS_COMPLEX) diagonal->part[IM] = v_zero(); /* It may hold anything. */
        bundle w[LANE_ORDER];
        FOR_COLUMNS_ABREAST(j, n, take_terms, &l, j, w);

        vec d = w[j].part[RE];
        ivec infinity = bits_of_power_of_two(EXPONENT_BIAS + 1);
        if (lanes_between((ivec)d, bits_of_power_of_two(1 - EXPONENT_BIAS), infinity) != EVERY_LANE)
            return false;
        vec root = v_sqrt(d);
        diagonal->part[RE] = root;
        if (j + 1 == n) break;
        vec reciprocal = 1 / root;
        for (int64_t i = j + 1; i < n; i++) column[i * l.row_step] = times_reals(w[i], reciprocal);
    }
    PER_ISA(scatter)(a, &half);
    return true;
}

bool PER_ISA(potrs_group)(group *g) {
    const factor_problem *p = g->problem;
    bundle a[LANE_ORDER * LANE_ORDER];
    member_block half = block_of_a(g, p->lower ? LOWER_HALF : UPPER_HALF);
    PER_ISA(gather)(&half, a);

    /* L and then L^H, or U^H and then U. */
    bundle reciprocals[2][LANE_ORDER];
    bundle_triangle forwards = as_lower(p, a);
    forwards.conjugated = !p->lower;
    forwards.reciprocals = reciprocals[0];
    bundle_triangle backwards = {.first = a,
                                 .order = p->n,
                                 .row_step = forwards.column_step,
                                 .column_step = forwards.row_step,
                                 .conjugated = p->lower,
                                 .reciprocals = reciprocals[1]};
    if (!PER_ISA(invert_diagonal)(&forwards, reciprocals[0])) return false;
    for (int64_t j = 0; j < p->n; j++) {
        prefetch_column(g, j);
        reciprocals[1][j] = conjugate_of(reciprocals[0][j]);
    }

    for (int64_t first = 0; first < p->sides; first += ABREAST) {
        bundle b[LANE_ORDER * ABREAST];
        member_block block = block_of_b(g, first);
        PER_ISA(gather)(&block, b);
        PER_ISA(substitute_bundles)(&forwards, b, p->n, length_of(block.columns));
        PER_ISA(substitute_bundles)(&backwards, b, p->n, length_of(block.columns));
        PER_ISA(scatter)(b, &block);
    }
    return true;
}
