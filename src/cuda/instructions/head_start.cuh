/* Kernels that do some of their work while the kernel before them is still running. */
#pragma once

#include "cuda/instructions/launches.cuh"

/* Opens a kernel as SHAPED_KERNEL does, but does not wait. A thread must call
 * end_head_start(), before it does anything to global memory but prefetch it. All stores go through
 * the L2 cache, so what has been prefetched to that is never stale. */
#define KERNEL_WITH_HEAD_START(name, arguments, threads, blocks_per_multiprocessor)                \
    extern "C" __global__ void __launch_bounds__(threads, blocks_per_multiprocessor)               \
        name(const __grid_constant__ arguments p)

DEVICE void end_head_start(void) { await_earlier_kernels(); }
