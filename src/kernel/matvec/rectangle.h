/* Where a rectangle comes from, and how to prefetch it. None of this changes a bit. */
#pragma once

#include "kernel/matvec/finish.h"

/* Up to the first size, A is taken to lie in the L2 cache. Beyond the second it comes from memory:
 * from the L3 cache, prefetching loses a sixth. */
enum { NEAR_RECTANGLE = (1 << 20) / SCALAR_BYTES, FAR_RECTANGLE = (24 << 20) / SCALAR_BYTES };

INLINE int64_t whole_area(const matrix *a) { return (a->below + 1) * (a->above + 1); }

/* From an element to the one to prefetch, when `width` columns of `rows` are read side by side, and
 * `more` follow. That is in the next columns, unless those are very long or there are none. */
INLINE int64_t prefetch_distance(const matrix *a, int64_t rows, int64_t width, bool more) {
    enum { EARLY = 8192 / SCALAR_BYTES, LONG = 65536 / SCALAR_BYTES };
    if (rows > LONG || !more) return 32 * LINE;
    return max(width, EARLY / rows) * a->step;
}
