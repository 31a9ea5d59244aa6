/* The host's scalars, and small tools for code that is compiled once per type. */
#pragma once

#include "core/type.h"

typedef BY_DOMAIN(real, BY_PRECISION(float, double) _Complex) scalar;

/* Joins up to four tokens, after expanding them. Those that are not needed are left empty. */
#define PASTE_(a, b, c, d) a##b##c##d
#define PASTE(a, b, c, d) PASTE_(a, b, c, d)

/* The link name of something internal that exists once per type: tsri_NAME_s. A declaration that
 * ends with PER_TYPE gets that link name, and keeps its plain one in C. */
#define TYPED(name) PASTE(tsri_, name, _, TYPE_LETTER)
#define PER_TYPE(name)                                                                             \
    __asm__("tsri_" #name BY_DOMAIN(BY_PRECISION("_s", "_d"), BY_PRECISION("_c", "_z")))

/* For functions whose constant arguments must shape their code. Code whose speed does not matter is
 * ROLLED_UP: the same accesses and arithmetic, in a fraction of the size and time to compile. */
#ifdef ROLLED_UP
#define INLINE static inline __attribute__((unused))
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define NOT_INLINE static __attribute__((noinline, unused))

/* A real type drops the imaginary part. */
INLINE scalar scalar_of(real re, real im) {
    return BY_DOMAIN(((void)im, re), __builtin_complex(re, im));
}

/* In GNU C, ~ conjugates a complex number. */
INLINE scalar conjugate_if(bool wanted, scalar x) { return wanted ? BY_DOMAIN(+x, ~x) : x; }

INLINE scalar times_real(scalar x, real by) { return scalar_of(__real__ x * by, __imag__ x * by); }

/* x y, with nothing fused. In a kernel, gcc may fuse it all the same, so it is for other code. */
INLINE scalar plain_product(scalar x, scalar y) {
    if (!IS_COMPLEX) return __real__ x * __real__ y;
    return scalar_of(__real__ x * __real__ y - __imag__ x * __imag__ y,
                     __real__ x * __imag__ y + __imag__ x * __real__ y);
}

/* Whether its imaginary part is 0. */
INLINE bool is_real_number(const scalar *x) { return !IS_COMPLEX || ((const real *)x)[1] == 0; }

#define SWAP(one, other)                                                                           \
    do {                                                                                           \
        __auto_type kept = (one);                                                                  \
        (one) = (other);                                                                           \
        (other) = kept;                                                                            \
    } while (0)

INLINE int64_t min(int64_t a, int64_t b) { return a < b ? a : b; }
INLINE int64_t max(int64_t a, int64_t b) { return a > b ? a : b; }
INLINE int64_t clamp(int64_t x, int64_t low, int64_t high) { return min(max(x, low), high); }

/* For a >= 0 and b > 0. */
INLINE int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }
INLINE int64_t round_up(int64_t a, int64_t b) { return divide_up(a, b) * b; }
