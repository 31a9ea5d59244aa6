/* Arithmetic on the pointers of a loop. */
#pragma once

#include "simd/vec.h"

/* Hides where p came from. A compiler would otherwise keep a pointer of its own for each offset
 * from p that a loop uses, and run out of registers. */
INLINE const scalar *in_register(const scalar *p) {
    __asm__("" : "+r"(p));
    return p;
}

INLINE scalar *offset_by(const scalar *p, int64_t bytes) {
    return (scalar *)((const char *)p + bytes);
}

/* The same, for a loop's pointer. A compiler would otherwise spend a short call's time on setting
 * up pointers of its own, and on working out where they end. */
INLINE scalar *advanced(const scalar *p, int64_t bytes) {
    return (scalar *)in_register(offset_by(p, bytes));
}

/* How many scalars lie between p and the next address at which vectors load fastest. */
INLINE int64_t scalars_to_boundary(const scalar *p) {
    return (int64_t)(-(uintptr_t)p % VEC_BYTES / SCALAR_BYTES);
}

/* How far p is from the start of the aligned vector that holds it. */
INLINE int64_t scalars_past_boundary(const scalar *p) {
    return (int64_t)((uintptr_t)p % VEC_BYTES / SCALAR_BYTES);
}
