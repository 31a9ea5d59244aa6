/* AVX-512's own operations of simd/permutes.h. */
#pragma once

#define v_permute v_permute
INLINE vec v_permute(vec v, permutation by) { return INTRINSIC(permutexvar)((x86_word)by, v); }
