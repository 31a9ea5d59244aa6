/* Less than a vector: one real, or a piece of a few scalars. */
#pragma once

#include "simd/simd.h"

/* v_fma for one real. */
INLINE real fused(real a, real b, real c) {
#if defined __FMA__ || defined __aarch64__
    return REAL_BYTES == 4 ? (real)__builtin_fmaf((float)a, (float)b, (float)c)
                           : (real)__builtin_fma(a, b, c);
#else
    return v_fma(v_splat(a), v_splat(b), v_splat(c))[0];
#endif
}

/* Fills a vector with copies of `count` scalars, a constant power of two up to VEC. Unlike a masked
 * load, this does not wait for stores to their neighbours. */
INLINE vec v_load_repeated(const scalar *p, int count) {
    int bytes = count * SCALAR_BYTES;
    if (bytes == VEC_BYTES) return v_load(p);
    if (bytes == REAL_BYTES) return v_splat(*(const real *)p);
#if VEC_BYTES == 64
    if (bytes == 32) return (vec)_mm512_broadcast_f32x8(_mm256_loadu_ps((const void *)p));
    if (bytes == 16) return (vec)_mm512_broadcast_f32x4(_mm_loadu_ps((const void *)p));
#elif VEC_BYTES == 32
    if (bytes == 16) return (vec)_mm256_broadcast_ps((const void *)p);
#endif
    typedef uint64_t pairs __attribute__((vector_size(VEC_BYTES)));
    uint64_t pair = 0;
    memcpy(&pair, p, sizeof pair);
    return (vec)((pairs){0} + pair);
}

/* Writes the first `count` scalars, a constant power of two. */
INLINE void v_store_front(scalar *p, vec v, int count) {
    int bytes = count * SCALAR_BYTES;
    if (bytes == VEC_BYTES) v_store(p, v);
#if VEC_BYTES == 64 /* gcc's memcpy would take these through the stack */
    else if (bytes == 32)
        _mm256_storeu_ps((void *)p, _mm512_castps512_ps256((__m512)v));
#endif
    else
        memcpy(p, &v, bytes);
}

/* Writes the lanes of m alone. */
INLINE void v_store_masked(scalar *p, vec v, mask m) {
#if VEC_BYTES == 64
    INTRINSIC(mask_storeu)(p, m, v);
#else
    ivec chosen = (ivec)v_select(m, (vec) ~(ivec){0}, v_zero());
    UNROLLED (lane, LANES)
        if (chosen[lane]) ((real *)p)[lane] = v[lane];
#endif
}
