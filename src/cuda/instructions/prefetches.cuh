/* Fetching ahead into the L2 cache. */
#pragma once

#include "cuda/instructions/launches.cuh"

/* Asks for a stretch of global memory, and does not wait for it. Its address and length are
 * multiples of 16 bytes. Before Hopper this does nothing. */
DEVICE void prefetch_stretch(const void *from, int bytes) {
#if FOR_HOPPER
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(from), "r"(bytes));
#endif
}

/* Fetches at least the 32 bytes around an address, which must be inside an operand. */
DEVICE void prefetch_sector(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}
