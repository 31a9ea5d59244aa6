/* getrs and getri on bundles, in the order of lapack/lu/bits.h. */
#include "kernel/lanes/move.h"
#include "kernel/lanes/triangle.h"

typedef struct {
    bundle *a, *reciprocals;
    bundle_triangle turns[2];
} factors;

/* op(A) is a lower triangle times an upper one, whichever of L and U those are. */
INLINE bool take_factors(group *g, shape size, bool transposed, bool conjugated, factors *f) {
    int64_t n = size.n;
    member_block whole = block_of_a(g, size, WHOLE);
    gather_block(whole, f->a);
    UNROLLED (turn, 2)
        f->turns[turn] = (bundle_triangle){.first = f->a,
                                           .order = n,
                                           .is_fixed = size.is_fixed,
                                           .row_step = transposed ? n : 1,
                                           .column_step = transposed ? 1 : n,
                                           .lower = turn == 0,
                                           .unit = turn == (transposed ? 1 : 0),
                                           .reciprocals = f->reciprocals,
                                           .next = &g->next,
                                           .conjugated = conjugated};
    return invert_diagonal(&f->turns[0], f->reciprocals);
}

INLINE void solve_with_both(const factors *f, bundle *b, int64_t sides) {
    UNROLLED (turn, 2) solve_bundles(f->turns[turn], b, f->turns[turn].order, sides);
}

/* The row that step k exchanged with its own. A pivot that is out of range stands for none. */
INLINE int64_t partner_of(const int32_t *pivots, int64_t k, int64_t n) {
    uint32_t row = (uint32_t)pivots[k] - 1;
    return row < n ? row : k;
}

#define PIVOT_OF_LANE(lane) ((const int32_t *)g->pivots.of_lane[lane])[k]

INLINE void blend_rows(const group *g, int64_t k, int64_t n, bundle *b) {
    ivec rows = {EACH_LANE(PIVOT_OF_LANE)};
    bundle displaced = b[k];
    for (int64_t i = 0; i < n; i++) {
        if (i == k) continue;
        mask is_partner = v_mask_of(rows == (lane_integer)i + 1);
        b[k] = chosen(is_partner, b[i], b[k]);
        b[i] = chosen(is_partner, displaced, b[i]);
    }
}

/* Each lane's rows move by themselves. Blends would take as many passes as there are rows. */
INLINE void exchange_rows_of_lanes(const group *g, shape size, bool backwards, bundle *b,
                                   int64_t sides) {
    if (!g->problem->pivots) return;
    int64_t n = size.n;
    /* Among few rows, blends are quicker, and leave the rows in registers. */
    if (size.is_fixed) {
        for (int64_t k = 0; k < n; k++) blend_rows(g, k, n, b);
        return;
    }
    for (int64_t side = 0; side < sides; side++) {
        real(*rows)[PARTS][LANES] = (void *)(b + side * n);
        for (int64_t turn = 0; turn < n; turn++) {
            int64_t k = backwards ? n - 1 - turn : turn;
            UNROLLED (lane, LANES) {
                int64_t other = partner_of(g->pivots.of_lane[lane], k, n);
                UNROLLED (part, PARTS) SWAP(rows[k][part][lane], rows[other][part][lane]);
            }
        }
    }
}

INLINE bool getrs(group *g, shape size) {
    bundle a[LANE_ORDER * LANE_ORDER];
    bundle reciprocals[LANE_ORDER];
    factors f = {.a = a, .reciprocals = reciprocals};
    if (!take_factors(g, size, size.transposed, g->problem->conjugated, &f)) return false;
    for (int64_t first = 0; first < size.sides; first += ABREAST) {
        bundle b[LANE_ORDER * ABREAST];
        member_block block = block_of_b(g, size, first);
        int64_t sides = block.columns;
        gather_block(block, b);
        if (!size.transposed) exchange_rows_of_lanes(g, size, false, b, sides);
        solve_with_both(&f, b, sides);
        if (size.transposed) exchange_rows_of_lanes(g, size, true, b, sides);
        scatter_block(b, block);
    }
    return true;
}
GROUP_ROUTINE(getrs)

/* The inverse is U^-1 L^-1 P. P only moves columns, so it is done by where they are stored. */
INLINE void place_columns(const group *g, shape size, places *columns) {
    int64_t n = size.n;
    for (int64_t j = 0; j < n; j++)
        UNROLLED (lane, LANES)
            columns[j].of_lane[lane] = (scalar *)g->b.of_lane[lane] + j * size.ldb;
    for (int64_t k = 0; k < n && g->problem->pivots; k++) {
        UNROLLED (lane, LANES) {
            int64_t other = partner_of(g->pivots.of_lane[lane], k, n);
            SWAP(columns[k].of_lane[lane], columns[other].of_lane[lane]);
        }
    }
}

/* Some rows of length n, which lie one after another. */
INLINE void scatter_rows(int count, const bundle *from, int64_t first, int64_t n,
                         const places *columns) {
    for (int64_t j = 0; j < n; j++) {
        bundle run[ABREAST];
        UNROLLED (i, count) run[i] = from[j + i * n];
        move_run(INTO_MEMBERS, columns + j, first * PARTS, count * PARTS, (vec *)run);
    }
}

/* Each row of U^-1 L^-1 solves a transposed system. */
INLINE bool getri(group *g, shape size) {
    int64_t n = size.n;
    bundle a[LANE_ORDER * LANE_ORDER];
    bundle reciprocals[LANE_ORDER];
    factors f = {.a = a, .reciprocals = reciprocals};
    if (!take_factors(g, size, true, false, &f)) return false;
    places columns[LANE_ORDER];
    place_columns(g, size, columns);
    for (int64_t first = 0; first < n; first += ABREAST) {
        range rows = {first, min(first + ABREAST, n)};
        bundle x[LANE_ORDER * ABREAST];
        for (int64_t i = 0; i < n * length_of(rows); i++) x[i] = all_equal_to(0);
        for (int64_t i = rows.begin; i < rows.end; i++) x[i + (i - first) * n] = all_equal_to(1);
        solve_with_both(&f, x, length_of(rows));
        WITH_CONSTANT(length_of(rows), ABREAST, scatter_rows, x, first, n, columns);
    }
    return true;
}
GROUP_ROUTINE(getri)
