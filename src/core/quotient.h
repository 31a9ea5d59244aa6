/* Dividing by a triangle's diagonal, for the CPU and the GPU's kernels alike. The operations are
 * plain ones, so that the bits depend on neither the compiler's library nor the instruction set.
 *
 * A solve multiplies by pair_reciprocal(d) where is_safe_divisor(d), and otherwise calls
 * pair_quotient. The file that includes this one defines INLINE. */
#pragma once

#include "core/type.h"

#include <math.h>
#include <string.h>

/* The C library's function for this precision. */
#define LIBM(name) BY_PRECISION(name##f, name)

/* The bits of a real, from the top: | sign | biased exponent | fraction | */
typedef BY_PRECISION(uint32_t, uint64_t) real_bits;
enum { FRACTION_BITS = BY_PRECISION(23, 52), EXPONENT_BIAS = BY_PRECISION(127, 1023) };

/* A divisor is safe from 2^-SAFE_EXPONENT up to 2^SAFE_EXPONENT. That is a little under half of the
 * range, because a complex reciprocal squares it. This fixes the bits of the solves. */
enum { SAFE_EXPONENT = BY_PRECISION(60, 500) };

/* A scalar, in a form that C and CUDA share. A real type ignores `im`. */
typedef struct {
    real re, im;
} real_pair;

/* The bits of |x|. They are ordered as the magnitudes are, and comparing them raises no flag, as
 * comparing a NaN would. */
INLINE real_bits magnitude_bits(real x) {
    real_bits bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits << 1 >> 1;
}

/* The magnitude_bits of the larger part. A NaN counts as larger than any number. */
INLINE real_bits largest_part_bits(real_pair x) {
    real_bits first = magnitude_bits(x.re);
    real_bits second = IS_COMPLEX ? magnitude_bits(x.im) : 0;
    return first > second ? first : second;
}

INLINE int biased_exponent(real_pair x) { return (int)(largest_part_bits(x) >> FRACTION_BITS); }

/* Whether the square of |d|, and its reciprocal, are normal numbers. Not so for 0, Inf and NaN. */
INLINE bool is_safe_divisor(real_pair d) {
    int exponent = biased_exponent(d) - EXPONENT_BIAS;
    return exponent >= -SAFE_EXPONENT && exponent < SAFE_EXPONENT;
}

#if !IS_COMPLEX
INLINE real_pair pair_reciprocal(real_pair d) { return (real_pair){1 / d.re, 0}; }
INLINE real_pair pair_quotient(real_pair x, real_pair d) { return (real_pair){x.re / d.re, 0}; }
#else
/* Hides where x came from. clang would otherwise divide a complex float's parts in a whole vector,
 * whose spare lanes raise flags. */
INLINE real kept_scalar(real x) {
#if defined __clang__ && defined __x86_64__ && !defined __CUDACC__
    __asm__("" : "+x"(x));
#endif
    return x;
}

/* A complex number over a real one. */
INLINE real_pair parts_over(real real_part, real imaginary_part, real d) {
    d = kept_scalar(d);
    return (real_pair){kept_scalar(real_part / d), imaginary_part / d};
}

/* 1/d = conj(d) / |d|^2, if is_safe_divisor(d). */
INLINE real_pair pair_reciprocal(real_pair d) {
    return parts_over(d.re, -d.im, d.re * d.re + d.im * d.im);
}

INLINE real_pair times_power_of_two(real_pair x, int exponent) {
    return (real_pair){LIBM(scalbn)(x.re, exponent), LIBM(scalbn)(x.im, exponent)};
}

/* The exponent of the larger part, or 0 for 0, Inf and NaN. */
INLINE int exponent_of(real_pair x) {
    real_bits bits = largest_part_bits(x);
    bool is_inf_or_nan = biased_exponent(x) > 2 * EXPONENT_BIAS;
    if (bits == 0 || is_inf_or_nan) return 0;
    return LIBM(ilogb)(bits == magnitude_bits(x.re) ? x.re : x.im);
}

/* x/d over the whole range, as x conj(d) / |d|^2 with both scaled to about 1. x/x is exactly 1. */
INLINE real_pair pair_quotient(real_pair x, real_pair d) {
    /* A divisor that is in effect real, or imaginary, divides the parts directly. */
    if (d.im == 0 || (isinf(d.re) && isfinite(d.im))) return parts_over(x.re, x.im, d.re);
    if (d.re == 0 || (isinf(d.im) && isfinite(d.re))) return parts_over(x.im, -x.re, d.im);

    int x_exponent = exponent_of(x);
    int d_exponent = exponent_of(d);
    x = times_power_of_two(x, -x_exponent);
    d = times_power_of_two(d, -d_exponent);
    real squared = d.re * d.re + d.im * d.im;
    real_pair ratio = parts_over(x.re * d.re + x.im * d.im, x.im * d.re - x.re * d.im, squared);
    return times_power_of_two(ratio, x_exponent - d_exponent);
}
#endif
