/* The steps of a product that goes an element at a time. A vector holds copies of one scalar, so
 * the arithmetic is that of the fast kernels, and no spare lane can raise a flag. */
#pragma once

#include "kernel/matvec/product.h"

/* sum + a x. The diagonal of a Hermitian matrix `is_real`, and its imaginary part is not used. */
INLINE vec add_product(const scalar *a, bool is_real, const scalar *x, factor signs, vec sum) {
    vec element = v_load_repeated(a, 1);
    if (IS_COMPLEX && is_real) return v_fma(v_real_parts(element), v_load_repeated(x, 1), sum);
    return multiply_add(element, factor_all(x, signs), sum);
}

/* store_result, for one element of a y and a z that have any increments. */
INLINE void store_one(const ending *e, vec sum, int64_t y_offset, int64_t z_offset) {
    sum = v_settle_zero(sum);
    if (e->updates) {
        vec old = e->by.reads ? v_load_repeated(e->y + y_offset, 1) : v_zero();
        if (e->by.reads && e->by.scales) old = scaled(old, e->by.beta);
        sum = add_scaled(sum, e->by.alpha, old);
    }
    v_store_piece(e->z + z_offset, sum, 1);
}

/* Whether a triangle's rows must go from the last, to use each x before overwriting it. */
INLINE bool goes_upwards(const matrix *a) { return offsets_in_row(a).begin < 0; }
