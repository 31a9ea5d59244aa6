/* A view that an algorithm writes through and cuts into blocks, as a textbook does. */
#pragma once

#include "core/view.h"

#include <assert.h>

/* Element (i, j) is at base + i + j*ld. Either size may be 0. */
typedef struct {
    scalar *base;
    int64_t rows, columns, ld;
} dense;

/* The m by n block whose first element is (i, j). It shares a's memory. */
INLINE dense block(dense a, int64_t i, int64_t j, int64_t m, int64_t n) {
    assert(i >= 0 && m >= 0 && i + m <= a.rows);
    assert(j >= 0 && n >= 0 && j + n <= a.columns);
    return (dense){a.base + i + j * a.ld, m, n, a.ld};
}

INLINE dense block_of_ranges(dense a, range rows, range columns) {
    return block(a, rows.begin, columns.begin, length_of(rows), length_of(columns));
}

/* The same elements, as the input of an operation. */
INLINE matrix as_input(dense a) { return (matrix){.base = a.base, .step = a.ld}; }

/* C = alpha op(A) op(B) + beta C, with k terms in each sum. */
INLINE matmul product_into(dense c, int64_t k, const scalar *alpha, matrix a, matrix b,
                           const scalar *beta) {
    return (matmul){.m = c.rows,
                    .n = c.columns,
                    .k = k,
                    .a = a,
                    .b = b,
                    .c = c.base,
                    .ldc = c.ld,
                    .alpha = alpha,
                    .beta = beta};
}

INLINE dense result_of(const matmul *p) { return (dense){p->c, p->m, p->n, p->ldc}; }
