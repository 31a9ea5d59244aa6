/* dot, asum, nrm2, iamax and iamin. Each item takes every so many pieces of the vectors. */
#pragma once

#include "cuda/kernels/core.cuh"
#include "cuda/kernels/tally.cuh"
#include "cuda/vector_arguments.h"

/* A double's square is scaled if it is outside 2^-960 to 2^960. Any float's fits in a double. */
enum { MIDDLING_SQUARES, SHRUNK_SQUARES, GROWN_SQUARES };
#define GROWTH 0x1p600

/* Floats are summed in double, which is accurate enough at any length. */
enum { COMPENSATES = REAL_BYTES == 8 };

DEVICE void add_square(tally *t, double x) {
    if (!COMPENSATES) {
        t->sums[MIDDLING_SQUARES] = fma(x, x, t->sums[MIDDLING_SQUARES]);
        return;
    }
    bool huge = fabs(x) > 0x1p480, tiny = fabs(x) < 0x1p-480;
    x *= huge ? 1 / GROWTH : tiny ? GROWTH : 1;
    compensated square = {x * x, 0};
    if (huge) add_to_sum(t, SHRUNK_SQUARES, square);
    if (tiny) add_to_sum(t, GROWN_SQUARES, square);
    if (!huge && !tiny) add_to_sum(t, MIDDLING_SQUARES, square);
}

DEVICE double norm_of(tally t) {
    double middling = total_of_squares(sum_in(&t, MIDDLING_SQUARES));
    double shrunk = total_of_squares(sum_in(&t, SHRUNK_SQUARES));
    double grown = total_of_squares(sum_in(&t, GROWN_SQUARES));
    if (shrunk > 0) return sqrt(shrunk + middling / GROWTH / GROWTH) * GROWTH;
    if (middling == 0) return sqrt(grown) / GROWTH;
    return sqrt(middling + grown / GROWTH / GROWTH);
}

DEVICE real size_of(number x) {
    return IS_COMPLEX ? LIBM(fabs)(re_of(x)) + LIBM(fabs)(im_of(x)) : LIBM(fabs)(re_of(x));
}

/* Above 0, and highest for a NaN. A size that overflows gets one more exponent than a real has. */
DEVICE real_bits key_of(bool seeks_largest, number x) {
    const real_bits highest = ~(real_bits)0;
    real size = size_of(x);
    real_bits bits = magnitude_bits(size);
    if (IS_COMPLEX && isinf(size))
        bits = magnitude_bits(size_of(real_multiple(0.5F, x))) + ((real_bits)1 << FRACTION_BITS);
    return isnan(size) ? highest : seeks_largest ? bits + 1 : highest - 1 - bits;
}

/* A thread's share of a piece: so many numbers, in packs that start this far apart. */
enum { SHARE = VECTOR_PACKS * PACK, GAP = PACK * THREADS };

DEVICE void add_products(const reduction_arguments *p, int64_t i, const number *x, tally *t) {
    number y[SHARE];
    load_vector(SHARE, GAP, p->y, p->incy, i, p->n, y);
    if (SCALAR_BYTES == 4 && p->kind >= DOT_IN_DOUBLE) {
        UNROLLED (k, SHARE) t->sums[0] = fma((double)re_of(x[k]), (double)re_of(y[k]), t->sums[0]);
        return;
    }
    number sum = zero();
    UNROLLED (k, SHARE)
        sum = multiply_add(conjugated_if(p->kind == DOT_CONJUGATED, x[k]), y[k], sum);
    t->sums[0] += re_of(sum);
    if (IS_COMPLEX) t->sums[1] += im_of(sum);
}

DEVICE void search_share(const reduction_arguments *p, int64_t i, const number *x, tally *t) {
    int64_t left = p->n - i;
    UNROLLED (k, SHARE) {
        real_bits key = key_of(p->kind == LARGEST, x[k]);
        int at = k / PACK * GAP + k % PACK;
        if (key <= (real_bits)t->key || at >= left) continue;
        t->key = key;
        t->place = i + at + 1;
    }
}

DEVICE void add_share(const reduction_arguments *p, int64_t i, tally *t) {
    number x[SHARE];
    load_vector(SHARE, GAP, p->x, p->incx, i, p->n, x);
    if (p->kind < ABSOLUTE_SUM) {
        add_products(p, i, x, t);
    } else if (p->kind == ABSOLUTE_SUM) {
        real sum = 0;
        UNROLLED (k, SHARE) sum += size_of(x[k]);
        t->sums[0] += sum;
    } else if (p->kind == NORM) {
        UNROLLED (k, SHARE) {
            add_square(t, re_of(x[k]));
            if (IS_COMPLEX) add_square(t, im_of(x[k]));
        }
    } else {
        search_share(p, i, x, t);
    }
}

DEVICE void store_result(const reduction_arguments *p, tally t) {
    real *result = (real *)p->stage.result;
    if (p->kind >= LARGEST) {
        *(int64_t *)p->stage.result = t.place;
    } else if (p->kind == DOT_IN_DOUBLE) {
        *(double *)p->stage.result = t.sums[0];
    } else if (p->kind == DOT_WITH_START) {
        real start = re_of(value_of(p->start));
        *result = p->n ? (real)(t.sums[0] + start) : start;
    } else {
        result[0] = (real)(p->kind == NORM ? norm_of(t) : t.sums[0]);
        if (IS_COMPLEX && p->kind < ABSOLUTE_SUM) result[1] = (real)t.sums[1];
    }
}

KERNEL(reduce_vectors, reduction_arguments, TALLIES_PER_MULTIPROCESSOR) {
    EACH_ITEM (p.stage) {
        tally t = first_tally(COMPENSATES, &p.stage);
        for (int64_t i = item * VECTOR_ITEM + threadIdx.x * PACK; i < p.n && !p.stage.to_merge;
             i += p.stage.items * VECTOR_ITEM)
            add_share(&p, i, &t);
        if (completes(COMPENSATES, &p.stage, item, &t)) store_result(&p, t);
    }
}
