/* Kernels that work element by element. */
#include "kernel/matvec/product.h"

void PER_ISA(finish)(int64_t count, const scalar *first, const scalar *second, const scalar *alpha,
                     const scalar *beta, const scalar *y, scalar *z) {
    finish(count, first, second, alpha, beta, y, z);
}

/* Each strided element is visited once: in a row of a matrix, each has a page of its own. */
void PER_ISA(finish_results)(const matvec *p, range rows, const scalar *first,
                             const scalar *second) {
    ending e = ending_of(p);
    int64_t count = length_of(rows);
    if (has_contiguous_results(p)) {
        finish(count, first, second, p->alpha, p->beta, e.y + rows.begin, e.z + rows.begin);
        return;
    }
    int64_t y_inc = p->y.inc;
    int64_t z_inc = p->z.inc;
    for (int64_t k = 0, i = rows.begin; k < count; k++, i++) {
        vec sum = v_splat_scalar(first + k);
        sum = v_settle_zero(second ? sum + v_splat_scalar(second + k) : sum);
        if (e.updates) {
            vec old = e.by.reads ? v_splat_scalar(e.y + i * y_inc) : v_zero();
            if (e.by.reads && e.by.scales) old = multiply(old, e.by.beta);
            sum = multiply_add(sum, e.by.alpha, old);
        }
        memcpy(e.z + i * z_inc, &sum, sizeof *e.z);
    }
}

void PER_ISA(scale)(int64_t count, const scalar *beta, scalar *y) {
    update u = update_with(beta, beta);
    int64_t i = 0;
    for (; i + VEC <= count; i += VEC) v_store(y + i, scaled_by_beta(&u, y + i, VEC));
    if (i < count) v_store_first(y + i, scaled_by_beta(&u, y + i, count - i), count - i);
}
