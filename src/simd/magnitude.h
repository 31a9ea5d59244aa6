/* Comparing magnitudes by their bits, which raises no flag. As integers, numbers without a sign
 * keep their order, and every NaN lies above infinity. */
#pragma once

#include "simd/fold.h"

#if REAL_BYTES == 4
#define ALL_BUT_SIGN INT32_MAX
#define ON_INTEGERS(name, suffix) PASTE(name, _epi32, suffix, )
#else
#define ALL_BUT_SIGN INT64_MAX
#define ON_INTEGERS(name, suffix) PASTE(name, _epi64, suffix, )
#endif

typedef int32_t word_vec __attribute__((vector_size(VEC_BYTES)));

INLINE vec v_abs(vec v) { return (vec)((ivec)v & ALL_BUT_SIGN); }
INLINE ivec i_splat(lane_integer i) { return (ivec){0} + i; }

/* `greater` in the lanes where a > b, and `other` in the rest. */
INLINE ivec i_if_greater(ivec a, ivec b, ivec greater, ivec other) {
#if VEC_BYTES == 64
    mask m = ON_INTEGERS(_mm512_cmpgt, _mask)((__m512i)a, (__m512i)b);
    return (ivec)v_select(m, (vec)greater, (vec)other);
#elif VEC_BYTES == 32
    return (ivec)v_select(a > b, (vec)greater, (vec)other);
#else
    return ((a > b) & greater) | (~(a > b) & other);
#endif
}

INLINE ivec i_max(ivec a, ivec b) {
#if VEC_BYTES == 64
    return (ivec)ON_INTEGERS(_mm512_max, )((__m512i)a, (__m512i)b);
#elif VEC_BYTES == 32 && REAL_BYTES == 4
    return (ivec)_mm256_max_epi32((__m256i)a, (__m256i)b);
#else
    return i_if_greater(a, b, a, b);
#endif
}

INLINE ivec i_min(ivec a, ivec b) {
#if VEC_BYTES == 64
    return (ivec)ON_INTEGERS(_mm512_min, )((__m512i)a, (__m512i)b);
#elif VEC_BYTES == 32 && REAL_BYTES == 4
    return (ivec)_mm256_min_epi32((__m256i)a, (__m256i)b);
#else
    return i_if_greater(a, b, b, a);
#endif
}

/* Bit l is set if a >= b in lane l. */
INLINE uint32_t i_at_least_bits(ivec a, ivec b) {
#if VEC_BYTES == 64
    return ON_INTEGERS(_mm512_cmpge, _mask)((__m512i)a, (__m512i)b);
#elif VEC_BYTES == 32
    return INTRINSIC(movemask)((vec)(b > a)) ^ ((1U << LANES) - 1);
#else
    uint32_t bits = 0;
    UNROLLED (lane, LANES) bits |= (uint32_t)(a[lane] >= b[lane]) << lane;
    return bits;
#endif
}

/* |v| where that is below `limit`, a power of two; elsewhere, NaN included, the limit or a little
 * more. Only the upper word of a double is cut, because AVX2 has no 64-bit minimum. */
INLINE vec v_abs_up_to(vec v, real limit) {
    word_vec a = (word_vec)v_abs(v);
    word_vec b = (word_vec)((ivec)v_splat(limit) | (REAL_BYTES == 8 ? INT32_MAX : 0));
#if VEC_BYTES == 64
    return (vec)_mm512_min_epi32((__m512i)a, (__m512i)b);
#elif VEC_BYTES == 32
    return (vec)_mm256_min_epi32((__m256i)a, (__m256i)b);
#else
    return (vec)(((a > b) & b) | (~(a > b) & a));
#endif
}
