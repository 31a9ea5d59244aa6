/* The inverse of a pivot of order 1 or 2, in the form in which it is applied.
 *
 * The determinant of a pivot of order 2 may overflow or underflow, so all is measured against the
 * elements beside its diagonal. With u = d22 / d12, v = d11 / d21 and delta = u v - 1,
 *
 *               | d11 d12 | -1                                 x1 = w1 / (d21 delta)
 *     (w1, w2)  | d21 d22 |     =  (u x1 - x2, v x2 - x1),     x2 = w2 / (d12 delta)
 *
 * The choice of pivots keeps |u v| well below 1, so delta suffers no cancellation. An inverse
 * is found once for each step, outside the kernels, with plain operations. */
#pragma once

#include "core/divide.h"

typedef struct {
    int order;
    /* Whether `reciprocals` are set. Otherwise w is divided by its divisor, and then by delta. */
    bool is_safe;
    scalar divisors[2], delta;
    scalar reciprocals[2]; /* of the divisors times delta */
    scalar ratios[2];      /* u and v */
} pivot_inverse;

/* A Hermitian diagonal is real, and its reciprocal then takes one rounding and not two. */
INLINE scalar closest_reciprocal(scalar d) {
    return is_real_number(&d) ? scalar_of(1 / __real__ d, 0) : reciprocal_of(d);
}

/* x / d. A real division costs no more than a reciprocal. */
INLINE scalar ratio_of(scalar x, scalar d) {
    if (IS_COMPLEX && has_safe_reciprocal(d)) return plain_product(x, closest_reciprocal(d));
    return quotient(x, d);
}

INLINE void invert_single(scalar d, pivot_inverse *inverse) {
    inverse->order = 1;
    inverse->divisors[0] = d;
    inverse->is_safe = has_safe_reciprocal(d);
    if (inverse->is_safe) inverse->reciprocals[0] = closest_reciprocal(d);
}

INLINE void invert_pair(scalar d11, scalar d21, scalar d22, bool hermitian,
                        pivot_inverse *inverse) {
    scalar d12 = conjugate_if(hermitian, d21);
    inverse->order = 2;
    inverse->divisors[0] = d21;
    inverse->divisors[1] = d12;
    inverse->ratios[0] = ratio_of(d22, d12);
    inverse->ratios[1] = ratio_of(d11, d21);
    scalar product = plain_product(inverse->ratios[0], inverse->ratios[1]);
    inverse->delta = scalar_of(__real__ product - 1, hermitian ? 0 : __imag__ product);
    inverse->is_safe = has_safe_reciprocal(d21);
    if (!inverse->is_safe) return;
    inverse->reciprocals[0] = closest_reciprocal(plain_product(d21, inverse->delta));
    inverse->reciprocals[1] = conjugate_if(hermitian, inverse->reciprocals[0]);
}
