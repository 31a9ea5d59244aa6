/* Products with a triangular band that is stored by diagonals.
 *
 * An item is ROWS_ALONG_DIAGONALS rows for each thread, which go to the threads in turn. The block
 * takes a few diagonals at a time, so neighbouring threads read neighbouring elements of each, and
 * of x:
 *
 *     row, from the item's top    0      1     ...  255    256    257   ...
 *     thread                      0      1          255     0      1
 *     diagonal d, times           x[d]   x[d+1] ...
 *
 * The shifted copies of x come from the L1 cache. Nothing passes through shared memory. */
#pragma once

#include "cuda/kernels/operands.cuh"
#include "cuda/matvec/band_arguments.h"

enum {
    DIAGONAL_ITEM = ROWS_ALONG_DIAGONALS * THREADS,
    /* This gives a thread 64 bytes of A in flight, and as many of x. */
    DIAGONALS_AT_ONCE = 64 / (ROWS_ALONG_DIAGONALS * SCALAR_BYTES),
};

/* Adds `count` diagonals, from diagonal d on, to the sums of row i and of the thread's other rows.
 * All their loads are in flight together. The first two arguments are constants. */
DEVICE void add_diagonals(int count, bool at_edge, const diagonal_arguments *p, int64_t i,
                          int64_t d, number *sums) {
    number a[DIAGONALS_AT_ONCE][ROWS_ALONG_DIAGONALS];
    number x[DIAGONALS_AT_ONCE][ROWS_ALONG_DIAGONALS];
    UNROLLED (t, count) {
        UNROLLED (k, ROWS_ALONG_DIAGONALS) {
            int64_t row = i + k * THREADS;
            int64_t column = row + d + t;
            /* Where a diagonal has ended, both factors are 0, so an Inf cannot spread. */
            bool held = !at_edge || (row < p->n && column >= 0 && column < p->n);
            a[t][k] = held ? p->a[row + (d + t) * p->step] : zero();
            x[t][k] = held ? p->x[column * p->incx] : zero();
        }
    }
    UNROLLED (t, count) {
        UNROLLED (k, ROWS_ALONG_DIAGONALS)
            sums[k] = multiply_add(conjugated_if(p->conjugated, a[t][k]), x[t][k], sums[k]);
    }
}

KERNEL(multiply_diagonals, diagonal_arguments, 4) {
    EACH_ITEM (p) {
        int64_t top = item * DIAGONAL_ITEM;
        int64_t i = top + threadIdx.x;
        /* The diagonals that are inside the matrix in any of these rows. */
        int64_t d = most(p.begin, 1 - top - DIAGONAL_ITEM);
        int64_t end = least(p.end, p.n - top);
        bool at_edge = top + d < 0 || top + DIAGONAL_ITEM + most(end - 1, 0) > p.n;

        number sums[ROWS_ALONG_DIAGONALS];
        UNROLLED (k, ROWS_ALONG_DIAGONALS) sums[k] = zero();
        if (at_edge) {
            ROLLED (; d < end; d++) add_diagonals(1, true, &p, i, d, sums);
        }
        ROLLED (; d + DIAGONALS_AT_ONCE <= end; d += DIAGONALS_AT_ONCE)
            add_diagonals(DIAGONALS_AT_ONCE, false, &p, i, d, sums);
        if (DIAGONALS_AT_ONCE > 2 && d + 2 <= end) {
            add_diagonals(2, false, &p, i, d, sums);
            d += 2;
        }
        if (d < end) add_diagonals(1, false, &p, i, d, sums);

        UNROLLED (k, ROWS_ALONG_DIAGONALS) {
            int64_t row = i + k * THREADS;
            if (p.unit && row < p.n) sums[k] = add(sums[k], p.x[row * p.incx]);
        }
        UNROLLED (k, ROWS_ALONG_DIAGONALS) {
            int64_t row = i + k * THREADS;
            if (row < p.n) p.z[row * p.incz] = sums[k];
        }
    }
}
