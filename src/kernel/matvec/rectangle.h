/* What the kernels for rectangles know of where A lies. None of it changes a bit. */
#pragma once

#include "kernel/matvec/finish.h"
#include "simd/processor.h"

/* Of the rectangle that A may be a block of. */
INLINE int64_t whole_area(const matrix *a) { return (a->below + 1) * (a->above + 1); }

/* Whether A is prefetched, as coming from memory. From the L3 cache, that loses a sixth. */
INLINE bool is_far_rectangle(const matrix *a) {
    return whole_area(a) > (24 << 20) / SCALAR_BYTES &&
           !streams_columns((a->below + 1) * SCALAR_BYTES);
}

/* The rows before the first that starts a cache line. A load that straddles two lines costs a
 * fifth more even from the L3 cache, so this pays if every other column is in step with the first,
 * and if the columns are long enough for one more cut line. Otherwise it is 0. */
INLINE int64_t rows_to_boundary(const matvec *p, int64_t fewest_lines) {
    if (p->m < fewest_lines * LINE || p->a.step % (LINE / 2)) return 0;
    return (int64_t)(-(uintptr_t)p->a.base / SCALAR_BYTES % LINE);
}
