/* AVX2's own operations of simd/permutes.h. It can move only 32-bit words across quads. */
#pragma once

/* Double s is made of the words 2 s and 2 s + 1. */
#define permutation_from permutation_from
INLINE permutation permutation_from(ivec sources) {
    return BY_PRECISION(sources, (2 * sources) | (2 * sources + 1) << 32);
}

#define v_permute v_permute
INLINE vec v_permute(vec v, permutation by) {
    return (vec)_mm256_permutevar8x32_ps((__m256)v, (x86_word)by);
}
