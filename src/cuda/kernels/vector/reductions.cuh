/* dot, asum, nrm2, iamax and iamin, in the two stages of cuda/tally_arguments.h.
 *
 * In the first stage the items take the pieces of the vectors in turn, and within a piece the
 * threads take the packs in turn. With three items:
 *
 *     piece    0   1   2   3   4   5  ...        pack of a piece    0  1 ... 255 | 256 257 ...
 *     item     0   1   2   0   1   2  ...        thread             0  1 ... 255 |  0   1  ...
 *
 * A thread's packs of one piece are its share. It adds each share to a tally of its own, whose sums
 * are doubles, and at the end the block merges its threads' tallies. */
#pragma once

#include "cuda/kernels/core.cuh"
#include "cuda/kernels/operands.cuh"
#include "cuda/kernels/tally.cuh"
#include "cuda/vector/arguments.h"

enum {
    SHARE_LENGTH = VECTOR_PACKS * PACK,
    SHARE_GAP = PACK * THREADS, /* from one of its packs to the next */
};

DEVICE bool is_dot_in_double(int kind) { return kind == DOT_IN_DOUBLE || kind == DOT_WITH_START; }
DEVICE bool is_dot(int kind) {
    return kind == DOT || kind == DOT_CONJUGATED || is_dot_in_double(kind);
}
DEVICE bool is_search(int kind) { return kind == LARGEST || kind == SMALLEST; }

/* ---- nrm2 ---- */

/* The squares of floats are summed in double, which has the range and the accuracy for any length.
 * Those of doubles are summed with compensation, in three ranges of size. */
enum { COMPENSATES = REAL_BYTES == 8 };
enum { MIDDLING_SQUARES, SHRUNK_SQUARES, GROWN_SQUARES };

/* A middling square is within 2^-960 and 2^960, so neither it nor a sum of 2^63 of them leaves the
 * range of normal doubles. A factor of GROWTH brings any other number between the same limits. */
#define LARGEST_MIDDLING 0x1p480
#define SMALLEST_MIDDLING 0x1p-480
#define GROWTH 0x1p600

DEVICE void add_square(tally *t, double x) {
    if (!COMPENSATES) {
        t->sums[MIDDLING_SQUARES] = fma(x, x, t->sums[MIDDLING_SQUARES]);
        return;
    }
    bool huge = fabs(x) > LARGEST_MIDDLING;
    bool tiny = fabs(x) < SMALLEST_MIDDLING;
    double scale = tiny ? GROWTH : 1;
    x *= huge ? 1 / GROWTH : scale;
    compensated square = {x * x, 0};
    /* An index that was chosen at run time would take the tally out of the registers. */
    if (huge) add_to_sum(t, SHRUNK_SQUARES, square);
    if (tiny) add_to_sum(t, GROWN_SQUARES, square);
    if (!huge && !tiny) add_to_sum(t, MIDDLING_SQUARES, square);
}

/* The highest range that has any squares sets the scale. Only the next one can add to it. */
DEVICE double norm_of(tally t) {
    double middling = total_of_squares(sum_in(&t, MIDDLING_SQUARES));
    double shrunk = total_of_squares(sum_in(&t, SHRUNK_SQUARES));
    double grown = total_of_squares(sum_in(&t, GROWN_SQUARES));
    if (shrunk > 0) return sqrt(shrunk + middling / GROWTH / GROWTH) * GROWTH;
    if (middling == 0) return sqrt(grown) / GROWTH;
    return sqrt(middling + grown / GROWTH / GROWTH);
}

/* ---- iamax and iamin ---- */

/* |re x| + |im x| */
DEVICE real size_of(number x) {
    return IS_COMPLEX ? LIBM(fabs)(re_of(x)) + LIBM(fabs)(im_of(x)) : LIBM(fabs)(re_of(x));
}

/* A search takes the element with the highest key. Sizes are in the same order as their bits, so
 * the keys are those bits, or their complement to seek the smallest. A NaN has the highest of all,
 * and no key is 0, which stands for no element. */
DEVICE real_bits key_of(bool seeks_largest, number x) {
    const real_bits highest = ~(real_bits)0;
    real size = size_of(x);
    real_bits bits = magnitude_bits(size);
    /* The sum of two parts may overflow. Then half of it is taken, and its exponent raised by 1. */
    if (IS_COMPLEX && isinf(size))
        bits = magnitude_bits(size_of(real_multiple(0.5F, x))) + ((real_bits)1 << FRACTION_BITS);
    if (isnan(size)) return highest;
    return seeks_largest ? bits + 1 : highest - 1 - bits;
}

/* Here and below, x is a thread's share, and `first` is the index of its first element. */
DEVICE void search_share(const reduction_arguments *p, int64_t first, const number *x, tally *t) {
    int64_t remaining = p->n - first;
    UNROLLED (k, SHARE_LENGTH) {
        real_bits key = key_of(p->kind == LARGEST, x[k]);
        int at = k / PACK * SHARE_GAP + k % PACK;
        if (key <= (real_bits)t->key || at >= remaining) continue;
        t->key = key;
        t->place = first + at + 1;
    }
}

/* ---- Dot products ---- */

DEVICE void add_products(const reduction_arguments *p, int64_t first, const number *x, tally *t) {
    number y[SHARE_LENGTH];
    load_vector(SHARE_LENGTH, SHARE_GAP, p->y, p->incy, first, p->n, y);
    if (SCALAR_BYTES == 4 && is_dot_in_double(p->kind)) {
        UNROLLED (k, SHARE_LENGTH)
            t->sums[0] = fma((double)re_of(x[k]), (double)re_of(y[k]), t->sums[0]);
        return;
    }
    number sum = zero();
    UNROLLED (k, SHARE_LENGTH)
        sum = multiply_add(conjugated_if(p->kind == DOT_CONJUGATED, x[k]), y[k], sum);
    t->sums[0] += re_of(sum);
    if (IS_COMPLEX) t->sums[1] += im_of(sum);
}

/* ---- The kernel ---- */

DEVICE void add_share(const reduction_arguments *p, int64_t first, tally *t) {
    number x[SHARE_LENGTH];
    load_vector(SHARE_LENGTH, SHARE_GAP, p->x, p->incx, first, p->n, x);
    if (is_dot(p->kind)) {
        add_products(p, first, x, t);
    } else if (p->kind == ABSOLUTE_SUM) {
        real sum = 0;
        UNROLLED (k, SHARE_LENGTH) sum += size_of(x[k]);
        t->sums[0] += sum;
    } else if (p->kind == NORM) {
        UNROLLED (k, SHARE_LENGTH) {
            add_square(t, re_of(x[k]));
            if (IS_COMPLEX) add_square(t, im_of(x[k]));
        }
    } else {
        search_share(p, first, x, t);
    }
}

/* core/vector.h gives the type of each kind's result. */
DEVICE void store_result(const reduction_arguments *p, tally t) {
    real *result = (real *)p->stage.result;
    if (is_search(p->kind)) {
        *(int64_t *)p->stage.result = t.place;
    } else if (p->kind == DOT_IN_DOUBLE) {
        *(double *)p->stage.result = t.sums[0];
    } else if (p->kind == DOT_WITH_START) {
        real start = re_of(value_of(p->start));
        *result = p->n ? (real)(t.sums[0] + start) : start; /* adding +0 would change a -0 */
    } else {
        result[0] = (real)(p->kind == NORM ? norm_of(t) : t.sums[0]);
        if (IS_COMPLEX && is_dot(p->kind)) result[1] = (real)t.sums[1];
    }
}

KERNEL(reduce_vectors, reduction_arguments, TALLIES_PER_MULTIPROCESSOR) {
    bool is_first_stage = p.stage.to_merge == 0;
    EACH_ITEM (p.stage) {
        tally t = first_tally(COMPENSATES, &p.stage);
        int64_t own = item * PIECE_LENGTH + threadIdx.x * PACK;
        for (int64_t i = own; i < p.n && is_first_stage; i += p.stage.items * PIECE_LENGTH)
            add_share(&p, i, &t);
        bool has_result = merge_block(COMPENSATES, &p.stage, item, &t);
        if (has_result) store_result(&p, t);
    }
}
