/* The arithmetic of a step, for scalars and for vectors. The two give the same bits. */
#pragma once

#include "kernel/band/kernels.h"
#include "kernel/solve/substitute.h"
#include "simd/updates.h"

/* ---- Terms ---- */

/* rest - a x, where `a` is the factor that a vector would hold. In a complex type the two do not
 * commute: a Re(x) is subtracted first, and then i a Im(x). */
INLINE scalar minus_term(scalar rest, scalar a, scalar x) { return minus_product(rest, x, a); }

/* i a, or -i a for a product with the conjugate of x. */
INLINE vec times_i(vec a, bool conjugates_x) {
    return flip_signs(v_swap_parts(a), conjugates_x ? imaginary_signs(true) : real_signs(true));
}

INLINE vec v_minus_term(vec rest, vec a, scalar x) {
    rest = v_fnma(a, v_splat(__real__ x), rest);
    return IS_COMPLEX ? v_fnma(times_i(a, false), v_splat(__imag__ x), rest) : rest;
}

/* a x, with the bits of product(x, a). */
INLINE vec v_times(vec a, scalar x) {
    vec by_real = a * v_splat(__real__ x);
    return IS_COMPLEX ? v_fma(times_i(a, false), v_splat(__imag__ x), by_real) : by_real;
}

INLINE scalar times_real(scalar a, real x) { return scalar_of(__real__ a * x, __imag__ a * x); }

INLINE scalar over_real(scalar a, real x) {
    return BY_DOMAIN(a / x, joined_pair(parts_over(__real__ a, __imag__ a, x)));
}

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

/* ---- LU's pivots ---- */

INLINE real pivot_size(scalar x) {
    return BY_DOMAIN(LIBM(fabs)(x), LIBM(fabs)(__real__ x) + LIBM(fabs)(__imag__ x));
}

/* The first of the largest of column[0] to column[below]. As in LAPACK, a NaN neither wins nor
 * loses its place. */
INLINE int64_t find_pivot_singly(const scalar *column, int64_t below) {
    int64_t place = 0;
    for (int64_t i = 1; i <= below; i++)
        if (isgreater(pivot_size(column[i]), pivot_size(column[place]))) place = i;
    return place;
}

/* Notes that step j found its pivot `place` rows below the diagonal. */
INLINE void record_pivot(band_elimination *lu, int64_t j, int64_t place) {
    set_index(lu->pivots, j, j + place + 1);
    lu->longest_exchange = max(lu->longest_exchange, place);
    int64_t reached = min(j + place + lu->a.above + 1, lu->a.columns);
    lu->columns_reached = max(lu->columns_reached, reached);
}

/* Turns the elements below the pivot column[0] of step j into multipliers, whatever the pivot. */
INLINE void scale_singly(band_elimination *lu, int64_t j, scalar *column, int64_t below) {
    scalar pivot = column[0];
    if (pivot == 0) {
        if (!lu->failed) lu->failed = j + 1;
        return;
    }
    bool is_safe = has_safe_reciprocal(pivot);
    for (int64_t i = 1; i <= below; i++)
        column[i] = is_safe ? product(reciprocal_of(pivot), column[i]) : quotient(column[i], pivot);
}
