/* The reciprocal of an element of a triangle's diagonal, for the kernels and their callers. */
#pragma once

#include "core/divide.h"

/* 1/d, if has_safe_reciprocal(d). A real number in a complex type, such as the diagonal of a
 * Cholesky factor, is rounded only once. */
INLINE scalar diagonal_reciprocal(scalar d) {
    return is_real_number(&d) ? 1 / __real__ d : reciprocal_of(d);
}
