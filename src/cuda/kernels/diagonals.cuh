/* Triangular bands stored by diagonals. Neighbouring threads read neighbouring elements of a
 * diagonal, and the shifted copies of x come from the L1 cache. */
#pragma once

#include "cuda/kernels/numbers.cuh"

KERNEL(multiply_diagonals, matvec_arguments, 2) {
    int64_t step =
        p.a.transposed ? p.a.step : 1 - p.a.step; /* op(A)(i, i+d) is at a + i + d*step */
    EACH_ITEM (p) {
        int64_t top = item * DIAGONAL_ITEM;
        int64_t end = least(p.first_term + p.terms, p.n - top);
        number sums[DIAGONAL_ROWS];
        UNROLLED (k, DIAGONAL_ROWS) sums[k] = zero();
        for (int64_t d = most(p.first_term, 1 - top - DIAGONAL_ITEM); d < end; d++) {
            /* Where a diagonal has ended, both factors are 0, so an Inf cannot spread. */
            number a[DIAGONAL_ROWS], x[DIAGONAL_ROWS];
            UNROLLED (k, DIAGONAL_ROWS) {
                int64_t i = top + threadIdx.x + k * THREADS;
                bool held = i < p.n && i + d >= 0 && i + d < p.n;
                a[k] = held ? first_of(p.a)[i + d * step] : zero();
                x[k] = held ? p.x[(i + d) * p.incx] : zero();
            }
            UNROLLED (k, DIAGONAL_ROWS)
                sums[k] = multiply_add(conjugated_if(p.a.conjugated, a[k]), x[k], sums[k]);
        }
        UNROLLED (k, DIAGONAL_ROWS) {
            int64_t i = top + threadIdx.x + k * THREADS;
            if (i < p.n) p.z[i * p.incz] = p.a.unit ? add(sums[k], p.x[i * p.incx]) : sums[k];
        }
    }
}
