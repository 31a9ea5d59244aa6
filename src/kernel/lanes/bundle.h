/* A bundle is the same element of every member of a group. The operations here have the roundings
 * that the families' bits.h give them. */
#pragma once

#include "core/divide.h"
#include "kernel/lanes/kernels.h"

/* The real parts, and then any imaginary parts, which a real type must not use. */
typedef struct {
    vec part[PARTS];
} bundle;
enum { RE = 0, IM = PARTS - 1 };

/* A real type drops the imaginary parts. */
INLINE bundle bundle_of(vec re, vec im) {
    bundle x;
    x.part[IM] = im;
    x.part[RE] = re;
    return x;
}

INLINE bundle all_equal_to(real x) { return bundle_of(v_splat(x), v_zero()); }
INLINE bundle conjugate_of(bundle x) { return bundle_of(x.part[RE], -x.part[IM]); }
INLINE bundle negative_of(bundle x) { return bundle_of(-x.part[RE], -x.part[IM]); }

INLINE bundle chosen(mask m, bundle x, bundle other) {
    return bundle_of(v_select(m, x.part[RE], other.part[RE]),
                     v_select(m, x.part[IM], other.part[IM]));
}

/* The same for the result of a comparison. */
INLINE vec v_where(ivec holds, vec x, vec other) {
    return (vec)((holds & (ivec)x) | (~holds & (ivec)other));
}

INLINE bundle where(ivec holds, bundle x, bundle other) {
    return bundle_of(v_where(holds, x.part[RE], other.part[RE]),
                     v_where(holds, x.part[IM], other.part[IM]));
}

/* ---- Arithmetic ---- */

INLINE bundle plus(bundle x, bundle y) {
    return bundle_of(x.part[RE] + y.part[RE], x.part[IM] + y.part[IM]);
}

INLINE bundle minus(bundle x, bundle y) {
    return bundle_of(x.part[RE] - y.part[RE], x.part[IM] - y.part[IM]);
}

INLINE bundle times_reals(bundle x, vec by) { return bundle_of(x.part[RE] * by, x.part[IM] * by); }
INLINE bundle over_reals(bundle x, vec by) { return bundle_of(x.part[RE] / by, x.part[IM] / by); }

/* sum + i x im, the second half of a complex product. */
INLINE bundle plus_turned(bundle sum, bundle x, vec im) {
    if (!IS_COMPLEX) return sum;
    return bundle_of(v_fnma(x.part[IM], im, sum.part[RE]), v_fma(x.part[RE], im, sum.part[IM]));
}

INLINE bundle times(bundle x, bundle y) {
    return plus_turned(times_reals(x, y.part[RE]), x, y.part[IM]);
}

/* sum + x y */
INLINE bundle plus_product(bundle sum, bundle x, bundle y) {
    UNROLLED (p, PARTS) sum.part[p] = v_fma(x.part[p], y.part[RE], sum.part[p]);
    return plus_turned(sum, x, y.part[IM]);
}

/* sum - x y */
INLINE bundle minus_product(bundle sum, bundle x, bundle y) {
    UNROLLED (p, PARTS) sum.part[p] = v_fnma(x.part[p], y.part[RE], sum.part[p]);
    if (!IS_COMPLEX) return sum;
    return bundle_of(v_fma(x.part[IM], y.part[IM], sum.part[RE]),
                     v_fnma(x.part[RE], y.part[IM], sum.part[IM]));
}

INLINE vec squared_moduli(bundle x) {
    vec square = x.part[RE] * x.part[RE];
    return IS_COMPLEX ? square + x.part[IM] * x.part[IM] : square;
}

/* As pair_reciprocal. */
INLINE bundle reciprocals_of(bundle d) {
    if (!IS_COMPLEX) return over_reals(all_equal_to(1), d.part[RE]);
    return over_reals(conjugate_of(d), squared_moduli(d));
}

/* ---- Magnitudes, which are compared by their bits and so raise no flag ---- */

INLINE ivec bits_of_power_of_two(int exponent) {
    return i_splat((lane_integer)(EXPONENT_BIAS + exponent) << FRACTION_BITS);
}

INLINE ivec largest_parts(bundle x) {
    ivec re = (ivec)v_abs(x.part[RE]);
    return IS_COMPLEX ? i_max(re, (ivec)v_abs(x.part[IM])) : re;
}

INLINE ivec largest_among(const bundle *x, int64_t count) {
    ivec largest = {0};
    for (int64_t i = 0; i < count; i++) largest = i_max(largest, largest_parts(x[i]));
    return largest;
}

/* The lanes, as bits, that lie from `least` up to `beyond`. */
INLINE uint32_t lanes_between(ivec bits, ivec least, ivec beyond) {
    return i_at_least_bits(bits, least) & ~i_at_least_bits(bits, beyond);
}

/* The lanes in which a number with this largest part is_safe_divisor. */
INLINE uint32_t safe_lanes(ivec largest) {
    return lanes_between(largest, bits_of_power_of_two(-SAFE_EXPONENT),
                         bits_of_power_of_two(SAFE_EXPONENT));
}

INLINE bool are_safe(ivec largest) { return safe_lanes(largest) == EVERY_LANE; }
