/* Any processor, with the bits of the vector instruction sets: C's fma() in each lane. */
#pragma once

#define VEC_REGISTERS 16
#include "simd/one_quad.h"

#include <math.h>

#define FUSED(lane) BY_PRECISION(fmaf, fma)(a[lane], b[lane], c[lane])

/* Where fma() is a library call, inlining would only bloat the kernels. */
#ifndef FP_FAST_FMA
__attribute__((noinline))
#endif
static vec
fused_lanes(vec a, vec b, vec c) {
    return (vec){EACH_LANE(FUSED)};
}

INLINE vec v_fma(vec a, vec b, vec c) { return fused_lanes(a, b, c); }
