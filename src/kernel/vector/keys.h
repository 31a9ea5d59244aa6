/* The keys that a search compares. They are the bits of sizes, taken as integers, so comparing them
 * raises no flag. Numbers without a sign keep their order that way, and NaNs lie above infinity:
 *
 *     size                0  ...  Inf    NaNs
 *     key by size         0  ...  I      above I        I is the bits of infinity.
 *     key by smallness    I  ...  0      above I
 */
#pragma once

#include "kernel/vector/kernels.h"
#include "simd/reductions.h"

#include <math.h>

INLINE bool seeks_largest(key_kind kind) { return kind == BY_SIZE || kind == BY_TINY_SIZE; }
INLINE bool is_for_tiny(key_kind kind) { return kind == BY_TINY_SIZE || kind == BY_TINY_SMALLNESS; }

INLINE ivec bits_of_infinity(void) { return (ivec)v_splat(INFINITY); }

/* ---- A register at a time ---- */

/* What each part adds to the size of a complex scalar. Halving keeps the sum from overflowing.
 * Among tiny numbers, a cap at 1 does so instead, and is exact for all that can win. */
INLINE vec part_sizes(key_kind kind, vec x) {
    return is_for_tiny(kind) ? v_abs_up_to(x, 1) : v_abs(x) * (real)0.5;
}

INLINE ivec keys_of_sizes(key_kind kind, vec sizes) {
    if (seeks_largest(kind)) return (ivec)sizes;
    /* For a NaN the difference is negative, and without its sign bit it is above every other. */
    return (bits_of_infinity() - (ivec)sizes) & ALL_BUT_SIGN;
}

/* Both lanes of a complex scalar get its key. The keys of different NaNs still differ. */
INLINE ivec keys_of(key_kind kind, vec x) {
    if (!IS_COMPLEX) return keys_of_sizes(kind, v_abs(x));
    vec parts = part_sizes(kind, x);
    return keys_of_sizes(kind, parts + v_swap_parts(parts));
}

/* Gives all NaNs the same key, so that the first of them wins. */
INLINE ivec with_equal_nans(ivec keys) { return i_min(keys, bits_of_infinity() + 1); }

/* Shuffles that take one part of every complex scalar in two registers, and stay within quads. A
 * quad of the result has those from that quad of the first register, and then of the second. */
#define PART_FROM_TWO(l, part)                                                                     \
    (QUAD_START(l) + (l)*2 % QUAD_LANES + (part) + (l)*2 / QUAD_LANES % 2 * LANES)
#define REAL_FROM_TWO(l) PART_FROM_TWO(l, 0)
#define IMAGINARY_FROM_TWO(l) PART_FROM_TWO(l, 1)

/* One register that holds the highest key of two registers, in some lane. Complex scalars need only
 * one lane each, so all their keys fit. */
INLINE ivec keys_of_two(key_kind kind, vec x, vec y) {
    if (!IS_COMPLEX) return i_max(keys_of(kind, x), keys_of(kind, y));
    vec a = part_sizes(kind, x);
    vec b = part_sizes(kind, y);
    return keys_of_sizes(kind, SHUFFLE(a, b, REAL_FROM_TWO) + SHUFFLE(a, b, IMAGINARY_FROM_TWO));
}

/* ---- The same keys, for one scalar ---- */

INLINE real part_size(key_kind kind, real part) {
    real size = (real)fabs(part);
    if (!is_for_tiny(kind)) return size * (real)0.5;
    return size < 1 ? size : 1;
}

INLINE lane_integer key_of(key_kind kind, const scalar *x) {
    lane_integer bits = 0;
    if (IS_COMPLEX) {
        real size = part_size(kind, __real__ x[0]) + part_size(kind, __imag__ x[0]);
        memcpy(&bits, &size, sizeof bits);
    } else {
        memcpy(&bits, x, sizeof bits);
    }
    bits &= ALL_BUT_SIGN;
    return seeks_largest(kind) ? bits : (bits_of_infinity()[0] - bits) & ALL_BUT_SIGN;
}
