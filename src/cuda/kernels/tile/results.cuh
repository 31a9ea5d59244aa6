/* From a tile product's sums to C. A sum is the bits of an f32, or with i8 factors of an i32. */
#pragma once

#include "cuda/kernels/tile/codes.cuh"
#include "tile/doubles.h"

/* From one row of a region's sums to the next in shared memory. The padding spreads the rows over
 * the banks, and keeps them aligned. */
enum { SUMS_PITCH = REGION_COLUMNS + ACCESS_BYTES / 4 };

/* What one item works out. */
typedef struct {
    int64_t member;
    int64_t top, left;
    int64_t split; /* numbered on from one member of a batch to the next */
    int64_t first_term, end_term;
} region;

/* The items go across C and down it, then through the splits, and then through the members. */
DEVICE region region_of(const product_arguments *p, int rows, int64_t item) {
    int64_t top = item % p->regions / p->regions_across * rows;
    int64_t split = item / p->regions;
    int64_t first = split % p->splits * p->split_terms;
    int64_t end = least(first + p->split_terms, p->left.terms);
    return (region){.member = split / p->splits,
                    .top = top,
                    .left = item % p->regions_across * REGION_COLUMNS,
                    .split = split,
                    .first_term = first,
                    .end_term = end};
}

/* The bits of two f32, or of two i32 if that is the type of the product's scalars. */
typedef struct {
    word alpha, beta;
} scalar_words;

DEVICE scalar_words scalars_of(const product_arguments *p) {
    return (scalar_words){scalar_bits(&p->factors, 0), scalar_bits(&p->factors, 1)};
}

/* These two give alpha scale sum + beta old + bias, rectified if that is asked for. `old` is a code
 * of C's type. The result is an f32, but that of an integer product is an i32 if C is. */

/* Scalars of i32 wrap around. With any others the arithmetic is in double, which holds any sum. */
DEVICE word integer_result(const product_arguments *p, const scalar_words *s, word sum, word old,
                           int64_t column) {
    if (p->factors.type == TSR_I32) return s->alpha * sum + s->beta * old;
    tsr_type type = p->c.view.type;
    float beta = as_floats(s->beta);
    double x = (double)as_floats(s->alpha) * (int32_t)sum;
    if (p->column_scales) x *= p->column_scales[column];
    if (beta != 0)
        x += beta * (type == TSR_I32 ? (double)(int32_t)old : as_floats(decode(type, old)));
    if (p->bias) x += p->bias[column];
    if (p->rectifies && x <= 0) x = 0;
    return type == TSR_I32 ? nearest_i32(x) : f32_bound_for(type, x);
}

DEVICE word float_result(const product_arguments *p, const scalar_words *s, word sum, word old,
                         int64_t column) {
    float alpha = as_floats(s->alpha);
    float beta = as_floats(s->beta);
    float x = beta != 0 ? beta * as_floats(decode(p->c.view.type, old)) : 0;
    float scaled = p->column_scales ? as_floats(sum) * p->column_scales[column] : as_floats(sum);
    if (alpha != 0) x = fmaf(alpha, scaled, x);
    if (p->bias) x += p->bias[column];
    return p->rectifies && x <= 0 ? 0 : as_word(x);
}

/* Updates one element, by its line and place in C. */
DEVICE void update_c(bool in_integers, const product_arguments *p, const scalar_words *s,
                     int64_t member, position at, word sum) {
    tile_view c = in_member(p->c, member * p->c_stride).view;
    int64_t column = p->bias_by_line ? at.i : at.j;
    int64_t index = index_of(&c, at.i, at.j);
    bool reads_c = p->factors.type == TSR_I32 ? s->beta != 0 : as_floats(s->beta) != 0;
    word old = reads_c ? load_code(bits_of(c.type), &c, index) : 0;
    word x =
        in_integers ? integer_result(p, s, sum, old, column) : float_result(p, s, sum, old, column);
    bool is_code_already = in_integers && c.type == TSR_I32;
    if (!is_code_already) x = encode(c.type, x, p->saturates);
    store_code(bits_of(c.type), &c, index, x);
}

/* A split's matrix in the workspace has C's lines, without gaps. */
DEVICE word *partial_sum(const product_arguments *p, int64_t split, position at) {
    return p->workspace + (split * p->c.lines + at.i) * p->c.length + at.j;
}

/* Takes `rows` rows of a region's sums from shared memory to C, or to the workspace if there is
 * one. Neighbouring threads have neighbouring places in C's lines, and a thread keeps its place in
 * every line that it visits. In a 4-bit C it has two places, which are one byte of C unless
 * there is a workspace. */
DEVICE void deliver(bool in_integers, int rows, const product_arguments *p, region r,
                    const word *sums) {
    position corner = oriented(&p->c, r.top, r.left);
    position size = oriented(&p->c, rows, REGION_COLUMNS);
    int own_places = bits_of(p->c.view.type) == 4 ? 2 : 1;
    int threads_across = (int)size.j / own_places;
    int first = threadIdx.x % threads_across * own_places;
    int end = (int)least(first + own_places, p->c.length - corner.j);
    int lines = (int)least(size.i, p->c.lines - corner.i);
    const scalar_words scalars = scalars_of(p);
    ROLLED (int place = first; place < end; place++) {
        ROLLED (int i = threadIdx.x / threads_across; i < lines; i += THREADS / threads_across) {
            position at = {corner.i + i, corner.j + place};
            word sum = sums[p->c.transposed ? place * SUMS_PITCH + i : i * SUMS_PITCH + place];
            if (p->workspace)
                *partial_sum(p, r.split, at) = sum;
            else
                update_c(in_integers, p, &scalars, r.member, at, sum);
        }
    }
}
