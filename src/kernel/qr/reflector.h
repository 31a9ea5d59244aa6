/* The scalars of one reflector, from alpha and the sum of the squares of x. The kernels and their
 * callers share these formulas, so the operations are plain ones, which are never fused. */
#pragma once

#include "core/bits.h"
#include "core/divide.h"

typedef struct {
    scalar pivot; /* alpha - beta, whose terms never cancel */
    scalar scale; /* 1 / pivot, which turns x into v */
    scalar tau;   /* -pivot / beta */
    real beta;    /* -sign(re alpha) |(alpha, x)| */
} reflector;

INLINE real squared_modulus(scalar x) {
    real_pair parts = pair_of(x);
    return IS_COMPLEX ? parts.re * parts.re + parts.im * parts.im : parts.re * parts.re;
}

/* Whether x has a part so large that a sum of such squares might overflow, which would raise a
 * flag. Infinity and NaN count as large. */
INLINE bool is_huge(scalar x) {
    return largest_part_bits(pair_of(x)) >= magnitude_bits(NRM2_HUGE_PART);
}

/* Whether reflector_for may be used as it stands: H is plainly not I, and the squares have neither
 * overflowed nor lost anything that counts to underflow. */
INLINE bool is_ordinary(scalar alpha, real squares) {
    return (squares != 0 || !is_real_number(&alpha)) &&
           has_safe_reciprocal(squared_modulus(alpha) + squares);
}

INLINE reflector reflector_for(scalar alpha, real squares) {
    real norm = LIBM(sqrt)(squared_modulus(alpha) + squares);
    reflector h;
    h.beta = LIBM(copysign)(norm, -__real__ alpha);
    h.pivot = scalar_of(__real__ alpha - h.beta, __imag__ alpha);
    h.scale = reciprocal_of(h.pivot);
    h.tau = over_real(-h.pivot, h.beta);
    return h;
}

/* Any other column is first multiplied by this power of two, which changes only its beta. It brings
 * the larger of alpha and `size_of_x` as near to 1 as a normal number can. */
INLINE real normalising_factor(scalar alpha, real size_of_x) {
    bool is_alpha = largest_part_bits(pair_of(alpha)) > magnitude_bits(size_of_x);
    int exponent = biased_exponent(pair_of(is_alpha ? alpha : size_of_x)) - EXPONENT_BIAS;
    return LIBM(scalbn)(1, (int)-min(exponent, EXPONENT_BIAS - 1));
}
