/* What the kernels share with the CPU: the kinds of level 1, rotations and safe division. */
#pragma once

#include "cuda/kernels/numbers.cuh"

#ifdef __CUDACC__
namespace core { /* whose min and max are not CUDA's */
#include "core/vector.h"
}
using namespace core;
/* A GPU has no flags for a comparison to raise. */
#define isless(a, b) ((a) < (b))
#define isgreater(a, b) ((a) > (b))
#else
#include "core/vector.h"
#endif

#undef INLINE
#define INLINE DEVICE
#include "core/quotient.h"
#include "core/rotations.h"

#if IS_COMPLEX
DEVICE real_pair pair_of(number x) { return (real_pair){x.re, x.im}; }
DEVICE number number_of(real_pair x) { return make(x.re, x.im); }
#else
DEVICE real_pair pair_of(number x) { return (real_pair){x, 0}; }
DEVICE number number_of(real_pair x) { return x.re; }
#endif

/* Unlike a multiply_add to 0, these keep the sign of a zero. */
DEVICE number real_multiple(real a, number x) {
    return number_of((real_pair){a * pair_of(x).re, a * pair_of(x).im});
}

DEVICE number product_of(number a, number x) {
#if IS_COMPLEX
    return make(FMA(-a.im, x.im, a.re * x.re), FMA(a.im, x.re, a.re * x.im));
#else
    return a * x;
#endif
}
