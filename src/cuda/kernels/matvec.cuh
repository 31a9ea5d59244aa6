/* What the kernels of level 2 share. */
#pragma once

#include "cuda/kernels/numbers.cuh"

/* Of element (0, j + c). Those of a few columns in a row share most of the work. */
DEVICE int64_t column_offset(const matvec_arguments *p, int64_t j, int c) {
    int64_t bend = p->a.curve * j;
    return j * p->a.step + bend * (j - 1) / 2 + c * (p->a.step + bend) +
           p->a.curve * (c * (c - 1) / 2);
}

DEVICE bool reads_a(const matvec_arguments *p) {
    return p->a.structure == TRIANGULAR || !equals(value_of(p->alpha), 0);
}

/* An operand that is not read may be nowhere. */
DEVICE const number *operand_of(const location *l, int64_t member) {
    return l->base || l->list ? member_at(l, member) : l->base;
}

/* The call as an item's member of a batch sees it. `part` gets the item's number within that. */
DEVICE matvec_arguments member_for(const matvec_arguments *all, int64_t item, int64_t *part) {
    matvec_arguments p = *all;
    int64_t member = p.members == 1 ? 0 : item / p.member_items;
    *part = item - member * p.member_items;
    if (p.z) return p;
    p.a.base = (const scalar *)operand_of(&all->a_members, member);
    p.x = operand_of(&all->x_members, member);
    p.y = p.z = (number *)member_at(&all->z_members, member);
    if (p.workspace) p.workspace += member * p.member_workspace;
    return p;
}

/* The first of `count` threads, `stride` apart, gets their sums. This one is number `turn`. */
DEVICE void fold_sums(int outputs, number *sums, int turn, int count, int stride,
                      number (*handed_over)[THREADS]) {
    for (int half = count / 2; half > 0; half /= 2) {
        if (turn >= half && turn < 2 * half)
            UNROLLED (k, outputs) handed_over[k][threadIdx.x] = sums[k];
        __syncthreads();
        if (turn < half)
            UNROLLED (k, outputs)
                sums[k] = add(sums[k], handed_over[k][threadIdx.x + half * stride]);
    }
    if (count == 2) __syncthreads(); /* a later round has parted the others from the next item */
}

/* Row i of the result, from that of op(A) x without a unit diagonal. */
DEVICE number result_of(const matvec_arguments *p, int64_t i, number sum) {
    if (p->a.structure == TRIANGULAR) return p->a.unit ? add(sum, p->x[i * p->incx]) : sum;
    return updated(value_of(p->alpha), sum, value_of(p->beta), p->y, i * p->incy);
}
