/* Asking the L2 cache for memory ahead of its use. */
#pragma once

#include "cuda/instructions/launches.cuh"

/* Fetches at least the 32 bytes around an address, which must be inside an operand. */
DEVICE void prefetch_sector(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}
