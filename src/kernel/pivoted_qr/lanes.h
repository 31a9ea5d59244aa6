/* Arithmetic with a column in each lane. Both parts of a complex scalar hold the column's norm.
 * Norms are compared by their bits, as integers, which raises no flag and puts NaNs on top. */
#pragma once

#include "kernel/pivoted_qr/kernels.h"

/* norm = norm sqrt(1 - |r / norm|^2), which never grows, even if r is NaN. Returns the lanes that
 * would sink below their floors, which keep their norms. */
INLINE uint32_t downdate(vec *norms, vec floors, vec r) {
    ivec old = (ivec)*norms;
    ivec ones = (ivec)v_splat(1);
    ivec none = {0};
    vec ratio =
        (vec)i_if_greater(old, none, (ivec)r, none) / (vec)i_if_greater(old, none, old, ones);
    vec share = ratio * ratio;
    if (IS_COMPLEX) share += v_swap_parts(share);
    share = (vec)i_min((ivec)v_abs(share), ones);
    ivec less = i_min((ivec)v_abs(*norms * v_sqrt(1 - share)), old);
    *norms = (vec)i_if_greater((ivec)floors, less, old, less);
    return i_at_least_bits(less, (ivec)floors) ^ (uint32_t)EVERY_LANE;
}

/* f = -conj(tau) v^H a */
INLINE vec coefficients_from(vec dots, const scalar *tau) {
    scalar minus_tau = -conjugate_if(true, *tau);
    return multiply(dots, factor_all(&minus_tau, signs_for(false)));
}
