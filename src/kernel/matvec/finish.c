/* The last steps of a product, which go element by element along contiguous vectors. */
#include "kernel/matvec/product.h"

void PER_ISA(finish)(int64_t count, const scalar *first, const scalar *second, const scalar *alpha,
                     const scalar *beta, const scalar *y, scalar *z) {
    finish(count, first, second, alpha, beta, y, z);
}

void PER_ISA(scale)(int64_t count, const scalar *beta, scalar *y) {
    update u = update_with(beta, beta);
    int64_t i = 0;
    for (; i + VEC <= count; i += VEC) v_store(y + i, scaled_by_beta(&u, y + i, VEC));
    if (i < count) v_store_first(y + i, scaled_by_beta(&u, y + i, count - i), count - i);
}

void PER_ISA(add_sums)(int64_t count, const scalar *more, scalar *total) {
    enum { GROUP = 4 }; /* vectors, which share the cost of the loop */
    int64_t i = 0;
    for (; i + GROUP * VEC <= count; i += GROUP * VEC) {
        UNROLLED (v, GROUP) {
            int64_t at = i + v * VEC;
            v_store(total + at, v_load(total + at) + v_load(more + at));
        }
    }
    for (; i < count; i += VEC) {
        int64_t left = min(count - i, VEC);
        v_store_first(total + i, v_load_first(total + i, left) + v_load_first(more + i, left),
                      left);
    }
}
