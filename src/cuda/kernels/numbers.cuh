/* Arithmetic on numbers, real or complex. In a real type the imaginary part is the constant 0, and
 * the compiler drops the arithmetic on it. Every fused multiply-add is written out. */
#pragma once

#include "cuda/arguments.h"
#include "cuda/kernels/basics.cuh"

#define FMA BY_PRECISION(fmaf, fma)

#if IS_COMPLEX
DEVICE number make_number(real re, real im) { return (number){re, im}; }
DEVICE real re_of(number x) { return x.re; }
DEVICE real im_of(number x) { return x.im; }
#else
DEVICE number make_number(real re, __attribute__((unused)) real im) { return re; }
DEVICE real re_of(number x) { return x; }
DEVICE real im_of(__attribute__((unused)) number x) { return 0; }
#endif

DEVICE number zero(void) { return make_number(0, 0); }
DEVICE number from_real(real x) { return make_number(x, 0); }
DEVICE number real_part(number x) { return make_number(re_of(x), 0); }
DEVICE bool equals(number x, real value) { return re_of(x) == value && im_of(x) == 0; }

DEVICE number conjugated_if(bool wanted, number x) {
    return make_number(re_of(x), wanted ? -im_of(x) : im_of(x));
}

DEVICE number add(number a, number b) {
    return make_number(re_of(a) + re_of(b), im_of(a) + im_of(b));
}

/* c + a x, for a real a. */
DEVICE number multiply_add_real(real a, number x, number c) {
    return make_number(FMA(a, re_of(x), re_of(c)), IS_COMPLEX ? FMA(a, im_of(x), im_of(c)) : 0);
}

/* c + i im(a) x */
DEVICE number multiply_add_imaginary(number a, number x, number c) {
    if (!IS_COMPLEX) return c;
    return make_number(FMA(-im_of(a), im_of(x), re_of(c)), FMA(im_of(a), re_of(x), im_of(c)));
}

/* c + a x */
DEVICE number multiply_add(number a, number x, number c) {
    return multiply_add_imaginary(a, x, multiply_add_real(re_of(a), x, c));
}

/* These two are a x. Unlike a multiply-add to +0, they keep the sign of a zero. */

DEVICE number real_multiple(real a, number x) { return make_number(a * re_of(x), a * im_of(x)); }

DEVICE number product_of(number a, number x) {
    return multiply_add_imaginary(a, x, real_multiple(re_of(a), x));
}

/* These two are alpha x and c + alpha x, for a caller's alpha or beta. One without an imaginary
 * part multiplies as a real, since its zero would turn an infinite part of x into a NaN in the
 * other part. */

DEVICE number scaled(number alpha, number x) {
    return im_of(alpha) == 0 ? real_multiple(re_of(alpha), x) : product_of(alpha, x);
}

DEVICE number add_scaled(number alpha, number x, number c) {
    c = multiply_add_real(re_of(alpha), x, c);
    return im_of(alpha) == 0 ? c : multiply_add_imaginary(alpha, x, c);
}

/* alpha sum + beta old[at], the last step of a product. A factor of 0 leaves its part out, so with
 * a beta of 0, `old` is not read and may be null. */
DEVICE number updated(number alpha, number sum, number beta, const number *old, int64_t at) {
    number result = zero();
    if (!equals(beta, 0)) result = equals(beta, 1) ? old[at] : add_scaled(beta, old[at], result);
    return equals(alpha, 0) ? result : add_scaled(alpha, sum, result);
}

/* The x of one lane. The whole warp must call it. */
DEVICE number from_lane(number x, int lane) {
    real re = __shfl_sync(ALL_LANES, re_of(x), lane);
    real im = IS_COMPLEX ? __shfl_sync(ALL_LANES, im_of(x), lane) : 0;
    return make_number(re, im);
}

/* The x of the lane whose number is this one's xor `flipped_bits`. The whole warp must call it. */
DEVICE number from_lane_xor(number x, int flipped_bits) {
    real re = __shfl_xor_sync(ALL_LANES, re_of(x), flipped_bits);
    real im = IS_COMPLEX ? __shfl_xor_sync(ALL_LANES, im_of(x), flipped_bits) : 0;
    return make_number(re, im);
}
