/* The arithmetic of a step, for scalars and for vectors. The two give the same bits. */
#pragma once

#include "kernel/band/kernels.h"
#include "kernel/solve/substitute.h"

/* A narrow band is prefetched so many columns ahead, which is about the latency of memory. */
enum { NARROW_COLUMNS_AHEAD = 48 };

/* ---- Terms ---- */

/* rest - a x, where `a` is the factor that a vector would hold. In a complex type the two do not
 * commute: a Re(x) is subtracted first, and then i a Im(x). */
INLINE scalar minus_term(scalar rest, scalar a, scalar x) { return minus_product(rest, x, a); }

/* The same for a pivot, whose very last term is rounded first, as bits.h says. */
INLINE scalar next_pivot(bool is_last, scalar rest, scalar a, scalar x) {
    return __builtin_expect(is_last, false) ? rest - product(x, a) : minus_term(rest, a, x);
}

/* i a, or -i a for a product with the conjugate of x. */
INLINE vec times_i(vec a, bool conjugates_x) {
    return flip_signs(v_swap_parts(a), conjugates_x ? imaginary_signs(true) : real_signs(true));
}

INLINE vec v_minus_term(vec rest, vec a, scalar x) {
    rest = v_fnma(a, v_splat(__real__ x), rest);
    return IS_COMPLEX ? v_fnma(times_i(a, false), v_splat(__imag__ x), rest) : rest;
}

INLINE vec v_minus_conjugate_term(vec rest, vec a, scalar x) {
    rest = v_fnma(a, v_splat(__real__ x), rest);
    return IS_COMPLEX ? v_fnma(times_i(a, true), v_splat(__imag__ x), rest) : rest;
}

/* a x, with the bits of product(x, a). */
INLINE vec v_times(vec a, scalar x) {
    vec by_real = a * v_splat(__real__ x);
    return IS_COMPLEX ? v_fma(times_i(a, false), v_splat(__imag__ x), by_real) : by_real;
}

/* ---- Quotients ---- */

/* A divisor that serves many times. It multiplies by its reciprocal, where that is safe. */
typedef struct {
    bool is_safe;
    real_pair value, reciprocal; /* gcc warns of an old change of ABI for a complex float here. */
} divisor;

INLINE divisor divisor_of(scalar d) {
    if (__builtin_expect(!has_safe_reciprocal(d), false))
        return (divisor){false, pair_of(d), {0, 0}};
    __asm__ volatile(""); /* clang would divide before the test, which raises a flag for a 0. */
    return (divisor){true, pair_of(d), pair_of(reciprocal_of(d))};
}

INLINE scalar divided(scalar x, const divisor *d) {
    return d->is_safe ? product(joined_pair(d->reciprocal), x) : quotient(x, joined_pair(d->value));
}

/* ---- Ranges ---- */

/* The lanes of the scalars from `first` on, and of those before `end`, however far away that is. */
INLINE mask scalars_from(int64_t first) { return v_lanes_from(clamp(first, 0, VEC) * PARTS); }
INLINE mask scalars_before(int64_t end) { return v_lanes_before(clamp(end, 0, VEC) * PARTS); }

/* The first row of the vector that holds row i, in an aligned column. */
INLINE int64_t start_of_vector(int64_t i) { return i & -(int64_t)VEC; }

/* `length` things from `begin`, or as many as there are before `end`. */
INLINE range run_at(int64_t begin, int64_t length, int64_t end) {
    return (range){begin, min(begin + length, end)};
}

/* ---- Cholesky's pivots ---- */

/* Whether d is positive and has a safe reciprocal. One comparison tells, because the bits of a
 * negative number or a NaN lie above those of every such d. */
INLINE bool is_ordinary_pivot(real d) {
    const real_bits least = (real_bits)(EXPONENT_BIAS - SAFE_EXPONENT) << FRACTION_BITS;
    real_bits bits = 0;
    memcpy(&bits, &d, sizeof bits);
    return __builtin_expect(bits - least < (real_bits)(2 * SAFE_EXPONENT) << FRACTION_BITS, true);
}

INLINE bool is_positive(real d) { return isgreater(d, (real)0); }

/* 1 / sqrt(d) for a positive d. As a rule the division does not wait for the root. */
INLINE real inverse_root(real d, real root) {
    return is_ordinary_pivot(d) ? root * (1 / d) : 1 / root;
}
