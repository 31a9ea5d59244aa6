/* What the kernels of level 2 share. */
#pragma once

#include "cuda/kernels/operands.cuh"
#include "cuda/matvec/arguments.h"

/* An element, and the way on from it along a vector or a row of A. In packed storage each move is
 * longer than the one before by `bend`. */
typedef struct {
    number *element;
    int64_t move;
    int bend;
} cursor;

/* At element (i, j) of A, to move so many columns at a time. */
DEVICE cursor cursor_at(const matvec_arguments *p, int64_t i, int64_t j, int columns) {
    int curve = p->a.curve;
    int64_t to_next = p->a.step + curve * j;
    /* This is the address formula of core/view.h. */
    return (cursor){.element = first_of(p->a) + (i + j * p->a.step + curve * j * (j - 1) / 2),
                    .move = columns * to_next + curve * columns * (columns - 1) / 2,
                    .bend = curve * columns * columns};
}

DEVICE void advance(cursor *at) {
    at->element += at->move;
    at->move += at->bend;
}

/* Cuts a distance down to 32 bits, in which arithmetic is cheaper. The limit is far beyond what a
 * block has in its registers at once, so no comparison with a distance within that changes. */
DEVICE int narrowed(int64_t distance) {
    enum { FAR = 1 << 20 };
    return (int)most(least(distance, FAR), -FAR);
}

/* Masks of up to `width` bits, a constant below 32. The limits may lie outside it. */

DEVICE unsigned bits_before(int end, int width) {
    int count = end < 0 ? 0 : end;
    return (1U << (count < width ? count : width)) - 1;
}

DEVICE unsigned bits_between(int begin, int end, int width) {
    return bits_before(end, width) & ~bits_before(begin, width);
}

/* Whether the elements that a product dots with x are conjugated. A mirror image's may differ. */
DEVICE bool dots_conjugates(const matvec_arguments *p) {
    return p->a.conjugated != (p->a.structure == HERMITIAN);
}

/* An alpha of 0 leaves A and x unread. A triangular product has no alpha. */
DEVICE bool reads_a(const matvec_arguments *p) {
    return p->a.structure == TRIANGULAR || !equals(value_of(p->alpha), 0);
}

/* An operand that is not read may have no location, and is then null in every member. */
DEVICE const number *member_or_null(const location *l, int64_t member) {
    return l->base || l->list ? member_at(l, member) : l->base;
}

/* Returns the pointer, and tells nvcc that it is to global memory. It cannot see that of a choice
 * between a single call's operand and a member's, and would use generic loads. */
DEVICE number *in_global_memory(const void *pointer) { return (number *)kept_global(pointer); }

/* Returns the arguments of the member that an item belongs to, as if that were a single call, and
 * sets *part to the item's number within that member. */
DEVICE matvec_arguments member_for(const matvec_arguments *all, int64_t item, int64_t *part) {
    matvec_arguments p = *all;
    int64_t member = p.members == 1 ? 0 : item / p.member_items; /* a division is slow */
    *part = item - member * p.member_items;
    bool is_single_call = p.z != NULL;
    if (!is_single_call) {
        p.a.base = (const scalar *)member_or_null(&all->a_members, member);
        p.x = member_or_null(&all->x_members, member);
        p.z = (number *)member_at(&all->z_members, member);
        p.y = p.z;
        if (p.workspace) p.workspace += member * p.member_workspace;
    }
    p.a.base = (const scalar *)in_global_memory(p.a.base);
    p.x = in_global_memory(p.x);
    return p;
}

/* The result z[i] is made of row i of op(A) x and of one more number: y[i], or x[i] if a unit
 * diagonal is left out of that sum. A kernel can load this early, so as not to wait for it. */
DEVICE number addend_of(const matvec_arguments *p, int64_t i) {
    if (p->a.structure == TRIANGULAR) return p->a.unit ? p->x[i * p->incx] : zero();
    return equals(value_of(p->beta), 0) ? zero() : p->y[i * p->incy];
}

DEVICE number result_from(const matvec_arguments *p, number sum, number addend) {
    if (p->a.structure == TRIANGULAR) return p->a.unit ? add(sum, addend) : sum;
    return updated(value_of(p->alpha), sum, value_of(p->beta), &addend, 0);
}
