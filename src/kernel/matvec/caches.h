/* Where a matrix is taken to lie, and what the kernels do about it. None of this changes a bit. */
#pragma once

#include "kernel/matvec/kernels.h"

/* A prefetch this far down a column hides the latency of memory. */
enum { PREFETCH_DOWN = 32 * CACHE_LINE };

/* Roughly, in a band or triangle of m rows. */
INLINE int64_t bytes_held(const matrix *a, int64_t m) {
    int64_t rows = min(diagonals_held(a), m);
    return rows * (m - rows / 2) * SCALAR_BYTES;
}

/* Whether a band or triangle comes from memory, in columns that the hardware does not stream. */
INLINE bool prefetches_columns(const matrix *a, int64_t m) {
    return bytes_held(a, m) > machine()->operands.filling_l3 &&
           !streams_columns(diagonals_held(a) * SCALAR_BYTES);
}

/* The elements in the rectangle that A may be a block of. */
INLINE int64_t whole_area(const matrix *a) { return (a->below + 1) * (a->above + 1); }

/* Whether a rectangle comes from memory, in columns that the hardware does not stream. Prefetching
 * one that comes from the L3 cache loses a sixth. */
INLINE bool prefetches_rectangle(const matrix *a) {
    return whole_area(a) * SCALAR_BYTES > machine()->operands.beyond_l3 &&
           !streams_columns((a->below + 1) * SCALAR_BYTES);
}

/* The rows of a rectangle before the first that starts a cache line, or 0 if it does not pay to
 * treat them apart. A load that straddles two cache lines costs a fifth more even from the L3
 * cache. So it pays if at least every other column is in step with the first, and if the columns
 * have the `fewest_lines` that repay the extra edge. */
INLINE int64_t rows_to_boundary(const matvec *p, int64_t fewest_lines) {
    if (p->m < fewest_lines * CACHE_LINE || p->a.step % (CACHE_LINE / 2) != 0) return 0;
    return (int64_t)(-(uintptr_t)p->a.base / SCALAR_BYTES % CACHE_LINE);
}
