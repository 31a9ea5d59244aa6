/* What the kernels share with the CPU: rotations and safe division. */
#pragma once

#include "cuda/kernels/numbers.cuh"

#ifdef __CUDACC__ /* a GPU has no flags for a comparison to raise */
#define isless(a, b) ((a) < (b))
#define isgreater(a, b) ((a) > (b))
#endif

#include "core/quotient.h"
#include "core/rotations.h"

DEVICE real_pair pair_of(number x) { return (real_pair){re_of(x), im_of(x)}; }
DEVICE number number_of(real_pair x) { return make(x.re, x.im); }

/* A triangle's diagonal may have a reciprocal that overflows or loses digits. */
DEVICE number quotient(number x, number d) {
    return number_of(pair_quotient(pair_of(x), pair_of(d)));
}
