/* Dividing by a triangle's diagonal on the host. These are the functions of core/quotient.h, for
 * scalars instead of pairs of reals. */
#pragma once

#include "core/scalar.h"

#include "core/quotient.h"

INLINE real_pair pair_of(scalar x) { return (real_pair){__real__ x, __imag__ x}; }
INLINE scalar joined_pair(real_pair x) { return scalar_of(x.re, x.im); }

/* Whether a product by reciprocal_of(d) may stand in for a division by d. */
INLINE bool has_safe_reciprocal(scalar d) { return is_safe_divisor(pair_of(d)); }

/* 1/d, if has_safe_reciprocal(d). */
INLINE scalar reciprocal_of(scalar d) { return joined_pair(pair_reciprocal(pair_of(d))); }

INLINE scalar over_real(scalar x, real by) {
    return BY_DOMAIN(x / by, joined_pair(parts_over(__real__ x, __imag__ x, by)));
}

/* x/d, for any x and d. The complex form is long and is seldom needed, so it is not inlined. */
BY_DOMAIN(INLINE, NOT_INLINE) scalar quotient(scalar x, scalar d) {
    return joined_pair(pair_quotient(pair_of(x), pair_of(d)));
}
