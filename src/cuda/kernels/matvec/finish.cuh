/* The second launch of a product by cells, or by patches with splits. It adds the partial sums in
 * the workspace and stores z. If a product by cells reads nothing of A, this is its only launch,
 * and scales y or copies x.
 *
 * An item is WARP rows. The warps take the slots in turn, and then add their sums by halves:
 *
 *               slot 0   slot 1   ...   slot 7   slot 8   ...
 *     lane 0    warp 0   warp 1         warp 7   warp 0            -> z[i]
 *     lane 1    warp 0   warp 1         warp 7   warp 0            -> z[i + 1]
 *      ...
 */
#pragma once

#include "cuda/kernels/matvec/cells.cuh"

/* Adds to `sum` what this warp's share of `count` slots, from `first` on, holds for row i. */
DEVICE number add_slots(const matvec_arguments *p, int64_t first, int64_t count, int64_t i,
                        number sum) {
    for (int64_t slot = first + threadIdx.x / WARP; slot < first + count; slot += WARPS)
        sum = add(sum, p->workspace[slot * p->outputs + i]);
    return sum;
}

KERNEL(finish_matvec, matvec_arguments, SCALAR_BYTES == 16 ? 3 : 4) {
    __shared__ number handed_over[1][THREADS];
    bool multiplied = reads_a(&p);
    EACH_ITEM (p) {
        int64_t part = 0;
        matvec_arguments own = member_for(&p, item, &part);
        int64_t i = part * WARP + threadIdx.x % WARP;
        number sum = zero();
        bool has_sums = multiplied && i < p.outputs;
        if (has_sums && p.a.structure == GENERAL) {
            sum = add_slots(&own, 0, p.splits, i, sum);
        } else if (has_sums) {
            int64_t cell = part * WARP / p.cell_side;
            if (p.adds) sum = add_slots(&own, 0, cells_in_row(&p, cell), i, sum);
            if (p.dots)
                sum = add_slots(&own, first_slot_of_columns(&p), cells_in_column(&p, cell), i, sum);
        }
        fold_sums(1, &sum, threadIdx.x / WARP, WARPS, WARP, handed_over);
        if (threadIdx.x < WARP && i < p.outputs) own.z[i * p.incz] = result_of(&own, i, sum);
    }
}
