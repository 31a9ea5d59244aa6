/* Dividing by a triangle's diagonal. The operations are plain ones, so that the bits depend on
 * neither the compiler's library nor the instruction set. */
#pragma once

#include "core/scalar.h"

#include <math.h>
#include <string.h>

#if REAL_BYTES == 4
typedef uint32_t real_bits;
#define LIBM(name) name##f
enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127, SAFE_EXPONENT = 60 };
#else
typedef uint64_t real_bits;
#define LIBM(name) name
enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023, SAFE_EXPONENT = 500 };
#endif

/* Magnitudes are compared by their bits, since a NaN would raise a flag. */
INLINE real_bits magnitude_bits(real x) {
    real_bits bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits << 1 >> 1;
}

/* Those of the larger part; a NaN is the largest. */
INLINE real_bits largest_part_bits(scalar x) {
    real_bits first = magnitude_bits(__real__ x);
    real_bits second = IS_COMPLEX ? magnitude_bits(__imag__ x) : 0;
    return first > second ? first : second;
}

INLINE int biased_exponent(scalar x) { return (int)(largest_part_bits(x) >> FRACTION_BITS); }

/* Whether the square of |d|, and its reciprocal, are normal numbers. Not so for 0, Inf and NaN. */
INLINE bool has_safe_reciprocal(scalar d) {
    return (unsigned)(biased_exponent(d) - (EXPONENT_BIAS - SAFE_EXPONENT)) < 2 * SAFE_EXPONENT;
}

#if !IS_COMPLEX

INLINE scalar reciprocal_of(scalar d) { return 1 / d; }
INLINE scalar quotient(scalar x, scalar d) { return x / d; }

#else

/* clang would divide the parts of a complex float in a whole vector, whose spare lanes raise flags.
 */
INLINE real kept_scalar(real x) {
#if defined __clang__ && defined __x86_64__
    __asm__("" : "+x"(x));
#endif
    return x;
}

INLINE scalar parts_over(real real_part, real imaginary_part, real d) {
    d = kept_scalar(d);
    return __builtin_complex(kept_scalar(real_part / d), imaginary_part / d);
}

/* 1/d, if has_safe_reciprocal(d). */
INLINE scalar reciprocal_of(scalar d) {
    real square = __real__ d * __real__ d + __imag__ d * __imag__ d;
    return parts_over(__real__ d, -__imag__ d, square);
}

INLINE scalar times_power_of_two(scalar x, int exponent) {
    return __builtin_complex(LIBM(scalbn)(__real__ x, exponent),
                             LIBM(scalbn)(__imag__ x, exponent));
}

/* That of the larger part, or 0 for 0, Inf and NaN. */
INLINE int exponent_of(scalar x) {
    real_bits bits = largest_part_bits(x);
    if (bits == 0 || biased_exponent(x) > 2 * EXPONENT_BIAS) return 0;
    return LIBM(ilogb)(bits == magnitude_bits(__real__ x) ? __real__ x : __imag__ x);
}

/* x/d over the whole range, as x conj(d) / |d|^2 with both scaled to about 1. x/x is exactly 1. */
static __attribute__((noinline, unused)) scalar quotient(scalar x, scalar d) {
    real dr = __real__ d;
    real di = __imag__ d;
    if (di == 0 || (isinf(dr) && isfinite(di))) return parts_over(__real__ x, __imag__ x, dr);
    if (dr == 0 || (isinf(di) && isfinite(dr))) return parts_over(__imag__ x, -__real__ x, di);
    int x_exponent = exponent_of(x);
    int d_exponent = exponent_of(d);
    x = times_power_of_two(x, -x_exponent);
    d = times_power_of_two(d, -d_exponent);
    dr = __real__ d;
    di = __imag__ d;
    real square = dr * dr + di * di;
    scalar ratio =
        parts_over(__real__ x * dr + __imag__ x * di, __imag__ x * dr - __real__ x * di, square);
    return times_power_of_two(ratio, x_exponent - d_exponent);
}

#endif
