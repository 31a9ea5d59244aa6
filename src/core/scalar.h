/* The host's scalars, and small tools for code that is compiled once per type. */
#pragma once

#include "core/type.h"

#if !IS_COMPLEX
typedef real scalar;
#elif REAL_BYTES == 4
typedef float _Complex scalar;
#else
typedef double _Complex scalar;
#endif

#define PASTE_(a, b, c, d) a##b##c##d
#define PASTE(a, b, c, d) PASTE_(a, b, c, d)

/* The link name of an internal function that exists once per type: tsri_NAME_s. */
#define TYPED(name) PASTE(tsri_, name, _, TYPE_LETTER)

/* For functions whose constant arguments must shape their code. A sanitized build is ROLLED_UP:
 * it makes the same accesses, and would take a quarter of an hour to check each copy of them. */
#ifdef ROLLED_UP
#define INLINE static inline __attribute__((unused))
#else
#define INLINE static inline __attribute__((always_inline))
#endif

INLINE scalar conjugate_if(bool wanted, scalar x) {
#if IS_COMPLEX
    return wanted ? ~x : x;
#else
    (void)wanted;
    return x;
#endif
}

INLINE int64_t min(int64_t a, int64_t b) { return a < b ? a : b; }
INLINE int64_t max(int64_t a, int64_t b) { return a > b ? a : b; }
INLINE int64_t clamp(int64_t x, int64_t low, int64_t high) { return min(max(x, low), high); }
INLINE int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }
INLINE int64_t round_up(int64_t a, int64_t b) { return divide_up(a, b) * b; }
