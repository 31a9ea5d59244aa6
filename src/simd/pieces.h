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

INLINE four_floats quad_strided(const scalar *p, int64_t inc) {
    const float *f = (const float *)p;
    if (QUAD == 4) return (four_floats){f[0], f[inc], f[2 * inc], f[3 * inc]};
    if (QUAD == 2) return (four_floats)(two_doubles){eight_bytes(p), eight_bytes(p + inc)};
    return quad_piece(p, 16);
}

/* Scalar i is p[i * inc]. Gather instructions are slower than this on most processors. */
INLINE vec v_load_strided(const scalar *p, int64_t inc) {
    four_floats q[VEC / QUAD];
    UNROLLED (i, VEC / QUAD) {
        if (i > 0) p = in_register(p + QUAD * inc);
        q[i] = quad_strided(p, inc);
    }
#if VEC_BYTES == 64
    __m512 low = _mm512_castps256_ps512(_mm256_set_m128(q[1], q[0]));
    return (vec)_mm512_insertf32x8(low, _mm256_set_m128(q[3], q[2]), 1);
#elif VEC_BYTES == 32
    return (vec)_mm256_set_m128(q[1], q[0]);
#else
    return (vec)q[0];
#endif
}

/* The same for the first `count` scalars alone; the others are +0. */
INLINE vec v_load_first_strided(const scalar *p, int64_t inc, int64_t count) {
    vec v = v_zero();
    for (; count > 0; count--)
        v = v_select(first_scalars(count), v_splat_scalar(p + (count - 1) * inc), v);
    return v;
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
