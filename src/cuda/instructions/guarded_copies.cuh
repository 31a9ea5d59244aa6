/* An asynchronous copy with a condition, for loops that must not branch. Given an `if`, nvcc moves
 * the arithmetic of each address under it, and so repeats what neighbouring copies could share. */
#pragma once

#include "cuda/instructions/copies.cuh"

/* As copy_async, but it goes through the L1 cache whatever its size. */
DEVICE void copy_async_if(bool wanted, int bytes, void *to, const void *from) {
#define COPY_ASYNC_IF(size)                                                                        \
    if (bytes == (size))                                                                           \
    asm volatile("{ .reg .pred wanted; setp.ne.b32 wanted, %2, 0; "                                \
                 "@wanted cp.async.ca.shared.global.L2::128B [%0], [%1], " #size "; }" ::"r"(      \
                     shared_address(to)),                                                          \
                 "l"(from), "r"((int)wanted)                                                       \
                 : "memory")
    COPY_ASYNC_IF(4);
    COPY_ASYNC_IF(8);
    COPY_ASYNC_IF(16);
}
