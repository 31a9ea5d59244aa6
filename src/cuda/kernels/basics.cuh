/* What the kernels of every module are written with. Their words are explained in cuda/blocks.h.
 *
 * The kernels keep to what C and CUDA C++ share, so that the tests can also compile them for the
 * host. In place of templates they have inlined functions, whose leading arguments are constants.
 * Three habits follow from the GPU:
 *
 * - An array stays in registers only if every index is a constant, so loops over one are UNROLLED.
 * - A thread waits for a load only when it uses the value. So one loop issues several loads, which
 *   are then in flight together, and a second loop uses them.
 * - Every thread of a block must reach each barrier. One without work goes along idly. */
#pragma once

#include "cuda/blocks.h"
#include "cuda/instructions/launches.cuh"

/* Opens a kernel of THREADS threads, as SHAPED_KERNEL does. */
#define KERNEL(name, arguments, blocks_per_multiprocessor)                                         \
    SHAPED_KERNEL(name, arguments, THREADS, blocks_per_multiprocessor)

/* The headers of core/ that the kernels share with the CPU declare their functions with this. */
#undef INLINE
#define INLINE DEVICE

/* NOLINTNEXTLINE(bugprone-macro-parentheses): i is being declared */
#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#define ROLLED _Pragma("unroll 1") for

/* Runs its statement for each `item` of this block. The grid may be smaller than the work. */
#define EACH_ITEM(p) for (int64_t item = blockIdx.x; item < (p).items; item += gridDim.x)

/* The mask of a shuffle in which the whole warp takes part. */
#define ALL_LANES 0xffffffff

DEVICE int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
DEVICE int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }

/* These two return x, but hide from nvcc where it came from. What follows from the result is then
 * worked out where it is written, and not ahead of a loop that has no registers to keep it in. */

DEVICE unsigned opaque_32(unsigned x) {
#ifdef __CUDACC__
    asm volatile("" : "+r"(x));
#endif
    return x;
}

DEVICE int64_t opaque_64(int64_t x) {
#ifdef __CUDACC__
    asm volatile("" : "+l"(x));
#endif
    return x;
}
