/* Adding up, in a fixed order, the sums of threads that share an output. */
#pragma once

#include "cuda/kernels/numbers.cuh"

enum { WARP_LOG2 = 5 };
static_assert(1 << WARP_LOG2 == WARP, "the logarithm follows the width");

/* Each run of `count` lanes has sums for the same `count` outputs, which is a constant and a power
 * of two. Returns to a lane its run's total for output lane % count. In each round a lane keeps
 * half of its outputs, and trades the other half with a partner that keeps those. So eight totals
 * take 4 + 2 + 1 shuffles, and not three each. */
DEVICE number trade_sums(int count, number *sums) {
    UNROLLED (round, WARP_LOG2) {
        int kept = count >> (round + 1);
        bool keeps_later = (threadIdx.x & kept) != 0;
        UNROLLED (k, count / 2) {
            if (k >= kept) continue;
            number earlier = sums[k];
            number later = sums[k + kept];
            sums[k] = add(keeps_later ? later : earlier,
                          from_lane_xor(keeps_later ? earlier : later, kept));
        }
    }
    return sums[0];
}

/* Below, threads share an output if their numbers differ only in the bits that are worth at least
 * `low` and less than `high`. Both are powers of two, and the same in the whole block. */

/* Whether this thread is the first of those that share its output. */
DEVICE bool leads(int low, int high) { return (threadIdx.x & (high - low)) == 0; }

/* Returns to each lane the total of the sharers in its warp. */
DEVICE number fold_lanes(number sum, int low, int high) {
    for (int bit = low; bit < high && bit < WARP; bit *= 2) sum = add(sum, from_lane_xor(sum, bit));
    return sum;
}

/* Returns the total of all sharers to the one that leads. The whole block must call it. */
DEVICE number fold_threads(number sum, int low, int high) {
    __shared__ number handed_over[THREADS];
    sum = fold_lanes(sum, low, high);
    int stride = low > WARP ? low : WARP;
    if (high <= stride) return sum;

    handed_over[threadIdx.x] = sum;
    __syncthreads();
    UNROLLED (other, WARPS - 1) {
        int distance = (other + 1) * stride;
        if (distance < high && leads(low, high))
            sum = add(sum, handed_over[threadIdx.x + distance]);
    }
    __syncthreads();
    return sum;
}
