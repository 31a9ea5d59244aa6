/* The vocabulary for moving lanes by indices that are known only at run time, as pivoting must.
 * simd.h says how a vocabulary works. */
#pragma once

#include "simd/simd.h"

/* Where each lane comes from, in the form that the instruction set takes. */
typedef ivec permutation;

/* Lane l is to come from lane sources[l], which is below LANES. */
INLINE permutation permutation_from(ivec sources);

INLINE vec v_permute(vec v, permutation by);

#ifdef OWN_PERMUTES
#include OWN_PERMUTES
#endif
#include "simd/portable/permutes.h"
