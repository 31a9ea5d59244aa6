/* The number type of this compilation: the build defines TYPE_s, TYPE_d, TYPE_c or TYPE_z. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#if defined TYPE_s || defined TYPE_c
#define REAL_BYTES 4
typedef float real;
#else
#define REAL_BYTES 8
typedef double real;
#endif

/* PARTS is the number of reals in a scalar. */
#if defined TYPE_s || defined TYPE_d
#define IS_COMPLEX 0
#define PARTS 1
typedef real scalar;
#elif defined TYPE_c
#define IS_COMPLEX 1
#define PARTS 2
typedef float _Complex scalar;
#else
#define IS_COMPLEX 1
#define PARTS 2
typedef double _Complex scalar;
#endif

#define SCALAR_BYTES (REAL_BYTES * PARTS)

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
