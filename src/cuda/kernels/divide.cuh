/* Dividing by a triangle's diagonal, whose reciprocal might overflow or lose digits. */
#pragma once

#include "cuda/kernels/numbers.cuh"

#if !IS_COMPLEX
DEVICE number quotient(number x, number d) { return x / d; }
#else

#if REAL_BYTES == 4
#define LIBM(name) name##f
#else
#define LIBM(name) name
#endif

/* That of the larger part, or 0 if that is 0, Inf or NaN. */
DEVICE int exponent_of(number x) {
    real larger = LIBM(fmax)(LIBM(fabs)(x.re), LIBM(fabs)(x.im));
    return larger > 0 && larger < INFINITY ? LIBM(ilogb)(larger) : 0;
}

DEVICE number times_power_of_two(number x, int exponent) {
    return make(LIBM(scalbn)(x.re, exponent), LIBM(scalbn)(x.im, exponent));
}

/* x conj(d) / |d|^2 with both scaled to about 1, unless d lies on an axis. x/x is exactly 1. */
DEVICE number quotient(number x, number d) {
    int exponent = 0;
    real divisor = d.re;
    if (d.re == 0 || (isinf(d.im) && isfinite(d.re))) {
        x = make(x.im, -x.re);
        divisor = d.im;
    } else if (d.im != 0 && !(isinf(d.re) && isfinite(d.im))) {
        exponent = exponent_of(x) - exponent_of(d);
        x = times_power_of_two(x, -exponent_of(x));
        d = times_power_of_two(d, -exponent_of(d));
        x = make(x.re * d.re + x.im * d.im, x.im * d.re - x.re * d.im);
        divisor = d.re * d.re + d.im * d.im;
    }
    return times_power_of_two(make(x.re / divisor, x.im / divisor), exponent);
}
#endif
