/* What the kernels of level 2 share. */
#pragma once

#include "cuda/kernels/numbers.cuh"

DEVICE bool holds(const matvec_arguments *p, int64_t i, int64_t j) {
    return i < p->m && j < p->n && i - j <= p->below && j - i <= p->above;
}

/* Of element (0, j + c). Those of a few columns in a row share most of the work. */
DEVICE int64_t column_offset(const matvec_arguments *p, int64_t j, int c) {
    int64_t bend = p->curve * j;
    return j * p->step + bend * (j - 1) / 2 + c * (p->step + bend) + p->curve * (c * (c - 1) / 2);
}

DEVICE bool columns_are_aligned(const matvec_arguments *p) {
    return packs_are_aligned(p->a, p->step) && (PACK == 1 || !p->curve);
}

DEVICE bool reads_a(const matvec_arguments *p) {
    return p->shape == TRIANGULAR || !equals(value_of(p->alpha), 0);
}

/* An operand that is not read may be nowhere. */
DEVICE const number *operand_of(const location *l, int64_t member) {
    return l->base || l->list ? member_at(l, member) : l->base;
}

/* The call as one member of a batch sees it. */
DEVICE matvec_arguments member_of(const matvec_arguments *all, int64_t member) {
    matvec_arguments p = *all;
    if (p.z) return p;
    p.a = operand_of(&all->a_members, member);
    p.x = operand_of(&all->x_members, member);
    p.y = p.z = (number *)member_at(&all->z_members, member);
    if (p.workspace) p.workspace += member * p.member_workspace;
    return p;
}

/* Likewise for an item's member. `part` gets the item's number within that. */
DEVICE matvec_arguments member_for(const matvec_arguments *all, int64_t item, int64_t *part) {
    int64_t member = all->members == 1 ? 0 : item / all->member_items;
    *part = item - member * all->member_items;
    return member_of(all, member);
}

/* Row i of the result, from that of op(A) x without a unit diagonal. */
DEVICE number result_of(const matvec_arguments *p, int64_t i, number sum) {
    if (p->shape == TRIANGULAR) return p->unit ? add(sum, p->x[i * p->incx]) : sum;
    return updated(value_of(p->alpha), sum, value_of(p->beta), p->y, i * p->incy);
}
