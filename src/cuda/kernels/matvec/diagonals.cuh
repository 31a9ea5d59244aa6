/* Products with a triangular band that is stored by diagonals.
 *
 * An item is DIAGONAL_ITEM_ROWS rows, which go to the threads in turn. The block takes one diagonal
 * after another, so neighbouring threads read neighbouring elements of it, and of x:
 *
 *     row, from the item's top    0      1     ...  255    256    257   ...
 *     thread                      0      1          255     0      1
 *     diagonal d, times           x[d]   x[d+1] ...
 *
 * The shifted copies of x come from the L1 cache. Nothing passes through shared memory. */
#pragma once

#include "cuda/kernels/operands.cuh"
#include "cuda/matvec/arguments.h"

KERNEL(multiply_diagonals, matvec_arguments, 2) {
    /* Element (i, i + d) of op(A) is i + d*step from the first. */
    int64_t step = p.a.transposed ? p.a.step : 1 - p.a.step;
    EACH_ITEM (p) {
        int64_t top = item * DIAGONAL_ITEM_ROWS;
        /* The diagonals that are inside the matrix in any of these rows. */
        int64_t end = least(p.first_term + p.terms, p.n - top);
        int64_t begin = most(p.first_term, 1 - top - DIAGONAL_ITEM_ROWS);

        number sums[DIAGONAL_THREAD_ROWS];
        UNROLLED (k, DIAGONAL_THREAD_ROWS) sums[k] = zero();
        for (int64_t d = begin; d < end; d++) {
            /* Where a diagonal has ended, both factors are 0, so an Inf cannot spread. */
            number a[DIAGONAL_THREAD_ROWS];
            number x[DIAGONAL_THREAD_ROWS];
            UNROLLED (k, DIAGONAL_THREAD_ROWS) {
                int64_t i = top + threadIdx.x + k * THREADS;
                bool held = i < p.n && i + d >= 0 && i + d < p.n;
                a[k] = held ? first_of(p.a)[i + d * step] : zero();
                x[k] = held ? p.x[(i + d) * p.incx] : zero();
            }
            UNROLLED (k, DIAGONAL_THREAD_ROWS)
                sums[k] = multiply_add(conjugated_if(p.a.conjugated, a[k]), x[k], sums[k]);
        }
        UNROLLED (k, DIAGONAL_THREAD_ROWS) {
            int64_t i = top + threadIdx.x + k * THREADS;
            if (i < p.n) p.z[i * p.incz] = p.a.unit ? add(sums[k], p.x[i * p.incx]) : sums[k];
        }
    }
}
