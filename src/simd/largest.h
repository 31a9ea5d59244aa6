/* The last step of a search for the largest magnitude. */
#pragma once

#include "simd/reductions.h"

#define HALF_AWAY(l) ((l) ^ LANES / 2)

/* Every lane gets the largest of them. */
INLINE ivec i_largest(ivec v) {
    v = i_max(v, (ivec)SHUFFLE((vec)v, (vec)v, HALF_AWAY));
    UNROLLED (round, __builtin_ctz(LANES / 2))
        v = i_max(v, (ivec)v_trade_lanes((vec)v, 1 << round));
    return v;
}
