/* The defaults of simd/permutes.h, for any width. */
#pragma once

#ifndef permutation_from
INLINE permutation permutation_from(ivec sources) { return sources; }
#endif

#ifndef v_permute
#define PERMUTED_LANE(lane) v[by[lane]]
INLINE vec v_permute(vec v, permutation by) { return (vec){EACH_LANE(PERMUTED_LANE)}; }
#endif
