/* core/quotient.h, on the host's scalars. */
#pragma once

#include "core/scalar.h"

#include "core/quotient.h"

INLINE real_pair pair_of(scalar x) { return (real_pair){__real__ x, __imag__ x}; }
INLINE scalar joined_pair(real_pair x) { return scalar_of(x.re, x.im); }

INLINE bool has_safe_reciprocal(scalar d) { return is_safe_divisor(pair_of(d)); }
INLINE scalar reciprocal_of(scalar d) { return joined_pair(pair_reciprocal(pair_of(d))); }

BY_DOMAIN(INLINE, NOT_INLINE) scalar quotient(scalar x, scalar d) {
    return joined_pair(pair_quotient(pair_of(x), pair_of(d)));
}
