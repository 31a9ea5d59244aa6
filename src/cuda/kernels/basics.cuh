/* What the kernels of every module are written with. They keep to what C and CUDA C++ share, so
 * that the tests can also compile them for the host. */
#pragma once

#include "cuda/blocks.h"

#ifndef KERNEL
#define KERNEL(name, arguments, blocks_per_multiprocessor)                                         \
    extern "C" __global__ void __launch_bounds__(THREADS, blocks_per_multiprocessor)               \
        name(const arguments p)
#endif

/* Constant arguments shape these functions' code. */
#define DEVICE static __device__ __forceinline__
/* The headers of core/ that the kernels share with the CPU declare their functions with this. */
#undef INLINE
#define INLINE DEVICE
/* NOLINTNEXTLINE(bugprone-macro-parentheses): i is being declared */
#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#define ROLLED _Pragma("unroll 1") for

/* The grid may be smaller than the work. */
#define EACH_ITEM(p) for (int64_t item = blockIdx.x; item < (p).items; item += gridDim.x)

DEVICE int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
DEVICE int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }
