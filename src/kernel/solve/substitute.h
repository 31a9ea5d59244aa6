/* The steps of substitution, x[i] = (b[i] - sum of A(i,j) x[j]) / A(i,i). Each x waits for the one
 * before it, so they are scalar: moving a value between lanes would lengthen that chain.
 *
 * A is never conjugated here. conj(A) x = b is solved as A conj(x) = conj(b). */
#pragma once

#include "kernel/scalars.h"
#include "kernel/solve/kernels.h"

#if IS_COMPLEX
/* Only the real solves look for exact quotients. */
INLINE bool may_miss_exact_quotient(scalar rest, scalar divisor) {
    (void)rest;
    (void)divisor;
    return false;
}
#else
/* The bits of x without its sign and exponent. */
INLINE real_bits fraction_of(real x) {
    return magnitude_bits(x) << (8 * REAL_BYTES - FRACTION_BITS);
}

/* 49 * (1/49) is not 1. If rest/divisor is a number q, and the product by the reciprocal is not q,
 * then they differ by a power of two. So the remainder, rest - product * divisor, which is
 * (q - product) * divisor, has the divisor's own fraction. It is exact if the multiply-add is
 * fused, and if `rest` is 0 or so large that the remainder's last bit is a normal number. */
INLINE bool may_miss_exact_quotient(real rest, real divisor) {
    /* The remainder's last bit lies two fractions below `rest`, with a few bits for carries. */
    enum { LEAST_EXPONENT = 2 * FRACTION_BITS + 4 };
    const real_bits least_rest = (real_bits)LEAST_EXPONENT << FRACTION_BITS;
    if (fraction_of(divisor) == 0) return false; /* A power of two has an exact reciprocal. */
    bool is_tiny = magnitude_bits(rest) - 1 < least_rest; /* 0 wraps round, and is not tiny. */
    if (!FUSES || __builtin_expect(is_tiny, false)) return true;

    /* Sharing this product with the caller would put a move between registers into the chain. */
    real estimate = real_in_register(rest) * reciprocal_of(divisor);
    real remainder = fused(-estimate, divisor, rest);
    return __builtin_expect(fraction_of(remainder) == fraction_of(divisor), false);
}
#endif

/* rest / A(i,i), as a product by the reciprocal where that will do. The reciprocal does not wait
 * for `rest`, as a division would. Nor does the next row wait for the checks, because the processor
 * foresees that they pass. A unit diagonal is not read. */
INLINE scalar over_diagonal(scalar rest, const scalar *diagonal, bool unit) {
    if (unit) return rest;
    if (__builtin_expect(!has_safe_reciprocal(*diagonal), false)) return quotient(rest, *diagonal);
    scalar reciprocal = reciprocal_of(*diagonal);
    if (may_miss_exact_quotient(rest, *diagonal)) return quotient(rest, *diagonal);
    return product(reciprocal, rest);
}
