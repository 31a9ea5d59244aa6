/* The sums that one thread holds of a level-3 product. Its rows and columns need not be adjacent:
 * they come in packs, which go to the threads in turn. With 3 threads that own 2 packs of 2 rows:
 *
 *     row         0  1  2  3  4  5  6  7  8  9 10 11
 *     thread      0  0  1  1  2  2  0  0  1  1  2  2
 *     its row k   0  1  0  1  0  1  2  3  2  3  2  3
 */
#pragma once

#include "cuda/kernels/numbers.cuh"

/* The most rows, or columns, that a thread has. */
enum { MOST_OWN = 16 };

/* One thread's share of the rows, or of the columns. `threads` and `own` are constants. */
typedef struct {
    int threads; /* that share them */
    int own;     /* how many each has, in whole packs */
    int thread;  /* which of those threads this is */
} share;

/* Which of all the rows, or columns, is the thread's number k. */
DEVICE int position_of(share s, int k) {
    int packs_before = k / PACK * s.threads + s.thread;
    return packs_before * PACK + k % PACK;
}

/* By column j and then row i. Only those sums that the shares name take up registers. */
typedef number register_block[MOST_OWN][MOST_OWN];

/* Runs its statement for each `i` and `j` of a register block. */
#define EACH_SUM(down, across)                                                                     \
    UNROLLED (j, (across).own)                                                                     \
        UNROLLED (i, (down).own)
