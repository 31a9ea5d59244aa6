/* Vectors that come from less than a vector of memory, or from scattered scalars. */
#pragma once

#include "simd/simd.h"

typedef float four_floats __attribute__((vector_size(16)));
typedef double two_doubles __attribute__((vector_size(16)));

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

/* An increment in bytes. That of a lone element means nothing, and may wrap round. */
INLINE int64_t step_of(int64_t inc) {
    int64_t step = (int64_t)((uint64_t)inc * SCALAR_BYTES);
    __asm__("" : "+r"(step));
    return step;
}

INLINE scalar *offset_by(const scalar *p, int64_t bytes) {
    return (scalar *)((const char *)p + bytes);
}

/* The same, for a loop's pointer. A compiler would otherwise spend a short call's time on setting
 * up pointers of its own, and on working out where they end. */
INLINE scalar *advanced(const scalar *p, int64_t bytes) {
    return (scalar *)in_register(offset_by(p, bytes));
}

INLINE four_floats quad_strided(const scalar **p, int64_t step) {
    const scalar *at[4] = {*p, offset_by(*p, step)};
    *p = advanced(*p, (QUAD == 1 ? 1 : 2) * step);
    if (QUAD == 1) return quad_piece(at[0], 16);
    if (QUAD == 2) return (four_floats)(two_doubles){eight_bytes(at[0]), eight_bytes(at[1])};
    at[2] = *p;
    at[3] = offset_by(*p, step);
    *p = advanced(*p, 2 * step);
    return (four_floats){*(const float *)at[0], *(const float *)at[1], *(const float *)at[2],
                         *(const float *)at[3]};
}

/* Loads scalars that lie `step` bytes apart, and moves *p past them. Gather instructions are slower
 * than this on most processors. */
INLINE vec v_take_strided(const scalar **p, int64_t step) {
    four_floats q[VEC / QUAD];
    UNROLLED (i, VEC / QUAD) q[i] = quad_strided(p, step);
#if VEC_BYTES == 64
    __m512 low = _mm512_castps256_ps512(_mm256_set_m128(q[1], q[0]));
    return (vec)_mm512_insertf32x8(low, _mm256_set_m128(q[3], q[2]), 1);
#elif VEC_BYTES == 32
    return (vec)_mm256_set_m128(q[1], q[0]);
#else
    return (vec)q[0];
#endif
}

/* v, with scalar i and those after it replaced by *p. */
INLINE vec v_fill_from(vec v, int64_t i, const scalar *p) {
    return v_select(v_lanes_from(i * PARTS), v_splat_scalar(p), v);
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

typedef double wide_vec __attribute__((vector_size(VEC_BYTES)));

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
