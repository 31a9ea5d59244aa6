/* Hopper's copy engine (TMA), the mbarriers that count its bytes, and pairs of blocks (clusters).
 *
 * A tensor map describes an array of bytes in four dimensions, and the shape of a box in it. One
 * thread asks for a box, and the engine lays it out in shared memory, swizzled, with zeros for
 * whatever is outside the array.
 *
 * An mbarrier goes through phases. One ends when so many threads have arrived, and all the bytes
 * that they have announced have come. Whoever has awaited that phase may read those bytes.
 *
 * The two blocks of a pair run at the same time, and each can reach the other's shared memory
 * until that one ends. */
#pragma once

#include "cuda/instructions/launches.cuh"

#include <stdint.h>

#if FOR_HOPPER

/* Opens a kernel whose blocks 2 i and 2 i + 1 are a pair, with one block on a multiprocessor. It
 * must call await_earlier_kernels itself, before it touches global memory. */
#define PAIRED_KERNEL(name, arguments, threads)                                                    \
    extern "C" __global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(threads, 1)             \
        name(const __grid_constant__ arguments p)

/* True in one lane of the warp, always the same. All must call. nvcc then knows that the lane is
 * alone, and spares the copy engine's instructions a loop over the lanes. */
DEVICE bool is_elected(void) {
    unsigned elected;
    asm volatile("{ .reg .pred chosen;\n"
                 "elect.sync _|chosen, 0xffffffff;\n"
                 "selp.u32 %0, 1, 0, chosen; }"
                 : "=r"(elected));
    return elected;
}

/* A barrier for all threads of both blocks. After it, both may use the mbarriers made before. */
DEVICE void sync_pair(void) {
    asm volatile("fence.mbarrier_init.release.cluster;\n"
                 "barrier.cluster.arrive.relaxed;\n"
                 "barrier.cluster.wait;" ::
                     : "memory");
}

DEVICE void make_mbarrier(uint64_t *barrier, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(barrier)),
                 "r"(arrivals)
                 : "memory");
}

/* Arrives, and announces so many bytes. */
DEVICE void arrive_expecting(uint64_t *barrier, int bytes) {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(barrier)),
        "r"(bytes)
        : "memory");
}

/* Arrives at the mbarrier that has this address in block 0 or 1 of the pair. */
DEVICE void arrive_in_block(uint64_t *barrier, int block) {
    asm volatile("{ .reg .b32 there;\n"
                 "mapa.shared::cluster.u32 there, %0, %1;\n"
                 "mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(shared_address(barrier)),
                 "r"(block)
                 : "memory");
}

/* Waits until the present phase's number no longer has this parity. The first phase is number 0. */
DEVICE void await_phase(uint64_t *barrier, int parity) {
    unsigned has_ended = 0;
    do {
        asm volatile("{ .reg .pred ended;\n"
                     "mbarrier.try_wait.parity.shared::cta.b64 ended, [%1], %2;\n"
                     "selp.u32 %0, 1, 0, ended; }"
                     : "=r"(has_ended)
                     : "r"(shared_address(barrier)), "r"(parity)
                     : "memory");
    } while (!has_ended);
}

/* The map must be part of the kernel's parameter. */
DEVICE void prefetch_map(const void *map) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(map) : "memory");
}

/* Copies the box that starts at `corner`, and counts its bytes at the mbarrier. With `to_both` it
 * does so at the same two addresses in both blocks, and reads the box only once. */
DEVICE void copy_box(void *to, const void *map, const int corner[4], uint64_t *barrier,
                     bool to_both) {
#define COPY_BOX(form, mask)                                                                       \
    asm volatile(                                                                                  \
        "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes" form         \
        " [%0], [%1, {%2, %3, %4, %5}], [%6]" mask ";" ::"r"(shared_address(to)),                  \
        "l"(map), "r"(corner[0]), "r"(corner[1]), "r"(corner[2]), "r"(corner[3]),                  \
        "r"(shared_address(barrier)), "h"((uint16_t)3)                                             \
        : "memory")
    if (to_both)
        COPY_BOX(".multicast::cluster", ", %7");
    else
        COPY_BOX("", "");
}

/* A thread that has written to shared memory calls this before a barrier, after which another may
 * have the engine read that. */
DEVICE void publish_to_engine(void) { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

/* Copies a box the other way, as far as it is inside the array. */
DEVICE void store_box(const void *map, const int corner[4], const void *from) {
    asm volatile(
        "cp.async.bulk.tensor.4d.global.shared::cta.bulk_group [%0, {%1, %2, %3, %4}], [%5];\n"
        "cp.async.bulk.commit_group;" ::"l"(map),
        "r"(corner[0]), "r"(corner[1]), "r"(corner[2]), "r"(corner[3]), "r"(shared_address(from))
        : "memory");
}

/* Waits until all of this thread's stores but the latest `pending`, a constant of 0 or 1, have read
 * their shared memory. They are sure to have landed only when the kernel has ended. */
DEVICE void await_stores(int pending) {
    if (pending == 0) asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
    if (pending == 1) asm volatile("cp.async.bulk.wait_group.read 1;" ::: "memory");
}

#else
#define PAIRED_KERNEL(name, arguments, threads)                                                    \
    extern "C" __global__ void name(const __grid_constant__ arguments p)
#endif
