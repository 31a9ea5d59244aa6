/* The two level-2 algorithms. Each returns false, having written nothing, if it lacks memory. */
#pragma once

#include "cpu/cpu.h"

#include <string.h>

#define matvec_by_columns TYPED(matvec_by_columns)
#define matvec_by_rows TYPED(matvec_by_rows)

bool matvec_by_columns(tsr_handle h, const matvec *p);
bool matvec_by_rows(tsr_handle h, const matvec *p);

INLINE bool is_contiguous(const matvec *p) {
    return p->x.inc == 1 && p->z.inc == 1 && (!p->beta || p->y.inc == 1);
}

/* Strided vectors pass through buffers of this many scalars, which stay in the L1 cache. */
enum { CHUNK = 4096 / SCALAR_BYTES };

INLINE void gather(in_vector from, range elements, scalar *to) {
    if (from.inc == 1)
        memcpy(to, from.first + elements.begin, length_of(elements) * sizeof *to);
    else
        for (int64_t i = elements.begin; i < elements.end; i++) *to++ = from.first[i * from.inc];
}

INLINE void scatter(const scalar *from, range elements, out_vector to) {
    if (to.inc == 1)
        memcpy(to.first + elements.begin, from, length_of(elements) * sizeof *from);
    else
        for (int64_t i = elements.begin; i < elements.end; i++) to.first[i * to.inc] = *from++;
}

INLINE range chunk_at(int64_t begin, int64_t end) {
    return (range){begin, min(begin + CHUNK, end)};
}
