/* getrs and getri on bundles, in the order of lapack/lu/bits.h. */
#include "kernel/lanes/group.h"

typedef struct {
    bundle a[LANE_ORDER * LANE_ORDER], reciprocals[LANE_ORDER];
    bundle_triangle turns[2];
} factors;

/* op(A) is a lower triangle times an upper one, whichever of L and U those are. */
static bool take_factors(const group *g, bool transposed, bool conjugated, factors *f) {
    int64_t n = g->problem->n;
    member_block whole = block_of_a(g, WHOLE);
    PER_ISA(gather)(&whole, f->a);
    UNROLLED (turn, 2)
        f->turns[turn] = (bundle_triangle){.first = f->a,
                                           .order = n,
                                           .row_step = transposed ? n : 1,
                                           .column_step = transposed ? 1 : n,
                                           .lower = turn == 0,
                                           .conjugated = conjugated};
    bundle_triangle *u = &f->turns[transposed ? 0 : 1];
    u->reciprocals = f->reciprocals;
    return PER_ISA(invert_diagonal)(u, f->reciprocals);
}

static void solve_with_both(const factors *f, bundle *b, int64_t sides) {
    UNROLLED (turn, 2) PER_ISA(substitute_bundles)(&f->turns[turn], b, f->turns[turn].order, sides);
}

/* The row that step k exchanged with its own. A pivot that is out of range stands for none. */
INLINE int64_t partner_of(const int32_t *pivots, int64_t k, int64_t n) {
    uint32_t row = (uint32_t)pivots[k] - 1;
    return row < n ? row : k;
}

/* Each lane's rows move by themselves. Blends would take as many passes as there are rows. */
static void exchange_rows_of_lanes(const group *g, bool backwards, bundle *b, int64_t sides) {
    if (!g->problem->pivots) return;
    int64_t n = g->problem->n;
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

bool PER_ISA(getrs_group)(group *g) {
    const factor_problem *p = g->problem;
    factors f;
    if (!take_factors(g, p->transposed, p->conjugated, &f)) return false;
    for (int64_t j = 0; j < p->n; j++) prefetch_column(g, j);
    for (int64_t first = 0; first < p->sides; first += ABREAST) {
        bundle b[LANE_ORDER * ABREAST];
        member_block block = block_of_b(g, first);
        int64_t sides = length_of(block.columns);
        PER_ISA(gather)(&block, b);
        if (!p->transposed) exchange_rows_of_lanes(g, false, b, sides);
        solve_with_both(&f, b, sides);
        if (p->transposed) exchange_rows_of_lanes(g, true, b, sides);
        PER_ISA(scatter)(b, &block);
    }
    return true;
}

/* The inverse is U^-1 L^-1 P. P only moves columns, so it is done by where they are stored. */
static void place_columns(const group *g, places *columns) {
    const factor_problem *p = g->problem;
    int64_t n = p->n;
    for (int64_t j = 0; j < n; j++)
        UNROLLED (lane, LANES) columns[j].of_lane[lane] = (scalar *)g->b.of_lane[lane] + j * p->ldb;
    for (int64_t k = 0; k < n && p->pivots; k++) {
        UNROLLED (lane, LANES) {
            int64_t other = partner_of(g->pivots.of_lane[lane], k, n);
            SWAP(columns[k].of_lane[lane], columns[other].of_lane[lane]);
        }
    }
}

/* Each row of U^-1 L^-1 solves a transposed system. */
bool PER_ISA(getri_group)(group *g) {
    int64_t n = g->problem->n;
    factors f;
    if (!take_factors(g, true, false, &f)) return false;
    places columns[LANE_ORDER];
    place_columns(g, columns);
    for (int64_t first = 0; first < n; first += ABREAST) {
        range rows = {first, min(first + ABREAST, n)};
        bundle x[LANE_ORDER * ABREAST];
        for (int64_t i = 0; i < n * length_of(rows); i++) x[i] = all_equal_to(0);
        for (int64_t i = rows.begin; i < rows.end; i++) {
            prefetch_column(g, i);
            x[i + (i - first) * n] = all_equal_to(1);
        }
        solve_with_both(&f, x, length_of(rows));
        PER_ISA(scatter_rows)(x, rows, n, columns);
    }
    return true;
}
