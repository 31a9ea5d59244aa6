/* Choosing a pivot, and dividing by it. */
#pragma once

#include "kernel/lu/kernels.h"
#include "kernel/scalars.h"
#include "simd/permutes.h"

/* ---- The search ---- */

INLINE real size_of(scalar x) {
    real size = LIBM(fabs)(__real__ x);
    return IS_COMPLEX ? size + LIBM(fabs)(__imag__ x) : size;
}

/* The bits of the sizes, in both lanes of a complex scalar. As integers they keep their order, and
 * every NaN lies above infinity. */
INLINE ivec keys_of(vec x) {
    vec parts = v_abs(x);
    return (ivec)(IS_COMPLEX ? v_abs(parts + v_swap_parts(parts)) : parts);
}

/* Gives each lane the highest key in its aligned group of `group` scalars, a power of two. */
INLINE ivec highest_in_group(ivec keys, int group) {
    UNROLLED (round, VEC_LOG2) {
        if (group <= 1 << round) break;
        keys = i_max(keys, (ivec)v_pick((vec)keys, (vec)keys, scalar_numbers() ^ (1 << round)));
    }
    return keys;
}

/* The pivot's row, by the definition: the first NaN, or else the first of the largest. */
INLINE int64_t search_singly(const scalar *column, range rows) {
    int64_t best = rows.begin;
    for (int64_t i = rows.begin; i < rows.end; i++) {
        if (isnan(size_of(column[i]))) return i;
        if (size_of(column[i]) > size_of(column[best])) best = i;
    }
    return best;
}

/* ---- The multipliers ---- */

INLINE scalar multiplier_of(scalar x, scalar pivot, scalar reciprocal) {
    return x == pivot ? 1 : product(reciprocal, x);
}

#define ONE_IN_LANE(lane) (PART_OF_LANE(lane) ? 0 : 1)
INLINE vec all_ones(void) { return (vec){EACH_LANE(ONE_IN_LANE)}; }

/* The same for a vector, where `pivot` is in every scalar. */
INLINE vec multipliers_of(vec x, vec pivot, factor reciprocal) {
    ivec is_pivot = x == pivot;
    if (IS_COMPLEX) is_pivot &= (ivec)v_swap_parts((vec)is_pivot);
    return (vec)((is_pivot & (ivec)all_ones()) | (~is_pivot & (ivec)multiply(x, reciprocal)));
}

/* For a pivot that has no safe reciprocal. One of 0 has only zeros below it, which stay. */
INLINE void divide_singly(scalar *column, range rows, scalar pivot) {
    for (int64_t i = rows.begin; i < rows.end && pivot != 0; i++)
        column[i] = quotient(column[i], pivot);
}

/* A solve has a way of its own with a complex pivot whose reciprocal is real. */
INLINE bool suits_solve(scalar reciprocal) { return !IS_COMPLEX || !is_real_number(&reciprocal); }
