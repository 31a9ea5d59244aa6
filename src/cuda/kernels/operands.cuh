/* Finding a typed kernel's operands in the device's memory, and loading them by packs. */
#pragma once

#include "cuda/instructions/addresses.cuh"
#include "cuda/kernels/numbers.cuh"

DEVICE number value_of(multiplier m) {
    if (!m.on_device) return m.value;
    if (IS_COMPLEX && m.is_real) return from_real(*(const real *)m.on_device);
    return *(const number *)m.on_device;
}

/* Element (0, 0). */
DEVICE number *first_of(matrix a) { return (number *)a.base; }

DEVICE const number *member_at(const location *l, int64_t member) {
    const number *first = (l->list ? l->list[member] : l->base + member * l->stride) + l->offset;
    /* nvcc cannot know that a pointer from a list is to global memory, and would use generic loads.
     */
    return (const number *)kept_global(first);
}

typedef struct __attribute__((aligned(ACCESS_BYTES), may_alias)) {
    number e[PACK];
} pack;

/* Whether a pack may start at `base`, and at every multiple of `step` from there. */
DEVICE bool packs_are_aligned(const number *base, int64_t step) {
    return (uintptr_t)base % sizeof(pack) == 0 && step % PACK == 0;
}

/* Loads `count` elements of a vector of n, in runs of PACK that start `gap` apart from element
 * `first` on. Zeros stand in for what lies past the end. A thread gets the same elements whether or
 * not they can be loaded as packs, so the order of a sum does not depend on the address. */
DEVICE void load_vector(int count, int gap, const number *v, int64_t inc, int64_t first, int64_t n,
                        number *to) {
    int packs = count / PACK;
    if (inc == 1 && first + (packs - 1) * gap + PACK <= n && packs_are_aligned(v, first)) {
        UNROLLED (k, packs) {
            pack loaded = *(const pack *)(v + first + k * gap);
            UNROLLED (e, PACK) to[k * PACK + e] = loaded.e[e];
        }
    } else {
        UNROLLED (k, count) {
            int64_t i = first + k / PACK * gap + k % PACK;
            to[k] = i < n ? v[i * inc] : zero();
        }
    }
}
