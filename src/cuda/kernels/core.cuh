/* What the kernels share with the CPU: the setup of rotations, and safe division. */
#pragma once

#include "cuda/kernels/numbers.cuh"

/* CUDA lacks C's quiet comparisons. A GPU has no flags for a comparison to raise. */
#ifdef __CUDACC__
#define isless(a, b) ((a) < (b))
#define isgreater(a, b) ((a) > (b))
#endif

#include "core/quotient.h"
#include "core/rotations.h"

DEVICE real_pair pair_of(number x) { return (real_pair){re_of(x), im_of(x)}; }
DEVICE number number_of(real_pair x) { return make_number(x.re, x.im); }

/* x / d, even where the reciprocal of d would overflow or lose digits. */
DEVICE number quotient(number x, number d) {
    return number_of(pair_quotient(pair_of(x), pair_of(d)));
}
