/* Less than a vector: one real, or a few scalars. */
#pragma once

#include "simd/simd.h"

/* v_fma for one real. */
INLINE real fused(real a, real b, real c) {
    if (FUSES) return BY_PRECISION(__builtin_fmaf, __builtin_fma)(a, b, c);
    return v_fma(v_splat(a), v_splat(b), v_splat(c))[0];
}

/* Fills a vector with copies of `count` scalars, a constant power of two up to VEC. Unlike a masked
 * load, this does not wait for stores to their neighbours. */
INLINE vec v_load_repeated(const scalar *p, int count) {
    assert(count <= VEC && __builtin_popcount(count) == 1);
    int bytes = count * SCALAR_BYTES;
    if (bytes == VEC_BYTES) return v_load(p);
    if (bytes == REAL_BYTES) return v_splat(*(const real *)p);
    if (VEC_BYTES > 32 && bytes == 32) return v_load_repeated_quads(p, 32);
    if (bytes == 16) return v_load_repeated_quads(p, 16);
    /* Two floats are left, which are repeated as one integer. */
    typedef uint64_t pairs __attribute__((vector_size(VEC_BYTES)));
    uint64_t pair = 0;
    memcpy(&pair, p, sizeof pair);
    return (vec)((pairs){0} + pair);
}
