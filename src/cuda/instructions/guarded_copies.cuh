/* An asynchronous copy with a condition, for loops that must not branch. Given an `if`, nvcc moves
 * the arithmetic of each address under it, and so repeats what neighbouring copies could share. */
#pragma once

#include "cuda/instructions/copies.cuh"

#define COPY_ASYNC_IF(bytes)                                                                       \
    asm volatile("{ .reg .pred wanted; setp.ne.b32 wanted, %2, 0;"                                 \
                 "  @wanted cp.async.ca.shared.global.L2::128B [%0], [%1], " #bytes "; }"          \
                 :                                                                                 \
                 : "r"(shared_address(to)), "l"(from), "r"((int)wanted)                            \
                 : "memory")

/* As copy_async, but it goes through the L1 cache whatever its size. */
DEVICE void copy_async_if(bool wanted, int bytes, void *to, const void *from) {
    if (bytes == 16) COPY_ASYNC_IF(16);
    if (bytes == 8) COPY_ASYNC_IF(8);
    if (bytes == 4) COPY_ASYNC_IF(4);
}
