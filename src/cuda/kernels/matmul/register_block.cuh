/* The sums that one thread holds of a level-3 product. Its rows and columns need not be adjacent:
 * they come in runs, which go to the threads in turn. With 3 threads that own 4 rows in runs of 2:
 *
 *     row         0  1  2  3  4  5  6  7  8  9 10 11
 *     thread      0  0  1  1  2  2  0  0  1  1  2  2
 *     its row k   0  1  0  1  0  1  2  3  2  3  2  3
 */
#pragma once

#include "cuda/kernels/numbers.cuh"

/* The most rows, or columns, that a thread has. */
enum { MOST_OWN = 16 };

/* One thread's share of the rows, or of the columns. `own` and `run` are constants. */
typedef struct {
    int threads; /* that share them */
    int own;     /* how many each has */
    int run;
    int thread; /* which of those threads this is */
} share;

/* Which of all the rows, or columns, is the thread's number k. */
DEVICE int position_of(share s, int k) {
    int runs_before = k / s.run * s.threads + s.thread;
    return runs_before * s.run + k % s.run;
}

/* By column j and then row i. Only those sums that the shares name take up registers. */
typedef number register_block[MOST_OWN][MOST_OWN];

/* Runs its statement for each `i` and `j` of a register block. */
#define EACH_SUM(down, across)                                                                     \
    UNROLLED (j, (across).own)                                                                     \
        UNROLLED (i, (down).own)
