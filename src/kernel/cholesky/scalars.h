/* Steps of Cholesky's factorisation on single elements, with the bits of those on vectors. */
#pragma once

#include "kernel/scalars.h"

/* Not so for a NaN. */
INLINE bool is_positive(real d) { return __builtin_expect(__builtin_isgreater(d, 0), true); }

/* d - |x|^2 */
INLINE real minus_square(real d, scalar x) {
    return __real__ minus_product(d, conjugate_if(true, x), x);
}
