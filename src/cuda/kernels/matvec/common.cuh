/* What the kernels of level 2 share. */
#pragma once

#include "cuda/kernels/operands.cuh"
#include "cuda/matvec/arguments.h"

/* The offset of element (0, j + c), by the address formula of core/view.h:
 *
 *     (j + c) step + curve (j + c)(j + c - 1)/2
 *
 * It is multiplied out for a constant c, so that adjacent columns share the work on j. */
DEVICE int64_t column_offset(const matvec_arguments *p, int64_t j, int c) {
    int64_t bend = p->a.curve * j;
    int64_t of_column_j = j * p->a.step + bend * (j - 1) / 2;
    return of_column_j + c * (p->a.step + bend) + p->a.curve * (c * (c - 1) / 2);
}

/* An alpha of 0 leaves A and x unread. A triangular product has no alpha. */
DEVICE bool reads_a(const matvec_arguments *p) {
    return p->a.structure == TRIANGULAR || !equals(value_of(p->alpha), 0);
}

/* An operand that is not read may have no location, and is then null in every member. */
DEVICE const number *member_or_null(const location *l, int64_t member) {
    return l->base || l->list ? member_at(l, member) : l->base;
}

/* Returns the arguments of the member that an item belongs to, as if that were a single call, and
 * sets *part to the item's number within that member. */
DEVICE matvec_arguments member_for(const matvec_arguments *all, int64_t item, int64_t *part) {
    matvec_arguments p = *all;
    int64_t member = p.members == 1 ? 0 : item / p.member_items; /* a division is slow */
    *part = item - member * p.member_items;
    bool is_single_call = p.z != NULL;
    if (is_single_call) return p;

    p.a.base = (const scalar *)member_or_null(&all->a_members, member);
    p.x = member_or_null(&all->x_members, member);
    p.z = (number *)member_at(&all->z_members, member);
    p.y = p.z;
    if (p.workspace) p.workspace += member * p.member_workspace;
    return p;
}

/* Adds up, by halves, the sums of `sharers` threads that are `stride` apart. Each has `outputs`
 * sums, and this thread is number `rank` among them. The one of rank 0 gets the totals. `sharers`
 * is a power of two, and the same in the whole block. */
DEVICE void fold_sums(int outputs, number *sums, int rank, int sharers, int stride,
                      number (*handed_over)[THREADS]) {
    for (int half = sharers / 2; half > 0; half /= 2) {
        if (rank >= half && rank < 2 * half) {
            UNROLLED (k, outputs) handed_over[k][threadIdx.x] = sums[k];
        }
        __syncthreads();
        if (rank < half) {
            UNROLLED (k, outputs)
                sums[k] = add(sums[k], handed_over[k][threadIdx.x + half * stride]);
        }
    }
    /* A barrier must part the reading of a place from the next call's writing there. With several
     * rounds, that of another round does. */
    if (sharers == 2) __syncthreads();
}

/* The new z[i], from row i of op(A) x. That sum leaves out a unit diagonal. */
DEVICE number result_of(const matvec_arguments *p, int64_t i, number sum) {
    if (p->a.structure == TRIANGULAR) return p->a.unit ? add(sum, p->x[i * p->incx]) : sum;
    return updated(value_of(p->alpha), sum, value_of(p->beta), p->y, i * p->incy);
}
