/* The second launch of a level-3 product that has split regions. It takes their splits in order,
 * and updates C. For a product without terms it is the only launch, and scales C.
 *
 * A thread has one pack of a region's sums, and the threads go down the region's columns. */
#pragma once

#include "cuda/kernels/matmul/delivery.cuh"

/* Enters the sums of all splits into `c`. Those of the first are at `sums`. */
DEVICE pack with_splits_entered(const region_arguments *p, const target *t, const number *sums,
                                pack c) {
    enum { IN_FLIGHT = 8 };
    int64_t split_size = p->split_regions * p->region_rows * p->region_columns;
    pack total;
    UNROLLED (e, PACK) total.e[e] = zero();
    ROLLED (int64_t first = 0; first < p->splits; first += IN_FLIGHT) {
        int count = (int)least(p->splits - first, IN_FLIGHT);
        pack loaded[IN_FLIGHT];
        UNROLLED (k, IN_FLIGHT)
            loaded[k] = k < count ? *(const pack *)(sums + (first + k) * split_size) : total;
        UNROLLED (k, IN_FLIGHT) {
            if (k >= count) break;
            UNROLLED (e, PACK) {
                if (p->splits_enter_in_turn)
                    c.e[e] = with_sum_entered(t, loaded[k].e[e], c.e[e]);
                else
                    total.e[e] = add(total.e[e], loaded[k].e[e]);
            }
        }
    }
    if (p->splits_enter_in_turn) return c;
    UNROLLED (e, PACK) c.e[e] = with_sum_entered(t, total.e[e], c.e[e]);
    return c;
}

/* Updates the pack of rows from `i` on in column j. `sums_at` is its place in the workspace. */
DEVICE void finish_pack(const region_arguments *p, const target *t, int i, int j, int64_t sums_at) {
    number *first = t->corner + i * t->row_step + j * t->column_step;
    stretch held = stretch_of(t, true, i, j);
    pack c;
    UNROLLED (e, PACK) c.e[e] = zero();
    if (!equals(t->beta, 0)) {
        if (t->by_packs) c = *(const pack *)first;
        UNROLLED (e, PACK)
            if (!t->by_packs && has_place(held, e)) c.e[e] = first[e * t->row_step];
    }
    UNROLLED (e, PACK) c.e[e] = beta_times(t, as_stored(held, e, c.e[e]));
    if (!equals(t->alpha, 0)) c = with_splits_entered(p, t, p->workspace + sums_at, c);
    if (t->by_packs) *(pack *)first = c;
    UNROLLED (e, PACK)
        if (!t->by_packs && has_place(held, e)) first[e * t->row_step] = as_stored(held, e, c.e[e]);
}

KERNEL(finish_matmul, region_arguments, 3) {
    if (leaves_c_alone(&p.product)) return;
    int region_size = p.region_rows * p.region_columns;
    int region_items = region_size / (THREADS * PACK);
    EACH_ITEM (p) {
        int64_t index = item / region_items;
        int at = ((int)(item % region_items) * THREADS + (int)threadIdx.x) * PACK;
        int i = at % p.region_rows;
        int j = at / p.region_rows;
        region r = region_of(p.region_rows, p.region_columns, &p, p.whole_regions + index);
        target t = target_of(p.region_rows, p.region_columns, &p.product, r);
        if (i < t.rows && j < t.columns) finish_pack(&p, &t, i, j, index * region_size + at);
    }
}
