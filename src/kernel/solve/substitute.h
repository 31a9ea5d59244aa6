/* The steps of substitution, x[i] = (b[i] - sum of A(i,j) x[j]) / A(i,i). Each x waits for the one
 * before it, so they are scalar: moving a value between lanes would lengthen that chain.
 *
 * A is never conjugated here. conj(A) x = b is solved as A conj(x) = conj(b). */
#pragma once

#include "core/divide.h"
#include "kernel/arithmetic.h"
#include "kernel/solve/kernels.h"
#include "simd/pieces.h"

#if IS_COMPLEX

INLINE scalar minus_product(scalar rest, scalar a, scalar x) {
    return __builtin_complex(
        fused(__imag__ a, __imag__ x, fused(-__real__ a, __real__ x, __real__ rest)),
        fused(-__imag__ a, __real__ x, fused(-__real__ a, __imag__ x, __imag__ rest)));
}

INLINE scalar product(scalar a, scalar x) {
    return __builtin_complex(fused(-__imag__ a, __imag__ x, __real__ a * __real__ x),
                             fused(__imag__ a, __real__ x, __real__ a * __imag__ x));
}

#else

INLINE scalar minus_product(scalar rest, scalar a, scalar x) { return fused(-a, x, rest); }
INLINE scalar product(scalar a, scalar x) { return a * x; }

#endif

/* The reciprocal does not wait for `rest`, as a division would. */
INLINE scalar over_diagonal(scalar rest, const scalar *diagonal, bool unit) {
    if (unit) return rest;
    if (__builtin_expect(has_safe_reciprocal(*diagonal), true))
        return product(reciprocal_of(*diagonal), rest);
    return quotient(rest, *diagonal);
}
