/* Asynchronous copies, as in copies.cuh, that tell the L2 cache how long to keep their bytes. */
#pragma once

#include "cuda/instructions/copies.cuh"

#include <stdint.h>

typedef uint64_t cache_policy;

/* The cache gives up bytes that are `streamed` before any others. So a large matrix can pass
 * through without driving out what the next kernel will read. */
DEVICE cache_policy policy_for(bool streamed) {
    cache_policy usual = 0;
    cache_policy brief = 0;
    asm("createpolicy.fractional.L2::evict_normal.b64 %0, 1.0;" : "=l"(usual));
    asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(brief));
    return streamed ? brief : usual;
}

/* Like copy_async_padded. */
DEVICE void copy_async_by_policy(int bytes, void *to, const void *from, int held,
                                 cache_policy policy) {
#define COPY_BY_POLICY(level, size)                                                                \
    asm volatile("cp.async." level ".shared.global.L2::cache_hint [%0], [%1], " #size ", %2, %3;"  \
                 :                                                                                 \
                 : "r"(shared_address(to)), "l"(from), "r"(held), "l"(policy)                      \
                 : "memory")
    if (bytes == 16) COPY_BY_POLICY("cg", 16);
    if (bytes == 8) COPY_BY_POLICY("ca", 8);
    if (bytes == 4) COPY_BY_POLICY("ca", 4);
}
