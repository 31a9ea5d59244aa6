/* Less than a vector: one real, or a piece of a few scalars. */
#pragma once

#include "simd/simd.h"

typedef float four_floats __attribute__((vector_size(16)));
typedef double two_doubles __attribute__((vector_size(16)));

/* v_fma for one real. */
INLINE real fused(real a, real b, real c) {
#if defined __FMA__ || defined __aarch64__
    return BY_PRECISION(__builtin_fmaf, __builtin_fma)(a, b, c);
#else
    return v_fma(v_splat(a), v_splat(b), v_splat(c))[0];
#endif
}

INLINE double eight_bytes(const scalar *p) {
    double bytes = 0;
    memcpy(&bytes, p, sizeof bytes);
    return bytes;
}

INLINE four_floats quad_piece(const scalar *p, int bytes) {
    if (bytes == 4) return (four_floats){*(const float *)p};
    if (bytes == 8) return (four_floats)(two_doubles){eight_bytes(p)};
    four_floats whole;
    memcpy(&whole, p, sizeof whole);
    return whole;
}

/* The first `count` scalars, a constant power of two, and then zeros. Unlike masked accesses, these
 * two pass values from a store to a later load without a stall. */
INLINE vec v_load_piece(const scalar *p, int count) {
    int bytes = count * SCALAR_BYTES;
    if (count == VEC) return v_load(p);
#if VEC_BYTES == 64
    if (bytes == 32) return (vec)_mm512_zextps256_ps512(_mm256_loadu_ps((const float *)p));
    return (vec)_mm512_zextps128_ps512(quad_piece(p, bytes));
#elif VEC_BYTES == 32
    return (vec)_mm256_zextps128_ps256(quad_piece(p, bytes));
#else
    return (vec)quad_piece(p, bytes);
#endif
}

INLINE void v_store_piece(scalar *p, vec v, int count) {
    int bytes = count * SCALAR_BYTES;
    if (bytes == VEC_BYTES) v_store(p, v);
#if VEC_BYTES == 64 /* gcc's memcpy would take these through the stack */
    else if (bytes == 32)
        _mm256_storeu_ps((void *)p, _mm512_castps512_ps256((__m512)v));
#endif
    else
        memcpy(p, &v, bytes);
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

/* A store that passes the caches by, to a boundary. A fence must follow the last of them. */
#ifdef X86
INLINE void v_stream(scalar *p, vec v) { INTRINSIC(stream)((real *)p, v); }
INLINE void v_stream_fence(void) { _mm_sfence(); }
#else
INLINE void v_stream(scalar *p, vec v) { v_store(p, v); }
INLINE void v_stream_fence(void) {}
#endif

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
