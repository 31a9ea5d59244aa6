/* trmm and trsm with a lower triangle of up to TINY_ORDER rows, which would leave most of a square
 * empty. A thread takes one side of one member, straight from global memory, and the threads share
 * T through the L1 cache. It finishes one row at a time, and adds its column of T to the sums of
 * the later rows:
 *
 *     row j      | d                  The sums move up by one with each row, so that the loop need
 *     row j + 1  | t  .               not be unrolled to keep them in registers.
 *     row j + 2  | t  .  .
 */
#pragma once

#include "cuda/kernels/core.cuh"
#include "cuda/kernels/matmul/leaves.cuh"

DEVICE number divided(number x, number d) {
    if (!IS_COMPLEX || !is_safe_divisor(pair_of(d))) return quotient(x, d);
    return product_of(number_of(pair_reciprocal(pair_of(d))), x);
}

DEVICE void work_out_side(const leaf_arguments *p, const number *t, const number *b, number *c) {
    number alpha = alpha_of_leaf(p);
    number sums[TINY_ORDER];
    UNROLLED (k, TINY_ORDER) sums[k] = zero();
    ROLLED (int j = 0; j < p->order; j++) {
        number column[TINY_ORDER];
        UNROLLED (k, TINY_ORDER) {
            bool is_read = j + k < p->order && (k > 0 || !p->unit);
            int64_t at = (j + k) * p->t.row_step + j * p->t.column_step;
            column[k] = is_read ? conjugated_if(p->conjugated, t[at]) : zero();
        }
        number x = b[j * p->b.row_step];
        if (p->solves) {
            x = multiply_add_real(-1, sums[0], scaled(alpha, x));
            if (!p->unit) x = divided(x, column[0]);
            c[j * p->c.row_step] = x;
        } else {
            number sum = p->unit ? add(x, sums[0]) : multiply_add(column[0], x, sums[0]);
            c[j * p->c.row_step] = scaled(alpha, sum);
        }
        UNROLLED (k, TINY_ORDER - 1) sums[k] = multiply_add(column[k + 1], x, sums[k + 1]);
    }
}

KERNEL(apply_tiny_triangles, leaf_arguments, SCALAR_BYTES == 16 ? 2 : 3) {
    EACH_ITEM (p) {
        int64_t in_batch = item * THREADS + threadIdx.x;
        int64_t member = in_batch / p.sides;
        int64_t side = in_batch - member * p.sides;
        if (member >= p.members) return;
        number *c = (number *)member_at(&p.c.first, member) + side * p.c.column_step;
        if (leaf_vanishes(&p)) {
            ROLLED (int i = 0; i < p.order; i++) c[i * p.c.row_step] = zero();
        } else {
            const number *b = member_at(&p.b.first, member) + side * p.b.column_step;
            /* A unit triangle of order 1 has no element to read, and may have no location. */
            bool has_elements = !p.unit || p.order > 1;
            work_out_side(&p, has_elements ? member_at(&p.t.first, member) : NULL, b, c);
        }
    }
}
