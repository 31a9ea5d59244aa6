/* A matrix that may lie transposed in memory. With it, every routine of this family is written
 * once, for reflectors that run down columns and act from the left:
 *
 *     LQ of A                   is QR of A^T
 *     C H, from the right       is H^T C^T */
#pragma once

#include "core/dense.h"

/* Element (i, j) is at base + i + j*ld, or if it is transposed at base + j + i*ld. */
typedef struct {
    scalar *base;
    int64_t rows, columns, ld;
    bool transposed;
} oriented;

INLINE oriented as_it_lies(dense a) { return (oriented){a.base, a.rows, a.columns, a.ld, false}; }

/* The transpose, which shares a's memory. */
INLINE oriented turned(oriented a) {
    return (oriented){a.base, a.columns, a.rows, a.ld, !a.transposed};
}

INLINE oriented turned_if(bool wanted, dense a) {
    return wanted ? turned(as_it_lies(a)) : as_it_lies(a);
}

/* The same memory, column by column. */
INLINE dense storage_of(oriented a) {
    if (a.transposed) a = turned(a);
    return (dense){a.base, a.rows, a.columns, a.ld};
}

INLINE scalar *entry_of(oriented a, int64_t i, int64_t j) {
    return a.base + (a.transposed ? j + i * a.ld : i + j * a.ld);
}

/* The m by n block whose first element is (i, j). */
INLINE oriented oriented_block(oriented a, int64_t i, int64_t j, int64_t m, int64_t n) {
    assert(i >= 0 && m >= 0 && i + m <= a.rows);
    assert(j >= 0 && n >= 0 && j + n <= a.columns);
    return (oriented){entry_of(a, i, j), m, n, a.ld, a.transposed};
}

INLINE oriented some_rows(oriented a, range rows) {
    return oriented_block(a, rows.begin, 0, length_of(rows), a.columns);
}

INLINE oriented some_columns(oriented a, range columns) {
    return oriented_block(a, 0, columns.begin, a.rows, length_of(columns));
}

/* These columns, from row i down. */
INLINE oriented columns_below(oriented a, int64_t i, range columns) {
    return oriented_block(a, i, columns.begin, a.rows - i, length_of(columns));
}

/* The same elements, as the input of an operation. */
INLINE matrix as_operand(oriented a) {
    return (matrix){.base = a.base, .step = a.ld, .transposed = a.transposed};
}
