/* Merging tallies, in an order that depends only on how many there are. */
#pragma once

#include "cuda/kernels/basics.cuh"

#include "core/compensated.h"

DEVICE compensated sum_in(const tally *t, int s) { return (compensated){t->sums[s], t->errors[s]}; }

DEVICE void add_to_sum(tally *t, int s, compensated more) {
    compensated total = add_compensated(sum_in(t, s), more);
    t->sums[s] = total.sum;
    t->errors[s] = total.error;
}

/* Here and below, a kernel that never `compensates` spends no registers on the errors. */
DEVICE tally merged(bool compensates, tally a, tally b) {
    UNROLLED (s, TALLY_SUMS) {
        if (compensates)
            add_to_sum(&a, s, sum_in(&b, s));
        else
            a.sums[s] += b.sums[s];
    }
    bool wins = b.key > a.key || (b.key == a.key && b.place < a.place);
    a.key = wins ? b.key : a.key;
    a.place = wins ? b.place : a.place;
    return a;
}

/* What a thread starts with: nothing, or in the second stage its share of the tallies. */
DEVICE tally first_tally(bool compensates, const reduction_stage *s) {
    tally own = {{0, 0, 0}, {0, 0, 0}, 0, 0};
    for (int64_t at = threadIdx.x; at < s->to_merge; at += THREADS)
        own = merged(compensates, own, s->tallies[at]);
    return own;
}

/* Merges the block's tallies, and returns whether this thread then has the result. Every place in
 * shared memory is written once, and read after the next barrier; the last to be read is not
 * written before a later call's last round. */
DEVICE bool completes(bool compensates, const reduction_stage *s, int64_t item, tally *own) {
    __shared__ tally handed_over[THREADS];
    int thread = threadIdx.x;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (thread >= half && thread < 2 * half) handed_over[thread] = *own;
        __syncthreads();
        if (thread < half) *own = merged(compensates, *own, handed_over[thread + half]);
    }
    if (thread == 0 && s->items > 1) s->tallies[item] = *own;
    return thread == 0 && s->items == 1;
}
