/* The last step of a product on contiguous vectors, and that of a product without terms. */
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
