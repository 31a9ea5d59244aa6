/* Fused products of single scalars, for steps that wait for each other. */
#pragma once

#include "core/divide.h"
#include "kernel/family.h"

#if IS_COMPLEX
/* rest - a x */
INLINE scalar minus_product(scalar rest, scalar a, scalar x) {
    return scalar_of(fused(__imag__ a, __imag__ x, fused(-__real__ a, __real__ x, __real__ rest)),
                     fused(-__imag__ a, __real__ x, fused(-__real__ a, __imag__ x, __imag__ rest)));
}

INLINE scalar product(scalar a, scalar x) {
    return scalar_of(fused(-__imag__ a, __imag__ x, __real__ a * __real__ x),
                     fused(__imag__ a, __real__ x, __real__ a * __imag__ x));
}
#else
INLINE scalar minus_product(scalar rest, scalar a, scalar x) { return fused(-a, x, rest); }
INLINE scalar product(scalar a, scalar x) { return a * x; }
#endif
