/* What sums and searches need: folding a vector, widening floats, and comparing magnitudes. */
#pragma once

#include "simd/pieces.h"

typedef double wide_vec __attribute__((vector_size(VEC_BYTES)));
typedef int32_t word_vec __attribute__((vector_size(VEC_BYTES)));

/* Folds v by halves down to a quad, as floats or doubles, in ever narrower registers. */
INLINE four_floats v_fold_to_quad(vec v, bool doubles) {
#if VEC_BYTES == 64
    __m256 low = half_of(v, 0), high = half_of(v, 1);
    __m256 half = doubles ? (__m256)((__m256d)low + (__m256d)high) : (__m256)(low + high);
#elif VEC_BYTES == 32
    __m256 half = (__m256)v;
#endif
#ifdef X86
    four_floats a = _mm256_castps256_ps128(half), b = _mm256_extractf128_ps(half, 1);
    return doubles ? (four_floats)((two_doubles)a + (two_doubles)b) : a + b;
#else
    (void)doubles;
    return (four_floats)v;
#endif
}

typedef struct {
    real even, odd;
} two_reals;

/* The last two sums of a vector that is folded by halves. */
INLINE two_reals v_fold_to_two(vec v) {
    four_floats quad = v_fold_to_quad(v, REAL_BYTES == 8);
    if (REAL_BYTES == 8)
        return (two_reals){(real)((two_doubles)quad)[0], (real)((two_doubles)quad)[1]};
    quad += (four_floats){quad[2], quad[3], quad[2], quad[3]};
    return (two_reals){quad[0], quad[1]};
}

/* Each lane trades places with the one that is `distance` away, which is 1, 2 or 4, and below
 * LANES. */
INLINE vec v_trade_lanes(vec v, int distance) {
#define ONE_AWAY(l) ((l) ^ 1)
#define TWO_AWAY(l) (((l) ^ 2) % LANES)
#define FOUR_AWAY(l) (((l) ^ 4) % LANES)
    if (distance == 1) return SHUFFLE(v, v, ONE_AWAY);
    return distance == 2 ? SHUFFLE(v, v, TWO_AWAY) : SHUFFLE(v, v, FOUR_AWAY);
}

/* Half a vector of floats as doubles. Their products are exact, so fusing makes no difference. */
#ifdef X86
INLINE wide_vec v_widened(vec v, int half) { return X86(cvtps_pd)(half_of(v, half)); }
INLINE wide_vec v_add_exact_product(wide_vec a, wide_vec b, wide_vec sum) {
    return X86(fmadd_pd)(a, b, sum);
}

/* Straight from memory, which gcc does not choose, this needs none of the shuffle units. */
INLINE wide_vec v_load_widened(const scalar *p) {
    wide_vec v;
    __asm__("vcvtps2pd %1, %0" : "=v"(v) : "m"(*(const char(*)[VEC_BYTES / 2]) p));
    return v;
}
#else
INLINE wide_vec v_widened(vec v, int half) {
    return (wide_vec){((four_floats)v)[2 * half], ((four_floats)v)[2 * half + 1]};
}
INLINE wide_vec v_add_exact_product(wide_vec a, wide_vec b, wide_vec sum) { return sum + a * b; }
INLINE wide_vec v_load_widened(const scalar *p) { return v_widened((vec)quad_piece(p, 8), 0); }
#endif

/* Magnitudes are compared by their bits, which raises no flag. As integers, numbers without a sign
 * keep their order, and every NaN lies above infinity. */
#define ALL_BUT_SIGN BY_PRECISION(INT32_MAX, INT64_MAX)
#define ON_INTEGERS(name, suffix, a, b)                                                            \
    BY_PRECISION(X86(name##_epi32##suffix), X86(name##_epi64##suffix))((x86_word)(a), (x86_word)(b))

INLINE vec v_abs(vec v) { return (vec)((ivec)v & ALL_BUT_SIGN); }
INLINE ivec i_splat(lane_integer i) { return (ivec){0} + i; }

/* `greater` in the lanes where a > b, and `other` in the rest. */
INLINE ivec i_if_greater(ivec a, ivec b, ivec greater, ivec other) {
#if VEC_BYTES == 64
    return (ivec)v_select(ON_INTEGERS(cmpgt, _mask, a, b), (vec)greater, (vec)other);
#elif VEC_BYTES == 32
    return (ivec)v_select(a > b, (vec)greater, (vec)other);
#else
    return ((a > b) & greater) | (~(a > b) & other);
#endif
}

#if VEC_BYTES == 64 || (VEC_BYTES == 32 && REAL_BYTES == 4)
INLINE ivec i_max(ivec a, ivec b) { return (ivec)ON_INTEGERS(max, , a, b); }
INLINE ivec i_min(ivec a, ivec b) { return (ivec)ON_INTEGERS(min, , a, b); }
#else
INLINE ivec i_max(ivec a, ivec b) { return i_if_greater(a, b, a, b); }
INLINE ivec i_min(ivec a, ivec b) { return i_if_greater(a, b, b, a); }
#endif

/* Bit l is set if a >= b in lane l. */
INLINE uint32_t i_at_least_bits(ivec a, ivec b) {
#if VEC_BYTES == 64
    return ON_INTEGERS(cmpge, _mask, a, b);
#elif VEC_BYTES == 32
    return INTRINSIC(movemask)((vec)(b > a)) ^ ((1U << LANES) - 1);
#else
    uint32_t bits = 0;
    UNROLLED (lane, LANES) bits |= (uint32_t)(a[lane] >= b[lane]) << lane;
    return bits;
#endif
}

/* |v| where that is below `limit`, a power of two; elsewhere, NaN included, the limit or a little
 * more. A signalling NaN may stay a NaN. */
INLINE vec v_abs_up_to(vec v, real limit) {
#if VEC_BYTES == 64
    enum { SMALLER_MAGNITUDE = 2, WITHOUT_SIGN = 8 };
    return INTRINSIC(range)(v, v_splat(limit), SMALLER_MAGNITUDE | WITHOUT_SIGN);
#else
    /* Only the upper word of a double is cut, because AVX2 has no 64-bit minimum. */
    word_vec a = (word_vec)v_abs(v);
    word_vec b = (word_vec)((ivec)v_splat(limit) | BY_PRECISION(0, INT32_MAX));
#ifdef X86
    return (vec)X86(min_epi32)((x86_word)a, (x86_word)b);
#else
    return (vec)(((a > b) & b) | (~(a > b) & a));
#endif
#endif
}
