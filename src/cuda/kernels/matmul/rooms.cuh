/* Finding a room in shared memory, and moving numbers to and from it with little arithmetic on
 * their addresses. */
#pragma once

#include "cuda/instructions/addresses.cuh"
#include "cuda/kernels/operands.cuh"

DEVICE number *kept_in_register(const number *in_shared) {
    return (number *)kept_shared(in_shared);
}

/* The block's dynamic shared memory, from number `first` on. Unless nvcc is made to keep this, it
 * works it out again before many of the accesses, starting from a slow special register. */
DEVICE number *shared_room(int first) {
    return kept_in_register((number *)dynamic_shared_memory() + first);
}

/* So many bytes on in global memory. A walk by these steps takes two additions for each. nvcc would
 * otherwise multiply, and keep the step's multiples in registers. */
DEVICE number *bytes_on(const number *at, int64_t bytes) {
    return (number *)kept_global((const char *)at + bytes);
}

/* `count` is a constant. If it makes whole packs, the run must be aligned as a pack is. */
DEVICE void load_run(int count, number *to, const number *from) {
    if (count % PACK != 0) {
        UNROLLED (e, count) to[e] = from[e];
        return;
    }
    UNROLLED (k, count / PACK) {
        pack loaded = ((const pack *)from)[k];
        UNROLLED (e, PACK) to[k * PACK + e] = loaded.e[e];
    }
}

/* Likewise. */
DEVICE void store_run(int count, number *to, const number *from) {
    if (count % PACK != 0) {
        UNROLLED (e, count) to[e] = from[e];
        return;
    }
    UNROLLED (k, count / PACK) {
        pack stored;
        UNROLLED (e, PACK) stored.e[e] = from[k * PACK + e];
        ((pack *)to)[k] = stored;
    }
}
