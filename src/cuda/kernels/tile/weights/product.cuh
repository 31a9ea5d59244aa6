/* Products of a few rows with weights of 4, 8 or 16 bits, which are bound by reading those.
 *
 * An item is a region of up to 16 rows by 32 to 256 columns, for one split of the terms. Its
 * weights come in slices of 16 KiB, and each of eight summing warps has a share of 32 columns. The
 * narrower the region, the more terms a slice has:
 *
 *        128 columns            32 columns        The warps that have the same columns add up
 *     +---+---+---+---+           +---+           their sums at the end, through shared memory.
 *     | 0 | 1 | 2 | 3 |  terms    | 0 |           So narrow regions fill the device without a
 *     | 4 | 5 | 6 | 7 |    |      | : |           split, which would need a second launch. Wide
 *     +---+---+---+---+    v      | 7 |           ones read and cut the rows less often.
 *                                 +---+
 *
 * Four more warps are the feeders. They keep several slices on their way to shared memory, where
 * the weights arrive still packed, and they turn the rows and the block scales into bf16. The
 * summing warps only decode their shares, to bf16 in registers, and hand them to the tensor cores.
 *
 * No product is rounded, and the order of the sums does not depend on any address. */
#pragma once

#include "cuda/kernels/tile/weights/feeding.cuh"
#include "cuda/kernels/tile/weights/results.cuh"
#include "cuda/kernels/tile/weights/totals.cuh"

/* Both crews step through the items as EACH_ITEM does, but count them in 32 bits. */

DEVICE void work_as_feeder(const weight_arguments *p, char *shared) {
    ROLLED (unsigned number = blockIdx.x; number < p->items; number += gridDim.x) {
        weight_item item = weight_item_of(p, number);
        if (number != blockIdx.x) sync_crew(FEEDING_CREW, FEEDERS); /* The totals are used up. */
        feed_item(p, &item, shared);
        deliver_totals(p, &item, shared);
    }
}

/* These warps never touch global memory, so they need not wait for earlier kernels. */
DEVICE void work_as_summer(int most_bands, const weight_arguments *p, char *shared) {
    if (p->format.how == TABLED_BYTES) fill_weight_table(threadIdx.x - FEEDERS, shared);
    ROLLED (unsigned number = blockIdx.x; number < p->items; number += gridDim.x) {
        weight_item item = weight_item_of(p, number);
        lane_sums sums = {{{0}}, 0};
        sum_item(most_bands, p, item.slices, shared, &sums);
        store_warp_sums(most_bands, p, &sums, shared);
        add_warp_sums(p, item.rows, shared);
        meet_all_warps();
    }
}

/* `most_bands` is a constant. */
DEVICE void multiply_weights(int most_bands, const weight_arguments *p) {
    char *shared = (char *)dynamic_shared_memory();
    /* The shuffle shows nvcc that all the lanes of a warp go the same way. */
    if (__shfl_sync(ALL_LANES, threadIdx.x / WARP, 0) < FEEDING_WARPS)
        work_as_feeder(p, shared);
    else
        work_as_summer(most_bands, p, shared);
}
