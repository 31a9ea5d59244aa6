/* From a product's sums to C. A sum is the bits of an f32, or of an i32 if the factors are i8. */
#pragma once

#include "cuda/kernels/tile/runs.cuh"
#include "tile/doubles.h"

enum { SUMS_PITCH = SIDE + 4 };

/* What one block works out. The splits are numbered on from one member of a batch to the next. */
typedef struct {
    int64_t member, top, left, split, first_term, end_term;
} assignment;

DEVICE assignment assignment_of(const product_arguments *p, int rows, int64_t item) {
    int64_t top = item % p->tiles / p->tiles_across * rows;
    int64_t split = item / p->tiles;
    int64_t first = split % p->splits * p->split_terms;
    int64_t end = least(first + p->split_terms, p->left.terms);
    return (assignment){split / p->splits, top, item % p->tiles_across * SIDE, split, first, end};
}

/* In these three, f holds the bits of alpha and beta. */
DEVICE word integer_result(const product_arguments *p, const word f[2], word sum, word old,
                           int64_t column) {
    if (p->factors.type == TSR_I32) return f[0] * sum + f[1] * old;
    tsr_type type = p->c.view.type;
    float beta = as_floats(f[1]);
    double x = (double)as_floats(f[0]) * (int32_t)sum;
    if (p->column_scales) x *= p->column_scales[column];
    if (beta != 0)
        x += beta * (type == TSR_I32 ? (double)(int32_t)old : as_floats(decode(type, old)));
    if (p->bias) x += p->bias[column];
    if (p->rectifies && x <= 0) x = 0;
    return type == TSR_I32 ? nearest_i32(x) : f32_bound_for(type, x);
}

DEVICE word float_result(const product_arguments *p, const word f[2], word sum, word old,
                         int64_t column) {
    float alpha = as_floats(f[0]), beta = as_floats(f[1]);
    float x = beta != 0 ? beta * as_floats(decode(p->c.view.type, old)) : 0;
    float scaled = p->column_scales ? as_floats(sum) * p->column_scales[column] : as_floats(sum);
    if (alpha != 0) x = fmaf(alpha, scaled, x);
    if (p->bias) x += p->bias[column];
    return p->rectifies && x <= 0 ? 0 : as_word(x);
}

DEVICE void update_c(bool in_integers, const product_arguments *p, const word f[2], int64_t member,
                     position at, word sum) {
    tile_view c = in_member(p->c, member * p->c_stride).view;
    int64_t column = p->bias_by_line ? at.i : at.j;
    int64_t index = index_of(&c, at.i, at.j);
    bool reads_c = p->factors.type == TSR_I32 ? f[1] != 0 : as_floats(f[1]) != 0;
    word old = reads_c ? load_code(bits_of(c.type), &c, index) : 0;
    word x =
        in_integers ? integer_result(p, f, sum, old, column) : float_result(p, f, sum, old, column);
    if (!in_integers || c.type != TSR_I32) x = encode(c.type, x, p->saturates);
    store_code(bits_of(c.type), &c, index, x);
}

DEVICE word *partial_sum(const product_arguments *p, int64_t split, position at) {
    return p->workspace + (split * p->c.lines + at.i) * p->c.length + at.j;
}

/* Takes `rows` by SIDE sums from shared memory, along C's lines. Without a workspace, 4-bit
 * elements pair up from the start of each line. */
DEVICE void deliver(bool in_integers, int rows, const product_arguments *p, assignment a,
                    const word *sums) {
    position corner = oriented(&p->c, a.top, a.left);
    position size = oriented(&p->c, rows, SIDE);
    int together = bits_of(p->c.view.type) == 4 ? 2 : 1;
    int threads_across = (int)size.j / together;
    int first = threadIdx.x % threads_across * together;
    int end = (int)least(first + together, p->c.length - corner.j);
    int lines = (int)least(size.i, p->c.lines - corner.i);
    const word f[2] = {scalar_bits(&p->factors, 0), scalar_bits(&p->factors, 1)};
    ROLLED (int place = first; place < end; place++) {
        ROLLED (int i = threadIdx.x / threads_across; i < lines; i += THREADS / threads_across) {
            position at = {corner.i + i, corner.j + place};
            word sum = sums[p->c.transposed ? place * SUMS_PITCH + i : i * SUMS_PITCH + place];
            if (p->workspace)
                *partial_sum(p, a.split, at) = sum;
            else
                update_c(in_integers, p, f, a.member, at, sum);
        }
    }
}

/* Adds the splits in order. With none, this alone updates C. */
KERNEL(finish_product, product_arguments, 4) {
    bool in_integers = p.held == TSR_I8;
    const word f[2] = {scalar_bits(&p.factors, 0), scalar_bits(&p.factors, 1)};
    EACH_ITEM (p) {
        int64_t member = item / p.member_items;
        ROLLED (int half = 0; half < 2; half++) {
            position at;
            if (!find_half(&p.c, item % p.member_items * THREADS + threadIdx.x, half, &at))
                continue;
            word sum = 0;
            for (int64_t split = 0; split < p.splits; split++) {
                word part = *partial_sum(&p, member * p.splits + split, at);
                sum = in_integers ? sum + part : as_word(as_floats(sum) + as_floats(part));
            }
            update_c(in_integers, &p, f, member, at, sum);
        }
    }
}
