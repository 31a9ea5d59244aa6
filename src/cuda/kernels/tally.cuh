/* Merging tallies, in an order that depends only on how many there are. */
#pragma once

#include "cuda/kernels/basics.cuh"
#include "cuda/tally.h"

DEVICE tally no_tally(void) { return (tally){{0, 0, 0}, 0, 0}; }

DEVICE tally merged(tally a, tally b) {
    UNROLLED (s, TALLY_SUMS) a.sums[s] += b.sums[s];
    bool wins = b.key > a.key || (b.key == a.key && b.place < a.place);
    a.key = wins ? b.key : a.key;
    a.place = wins ? b.place : a.place;
    return a;
}

/* Thread 0 gets the whole block's. Every place in shared memory is written once, and read after the
 * next barrier; the last to be read is not written before a later call's last round. */
DEVICE tally block_tally(tally own) {
    __shared__ tally handed_over[THREADS];
    int thread = threadIdx.x;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (thread >= half && thread < 2 * half) handed_over[thread] = own;
        __syncthreads();
        if (thread < half) own = merged(own, handed_over[thread + half]);
    }
    return own;
}

/* The second stage, by one block. */
DEVICE tally total_of(const tally *tallies, int64_t count) {
    tally own = no_tally();
    for (int64_t at = threadIdx.x; at < count; at += THREADS) own = merged(own, tallies[at]);
    return block_tally(own);
}
