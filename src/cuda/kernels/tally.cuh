/* Merging tallies, in an order that depends only on how many there are. A block's threads merge
 * theirs by halves, through shared memory:
 *
 *     threads 0..127 <- 128..255,   then 0..63 <- 64..127,   ...   and at last 0 <- 1
 *
 * `compensates` is a constant. A kernel without it spends no registers on the sums' errors. */
#pragma once

#include "cuda/kernels/basics.cuh"
#include "cuda/tally_arguments.h"

#include "core/compensated.h"

DEVICE compensated sum_in(const tally *t, int s) { return (compensated){t->sums[s], t->errors[s]}; }

DEVICE void add_to_sum(tally *t, int s, compensated more) {
    compensated total = add_compensated(sum_in(t, s), more);
    t->sums[s] = total.sum;
    t->errors[s] = total.error;
}

DEVICE tally merged(bool compensates, tally a, tally b) {
    UNROLLED (s, TALLY_SUMS) {
        if (compensates)
            add_to_sum(&a, s, sum_in(&b, s));
        else
            a.sums[s] += b.sums[s];
    }
    bool b_wins = b.key > a.key || (b.key == a.key && b.place < a.place);
    a.key = b_wins ? b.key : a.key;
    a.place = b_wins ? b.place : a.place;
    return a;
}

/* What a thread starts with: nothing in the first stage, and in the second, every THREADS-th of the
 * first one's tallies. */
DEVICE tally first_tally(bool compensates, const reduction_stage *stage) {
    tally own = {.sums = {0}};
    for (int64_t at = threadIdx.x; at < stage->to_merge; at += THREADS)
        own = merged(compensates, own, stage->tallies[at]);
    return own;
}

/* Merges the tallies of the block's threads. If there is a stage to come, this leaves the item's
 * tally for it. Otherwise it returns true to one thread, whose `own` is then the whole result.
 *
 * One barrier in each round is enough. A place in shared memory is written in one round and read
 * after that round's barrier, and a later call passes another barrier before it writes there. */
DEVICE bool merge_block(bool compensates, const reduction_stage *stage, int64_t item, tally *own) {
    __shared__ tally handed_over[THREADS];
    int thread = threadIdx.x;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (thread >= half && thread < 2 * half) handed_over[thread] = *own;
        __syncthreads();
        if (thread < half) *own = merged(compensates, *own, handed_over[thread + half]);
    }
    if (thread == 0 && stage->items > 1) stage->tallies[item] = *own;
    return thread == 0 && stage->items == 1;
}
