/* Parts of vectors: loading and storing them, folding and widening. */
#pragma once

#include "simd/simd.h"

typedef float four_floats __attribute__((vector_size(16)));
typedef double two_doubles __attribute__((vector_size(16)));
typedef double wide_vec __attribute__((vector_size(VEC_BYTES)));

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
    if (count == VEC)
        v_store(p, v);
    else
        memcpy(p, &v, count * sizeof *p);
}

/* A store that passes the caches by, to a boundary. The last of them must be followed by a fence.
 */
INLINE void v_stream(scalar *p, vec v) {
#if VEC_BYTES > 16
    INTRINSIC(stream)((real *)p, v);
#else
    v_store(p, v);
#endif
}

INLINE void v_stream_fence(void) {
#if VEC_BYTES > 16
    _mm_sfence();
#endif
}

INLINE scalar *offset_by(const scalar *p, int64_t bytes) {
    return (scalar *)((const char *)p + bytes);
}

/* The same, for a loop's pointer. A compiler would otherwise spend a short call's time on setting
 * up pointers of its own, and on working out where they end. */
INLINE scalar *advanced(const scalar *p, int64_t bytes) {
    return (scalar *)in_register(offset_by(p, bytes));
}

/* v_splat_scalar with one load. */
INLINE vec v_splat_whole(const scalar *p) {
#if SCALAR_BYTES == 8 && VEC_BYTES == 64
    return (vec)_mm512_set1_pd(eight_bytes(p));
#elif SCALAR_BYTES == 8 && VEC_BYTES == 32
    return (vec)_mm256_set1_pd(eight_bytes(p));
#elif SCALAR_BYTES == 16 && VEC_BYTES == 64
    return (vec)_mm512_broadcast_f32x4(quad_piece(p, 16));
#elif SCALAR_BYTES == 16 && VEC_BYTES == 32
    return (vec)_mm256_broadcast_ps((const __m128 *)p);
#else
    return v_splat_scalar(p);
#endif
}

/* How many scalars lie between p and the next address at which vectors load fastest. */
INLINE int64_t scalars_to_boundary(const scalar *p) {
    return (int64_t)(-(uintptr_t)p % VEC_BYTES / SCALAR_BYTES);
}

#define ONE_AWAY(l) ((l) ^ 1)
#define TWO_AWAY(l) (((l) ^ 2) % LANES)
#define FOUR_AWAY(l) (((l) ^ 4) % LANES)
#define EIGHT_AWAY(l) (((l) ^ 8) % LANES)

/* Lane l is lane l ^ distance of v, for a constant power of two. */
INLINE vec v_opposite(vec v, int distance) {
    return distance == 1   ? SHUFFLE(v, v, ONE_AWAY)
           : distance == 2 ? SHUFFLE(v, v, TWO_AWAY)
           : distance == 4 ? SHUFFLE(v, v, FOUR_AWAY)
                           : SHUFFLE(v, v, EIGHT_AWAY);
}

/* Folds v by halves down to a quad, as floats or doubles, in ever narrower registers. */
INLINE four_floats v_fold_to_quad(vec v, bool doubles) {
#if VEC_BYTES == 64
    __m256 low = _mm512_castps512_ps256((__m512)v);
    __m256 high = _mm512_extractf32x8_ps((__m512)v, 1);
    __m256 half = doubles ? (__m256)((__m256d)low + (__m256d)high) : (__m256)(low + high);
#elif VEC_BYTES == 32
    __m256 half = (__m256)v;
#endif
#if VEC_BYTES > 16
    four_floats a = _mm256_castps256_ps128(half);
    four_floats b = _mm256_extractf128_ps(half, 1);
    return doubles ? (four_floats)((two_doubles)a + (two_doubles)b) : a + b;
#else
    (void)doubles;
    return (four_floats)v;
#endif
}

/* Half 0 or 1 of a vector of floats, as doubles. */
INLINE wide_vec v_widen(vec v, int half) {
#if VEC_BYTES == 64
    return _mm512_cvtps_pd(half ? _mm512_extractf32x8_ps((__m512)v, 1)
                                : _mm512_castps512_ps256((__m512)v));
#elif VEC_BYTES == 32
    return _mm256_cvtps_pd(half ? _mm256_extractf128_ps((__m256)v, 1)
                                : _mm256_castps256_ps128((__m256)v));
#else
    return (wide_vec){((four_floats)v)[2 * half], ((four_floats)v)[2 * half + 1]};
#endif
}

/* sum + a b in double, for that half of two vectors of floats. The product is exact, so it makes no
 * difference whether this is fused. */
INLINE wide_vec v_add_widened_product(vec a, vec b, int half, wide_vec sum) {
#if VEC_BYTES == 64
    return _mm512_fmadd_pd(v_widen(a, half), v_widen(b, half), sum);
#elif VEC_BYTES == 32
    return _mm256_fmadd_pd(v_widen(a, half), v_widen(b, half), sum);
#else
    return sum + v_widen(a, half) * v_widen(b, half);
#endif
}
