/* Moving numbers between global memory, shared memory and registers, with little arithmetic on
 * their addresses. */
#pragma once

#include "cuda/kernels/operands.cuh"

/* Returns an address in shared memory. Unless nvcc is made to keep it, it works it out again before
 * many of the accesses, starting from a slow special register. */
DEVICE number *kept_in_register(number *in_shared) {
#ifdef __CUDACC__
    in_shared = (number *)__cvta_shared_to_generic(opaque_32(shared_address(in_shared)));
#endif
    return in_shared;
}

/* The block's dynamic shared memory, from number `first` on. */
DEVICE number *shared_room(int first) {
    return kept_in_register((number *)dynamic_shared_memory() + first);
}

/* So many bytes on in global memory. A walk by these steps takes two additions for each. nvcc would
 * otherwise multiply, and keep the step's multiples in registers. */
DEVICE number *bytes_on(const number *at, int64_t bytes) {
#ifdef __CUDACC__
    return (number *)__cvta_global_to_generic(opaque_64(__cvta_generic_to_global(at) + bytes));
#else
    return (number *)((const char *)at + bytes);
#endif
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
