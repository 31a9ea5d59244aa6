/* The pivots of an LU, and the room for the fill-in that they make. */
#pragma once

#include "kernel/band/terms.h"
#include "simd/permutes.h"

/* ---- The search ---- */

INLINE real pivot_size(scalar x) {
    return BY_DOMAIN(LIBM(fabs)(x), LIBM(fabs)(__real__ x) + LIBM(fabs)(__imag__ x));
}

/* The first of the largest of column[0] to column[below]. As in LAPACK, a NaN neither wins nor
 * loses its place. The faster searches compare bits, where it would win, and come here if they meet
 * one. */
INLINE int64_t find_pivot_singly(const scalar *column, int64_t below) {
    int64_t place = 0;
    for (int64_t i = 1; i <= below; i++)
        if (isgreater(pivot_size(column[i]), pivot_size(column[place]))) place = i;
    return place;
}

/* The bits of pivot_size, in each lane of a scalar. */
INLINE ivec sizes_of(vec v) {
    vec parts = v_abs(v);
    return (ivec)(IS_COMPLEX ? parts + v_swap_parts(parts) : parts);
}

/* While the diagonal wins, the processor foresees that, and does not wait for the search. */
INLINE bool is_at_least_all(scalar diagonal, ivec sizes) {
    return i_at_least_bits((ivec)v_splat(pivot_size(diagonal)), sizes) == EVERY_LANE;
}

#define LANE_NUMBER(lane) (lane)

INLINE ivec largest_in_every_lane(ivec sizes) {
    UNROLLED (round, VEC_LOG2) {
        ivec partners = (ivec){EACH_LANE(LANE_NUMBER)} ^ (PARTS << round);
        sizes = i_max(sizes, (ivec)v_permute((vec)sizes, permutation_from(partners)));
    }
    return sizes;
}

/* ---- The multipliers ---- */

INLINE void note_zero_pivot(band_elimination *lu, int64_t j) {
    if (!lu->failed) lu->failed = j + 1;
}

/* Turns the elements below the pivot column[0] of step j into multipliers, whatever the pivot. */
NOT_INLINE void scale_singly(band_elimination *lu, int64_t j, scalar *column, int64_t below) {
    if (column[0] == 0) {
        note_zero_pivot(lu, j);
        return;
    }
    divisor pivot = divisor_of(column[0]);
    for (int64_t i = 1; i <= below; i++) column[i] = divided(column[i], &pivot);
}

/* Notes that step j of a panel found its pivot `place` rows below the diagonal. */
INLINE void record_pivot(band_elimination *lu, int64_t j, int64_t place) {
    set_index(lu->pivots, j, j + place + 1);
    lu->longest_exchange = max(lu->longest_exchange, place);
    int64_t reached = min(j + place + lu->a.above + 1, lu->a.columns);
    lu->columns_reached = max(lu->columns_reached, reached);
}

void PER_ISA(clear_fill)(const band *given, range columns);

/* Steps that all have the same number of multipliers, which is too many for scalars. */
void PER_ISA(eliminate_in_vectors)(band_elimination *lu, range steps, scalar *x);
