/* geqrf and gels on bundles, in the order of the small matrices of lapack/qr/bits.h. */
#include "kernel/lanes/move.h"
#include "kernel/lanes/triangle.h"
#include "lapack/qr/bits.h"

/* As the reflector of kernel/qr/reflector.h. */
typedef struct {
    bundle pivot, scale;
    vec over_beta;
} reflectors;

/* Column j, before it is scaled, reflects some later columns. */
INLINE void reflect_columns(int count, int64_t first, bundle *a, int64_t m, int64_t j,
                            const reflectors *h) {
    const bundle *x = a + j * m;
    bundle *columns = a + first * m;
    bundle q[ABREAST];
    UNROLLED (k, count) q[k] = all_equal_to(0);
    for (int64_t i = j + 1; i < m; i++)
        UNROLLED (k, count) q[k] = plus_product(q[k], columns[i + k * m], conjugate_of(x[i]));
    UNROLLED (k, count) {
        bundle *top = columns + j + k * m;
        q[k] = times_reals(plus_product(q[k], *top, conjugate_of(h->pivot)), h->over_beta);
        *top = plus(*top, q[k]);
        q[k] = times(q[k], h->scale);
    }
    for (int64_t i = j + 1; i < m; i++) {
        bundle element = x[i];
        UNROLLED (k, count) columns[i + k * m] = plus_product(columns[i + k * m], q[k], element);
    }
}

/* A real column with nothing below its diagonal needs no reflector. */
INLINE int64_t reflectors_in(shape size) { return min(IS_COMPLEX ? size.m : size.m - 1, size.n); }

INLINE bool factor_bundles(group *g, shape size, bundle *a, bundle *tau) {
    int64_t m = size.m;
    for (int64_t j = 0; j < size.n; j++)
        if (!are_safe(largest_among(a + j * m, m))) return false;

    tau[min(m, size.n) - 1] = all_equal_to(0);
    for (int64_t j = 0; j < reflectors_in(size); j++) {
        prefetch_share(&g->next);
        bundle *x = a + j * m;
        bundle alpha = x[j];
        vec squares = v_zero();
        for (int64_t i = j + 1; i < m; i++)
            UNROLLED (part, PARTS) squares = v_fma(x[i].part[part], x[i].part[part], squares);
        vec total = squared_moduli(alpha) + squares;
        ivec is_identity = IS_COMPLEX ? (squares == 0) & (alpha.part[IM] == 0) : squares == 0;
        if (!are_safe((ivec)total & ~is_identity)) return false;

        vec beta = flip_signs(v_sqrt(total), (vec)(~(ivec)alpha.part[RE] & ~ALL_BUT_SIGN));
        reflectors h;
        h.pivot = bundle_of(alpha.part[RE] - beta, alpha.part[IM]);
        h.scale = reciprocals_of(h.pivot);
        if (j + 1 < size.n) {
            h.over_beta = 1 / beta;
            FOR_COLUMNS_ABREAST(j + 1, size.n, reflect_columns, a, m, j, &h);
        }
        tau[j] = over_reals(negative_of(h.pivot), beta);
        x[j] = bundle_of(beta, v_zero());
        for (int64_t i = j + 1; i < m; i++) x[i] = times(x[i], h.scale);
    }
    return true;
}

INLINE bool geqrf(group *g, shape size) {
    bundle a[LANE_ORDER * LANE_ORDER];
    bundle tau[LANE_ORDER];
    member_block whole = block_of_a(g, size, WHOLE);
    gather_block(whole, a);
    if (!factor_bundles(g, size, a, tau)) return false;
    scatter_block(a, whole);
    int64_t steps = min(size.m, size.n);
    scatter_block(tau, (member_block){&g->tau, steps, steps, 0, 1, WHOLE, size.is_fixed});
    return true;
}
GROUP_ROUTINE(geqrf)

/* ---- Least squares ---- */

/* B = Q^H B. */
INLINE void reflect_sides(int count, shape size, const bundle *a, const bundle *tau, bundle *b) {
    int64_t m = size.m;
    for (int64_t j = 0; j < reflectors_in(size); j++) {
        const bundle *v = a + j * m;
        bundle q[ABREAST];
        UNROLLED (s, count) q[s] = b[j + s * m];
        for (int64_t i = j + 1; i < m; i++)
            UNROLLED (s, count) q[s] = plus_product(q[s], b[i + s * m], conjugate_of(v[i]));
        UNROLLED (s, count) {
            q[s] = times(q[s], negative_of(conjugate_of(tau[j])));
            b[j + s * m] = plus(b[j + s * m], q[s]);
        }
        for (int64_t i = j + 1; i < m; i++)
            UNROLLED (s, count) b[i + s * m] = plus_product(b[i + s * m], q[s], v[i]);
    }
}

/* Whether no member's B must be scaled. This leaves the first sides in b. */
INLINE bool are_sides_plain(const group *g, shape size, bundle *b) {
    ivec largest = {0};
    for (int64_t first = (size.sides - 1) / ABREAST * ABREAST; first >= 0; first -= ABREAST) {
        member_block block = block_of_b(g, size, first);
        gather_block(block, b);
        largest = i_max(largest, largest_among(b, size.m * block.columns));
    }
    uint32_t in_range =
        lanes_between(largest, (ivec)v_splat(SMALLEST_PLAIN), (ivec)v_splat(1 / SMALLEST_PLAIN));
    return (in_range | i_at_least_bits((ivec){0}, largest)) == EVERY_LANE;
}

INLINE bool gels(group *g, shape size) {
    bundle a[LANE_ORDER * LANE_ORDER];
    bundle b[LANE_ORDER * ABREAST];
    bundle tau[LANE_ORDER];
    bundle reciprocals[LANE_ORDER];
    bundle_triangle r = {.first = a,
                         .order = size.n,
                         .is_fixed = size.is_fixed,
                         .row_step = 1,
                         .column_step = size.m,
                         .reciprocals = reciprocals};
    member_block whole = block_of_a(g, size, WHOLE);
    gather_block(whole, a);
    if (!are_sides_plain(g, size, b) || !factor_bundles(g, size, a, tau)) return false;
    if (!invert_diagonal(&r, reciprocals)) return false;
    scatter_block(a, whole);

    for (int64_t first = 0; first < size.sides; first += ABREAST) {
        member_block block = block_of_b(g, size, first);
        int64_t sides = block.columns;
        if (first > 0) gather_block(block, b);
        WITH_CONSTANT(sides, ABREAST, reflect_sides, size, a, tau, b);
        solve_bundles(r, b, size.m, sides);
        scatter_block(b, block);
    }
    return true;
}
GROUP_ROUTINE(gels)
