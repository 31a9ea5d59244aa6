/* The operations of simd/vectors.h that AVX2 and AVX-512 spell alike. The includer defines, at its
 * own width:
 *
 *     X86(name)          the intrinsic of that name
 *     x86_word           the intrinsics' type for a vector of integers
 *     half_of(v, half)   the lower (0) or upper (1) half of a vector */
#pragma once

#include "simd/x86/registers.h"

/* The intrinsic for the reals of this compilation, and that for integers of their size. */
#define INTRINSIC(name) BY_PRECISION(X86(name##_ps), X86(name##_pd))
#define ON_INTEGERS(name, suffix, a, b)                                                            \
    BY_PRECISION(X86(name##_epi32##suffix), X86(name##_epi64##suffix))((x86_word)(a), (x86_word)(b))

INLINE __m256 load_two_quads(const scalar *low, const scalar *high) {
    return _mm256_set_m128(_mm_loadu_ps((const void *)high), _mm_loadu_ps((const void *)low));
}

/* As quad_strided, twice. */
INLINE __m256 two_quads_strided(const scalar **p, int64_t step) {
    four_floats low = quad_strided(p, step);
    return _mm256_set_m128(quad_strided(p, step), low);
}

INLINE four_floats fold_two_quads(__m256 both, bool doubles) {
    four_floats low = _mm256_castps256_ps128(both);
    four_floats high = _mm256_extractf128_ps(both, 1);
    return quad_sum(low, high, doubles);
}

#define v_fma v_fma
INLINE vec v_fma(vec a, vec b, vec c) { return INTRINSIC(fmadd)(a, b, c); }

#define v_fnma v_fnma
INLINE vec v_fnma(vec a, vec b, vec c) { return INTRINSIC(fnmadd)(a, b, c); }

#define v_sqrt v_sqrt
INLINE vec v_sqrt(vec v) { return INTRINSIC(sqrt)(v); }

#define v_widened v_widened
INLINE wide_vec v_widened(vec v, int half) { return X86(cvtps_pd)(half_of(v, half)); }

/* Straight from memory, which gcc does not choose, this needs none of the shuffle units. */
#define v_load_widened v_load_widened
INLINE wide_vec v_load_widened(const scalar *p) {
    wide_vec v;
    __asm__("vcvtps2pd %1, %0" : "=v"(v) : "m"(*(const char(*)[VEC_BYTES / 2]) p));
    return v;
}

#define v_add_exact_product v_add_exact_product
INLINE wide_vec v_add_exact_product(wide_vec a, wide_vec b, wide_vec sum) {
    return X86(fmadd_pd)(a, b, sum);
}

#define v_stream v_stream
INLINE void v_stream(scalar *p, vec v) { INTRINSIC(stream)((real *)p, v); }

#define v_stream_fence v_stream_fence
INLINE void v_stream_fence(void) { _mm_sfence(); }
