/* Asynchronous copies from global to shared memory (cp.async), which pass the registers by.
 *
 * A thread starts any number of copies, commits them as a group, and later awaits the group. Only
 * then may it read what it has copied, and other threads only after a barrier as well. Until then
 * the destination holds neither its old bytes nor its new ones.
 *
 * `bytes` is a constant: 4, 8 or 16. Both addresses are multiples of it. A copy of 16 bytes passes
 * the L1 cache by. */
#pragma once

#include "cuda/instructions/launches.cuh"

#define COPY_ASYNC(level, bytes, rest, ...)                                                        \
    asm volatile("cp.async." level ".shared.global.L2::128B [%0], [%1], " #bytes rest              \
                 ";" ::__VA_ARGS__                                                                 \
                 : "memory")

DEVICE void copy_async(int bytes, void *to, const void *from) {
    if (bytes == 16) COPY_ASYNC("cg", 16, "", "r"(shared_address(to)), "l"(from));
    if (bytes == 8) COPY_ASYNC("ca", 8, "", "r"(shared_address(to)), "l"(from));
    if (bytes == 4) COPY_ASYNC("ca", 4, "", "r"(shared_address(to)), "l"(from));
}

/* Reads only the first `held` of the bytes, which may be none. Zeros stand in for the others. */
DEVICE void copy_async_padded(int bytes, void *to, const void *from, int held) {
    if (bytes == 16) COPY_ASYNC("cg", 16, ", %2", "r"(shared_address(to)), "l"(from), "r"(held));
    if (bytes == 8) COPY_ASYNC("ca", 8, ", %2", "r"(shared_address(to)), "l"(from), "r"(held));
    if (bytes == 4) COPY_ASYNC("ca", 4, ", %2", "r"(shared_address(to)), "l"(from), "r"(held));
}

#define COPY_ASYNC_IF(bytes)                                                                       \
    asm volatile("{ .reg .pred wanted; setp.ne.b32 wanted, %2, 0;"                                 \
                 "  @wanted cp.async.ca.shared.global.L2::128B [%0], [%1], " #bytes "; }"          \
                 :                                                                                 \
                 : "r"(shared_address(to)), "l"(from), "r"((int)wanted)                            \
                 : "memory")

/* A copy with a condition, for loops that must not branch. Given an `if`, nvcc moves the arithmetic
 * of each address under it, and so repeats what neighbouring copies could share. This goes through
 * the L1 cache whatever its size. */
DEVICE void copy_async_if(bool wanted, int bytes, void *to, const void *from) {
    if (bytes == 16) COPY_ASYNC_IF(16);
    if (bytes == 8) COPY_ASYNC_IF(8);
    if (bytes == 4) COPY_ASYNC_IF(4);
}

/* Makes a group of this thread's copies since the last one. It may be empty. */
DEVICE void commit_copies(void) { asm volatile("cp.async.commit_group;" ::: "memory"); }

/* Waits for all of this thread's groups but the latest `pending`, a constant of at most 7. */
DEVICE void await_copies(int pending) {
#define AWAIT_COPIES(count)                                                                        \
    if (pending == (count)) asm volatile("cp.async.wait_group " #count ";" ::: "memory")
    AWAIT_COPIES(0);
    AWAIT_COPIES(1);
    AWAIT_COPIES(2);
    AWAIT_COPIES(3);
    AWAIT_COPIES(4);
    AWAIT_COPIES(5);
    AWAIT_COPIES(6);
    AWAIT_COPIES(7);
}
