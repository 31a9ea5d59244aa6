/* The kernels of the matrix-vector products. Their vectors are contiguous, and indexed by row or
 * column number however little of them is used. */
#pragma once

#include "kernel/family.h"

/* The longest vectors that multiply_small holds on its stack. */
enum { SMALL_ORDER = 4096 / SCALAR_BYTES };

/* z = alpha (first + second) + beta y. Without `second` it is left out; without alpha, so are
 * alpha and y. z may be any of the inputs. */
typedef void finish_kernel(int64_t count, const scalar *first, const scalar *second,
                           const scalar *alpha, const scalar *beta, const scalar *y, scalar *z);

/* y = beta y, which does not read y if beta is 0. */
typedef void scale_kernel(int64_t count, const scalar *beta, scalar *y);

/* The part of op(A) x that columns `begin` up to `end` of the stored matrix give.
 *   sums[i]: A(i,j) x[j] chained over those j, for all of summed_lines(); not if A is transposed.
 *   dots[j]: A(i,j) x[i] over column j; only if A is transposed, or symmetric (then i != j). */
typedef void columns_kernel(const matrix *a, int64_t n, const scalar *x, int64_t begin, int64_t end,
                            scalar *sums, scalar *dots);

/* The whole product, with the bits of the columns kernel. n <= SMALL_ORDER; increments are 1. */
typedef void small_kernel(const matvec *product);

/* y[i] = (op(A) x)[i] for `begin` <= i < `end`, with A triangular. Each is one chain over
 * ascending j, with a unit diagonal's term last. y must not overlap x, but may be x if the band is
 * tight. Up to X_OVERREAD elements after the last x that counts are loaded and discarded, but none
 * past x[n-1]. */
typedef void rows_kernel(const matrix *a, int64_t n, const scalar *x, int64_t begin, int64_t end,
                         scalar *y);
enum { X_OVERREAD = 16 / SCALAR_BYTES - 1 };

/* Whether the columns of a band are very short and lie end to end, a unit diagonal aside. */
INLINE bool is_tight(const matrix *a, int largest_lda) {
    return !a->by_diagonals && a->step < largest_lda && a->step <= diagonals_held(a);
}

/* The first row of the line that holds row i. Where lines start changes no result. They follow the
 * cache's lines if all columns can; otherwise they meet the straight side of the triangle. */
INLINE int64_t line_start(const matrix *a, int64_t n, int64_t i) {
    int64_t anchor = a->lower ? n : 0;
    if (a->step % LINE == 0 && n > 8 * LINE) anchor = -(int64_t)((uintptr_t)a->base / SCALAR_BYTES);
    return i - ((i - anchor) & (LINE - 1));
}

/* The rows of the lines that columns `begin` up to `end` reach. They may pass 0 and n. */
INLINE range summed_lines(const matrix *a, int64_t n, int64_t begin, int64_t end) {
    return (range){line_start(a, n, max(begin - max(a->above, 0), 0)),
                   line_start(a, n, min(end + max(a->below, 0), n) + LINE - 1)};
}

typedef struct {
    finish_kernel *finish;
    scale_kernel *scale;
    columns_kernel *multiply_columns;
    small_kernel *multiply_small;
    rows_kernel *multiply_band;      /* in band storage */
    rows_kernel *multiply_diagonals; /* stored by diagonals */
    int largest_tight_lda;
} matvec_kernels;
