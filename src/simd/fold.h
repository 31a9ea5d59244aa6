/* Folding one vector by halves, and widening floats to doubles. */
#pragma once

#include "simd/pieces.h"

typedef double wide_vec __attribute__((vector_size(VEC_BYTES)));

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
