/* Small steps that several of this family's kernels take. */
#pragma once

#include "kernel/matmul/registers.h"
#include "kernel/qr/kernels.h"
#include "simd/reductions.h"

/* For factor_all: the signs that make the multiplier x, or conj(x). */
INLINE factor signs_of_multiplier(bool conjugated) { return signs_of_product(false, conjugated); }

INLINE factor times(const scalar *x) { return factor_all(x, signs_of_multiplier(false)); }

/* The lanes of the scalars from `first` on, which is at most a line away. */
INLINE mask scalars_from(int64_t first) { return v_lanes_from(first * PARTS); }

/* x for scalar number i, which may lie outside the vector, and +0 in every other lane. */
INLINE vec v_single(real x, int64_t i) {
#define OWN_NUMBER(lane) (lane)
    return (vec)(((ivec){EACH_LANE(OWN_NUMBER)} == (lane_integer)(i * PARTS)) & (ivec)v_splat(x));
}

/* The real parts of v, or its imaginary parts, in all the lanes of their scalars. */
INLINE vec part_of_each(vec v, int part) {
    if (!IS_COMPLEX) return v;
    return part == 0 ? v_real_parts(v) : v_imaginary_parts(v);
}

/* Folds `count` lines of running sums, at most NARROW. Some spare results may be written too, up to
 * the next power of two. */
INLINE void fold_lines(int count, vec (*lines)[LINE_VECS], scalar *results) {
    int padded = count <= 2 ? count : count <= 4 ? 4 : 8;
    int together = (int)min(padded, VEC);
    vec folded[8];
    UNROLLED (k, padded) folded[k] = k < count ? fold_line(lines[k]) : v_zero();
    UNROLLED (k, padded)
        if (k < count && k % together == 0)
            v_store_piece(results + k, v_fold(folded + k, together), together);
}

/* The larger of `largest` and |v| in each lane, by their bits. */
INLINE ivec with_magnitudes(ivec largest, vec v) { return i_max(largest, (ivec)v_abs(v)); }

INLINE real largest_lane(ivec magnitudes) { return ((vec)i_largest(magnitudes))[0]; }
