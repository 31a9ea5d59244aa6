/* dot, asum, nrm2, iamax and iamin. Each item takes every so many pieces of the vectors and leaves
 * a tally, and a second launch merges those. A lone item gives the result itself. */
#pragma once

#include "cuda/kernels/core.cuh"
#include "cuda/kernels/tally.cuh"
#include "cuda/vector_arguments.h"

/* A double's square is scaled if it is outside 2^-960 to 2^960. Any float's fits in a double. */
enum { MIDDLING_SQUARES, SHRUNK_SQUARES, GROWN_SQUARES };
#define GROWTH 0x1p600

DEVICE void add_square(tally *t, double x) {
    bool huge = REAL_BYTES == 8 && fabs(x) > 0x1p480;
    bool tiny = REAL_BYTES == 8 && fabs(x) < 0x1p-480;
    x *= huge ? 1 / GROWTH : tiny ? GROWTH : 1;
    if (huge) t->sums[SHRUNK_SQUARES] = fma(x, x, t->sums[SHRUNK_SQUARES]);
    if (tiny) t->sums[GROWN_SQUARES] = fma(x, x, t->sums[GROWN_SQUARES]);
    if (!huge && !tiny) t->sums[MIDDLING_SQUARES] = fma(x, x, t->sums[MIDDLING_SQUARES]);
}

DEVICE double norm_of(tally t) {
    double middling = t.sums[MIDDLING_SQUARES];
    double shrunk = t.sums[SHRUNK_SQUARES];
    if (shrunk > 0) return sqrt(shrunk + middling / GROWTH / GROWTH) * GROWTH;
    if (middling == 0) return sqrt(t.sums[GROWN_SQUARES]) / GROWTH;
    return sqrt(middling + t.sums[GROWN_SQUARES] / GROWTH / GROWTH);
}

DEVICE real size_of(real_pair x) {
    return IS_COMPLEX ? LIBM(fabs)(x.re) + LIBM(fabs)(x.im) : LIBM(fabs)(x.re);
}

/* Above 0, and highest for a NaN. A size that overflows gets one more exponent than a real has. */
DEVICE real_bits key_of(bool seeks_largest, real_pair x) {
    const real_bits highest = ~(real_bits)0;
    real size = size_of(x);
    real_bits bits = magnitude_bits(size);
    if (IS_COMPLEX && isinf(size))
        bits = magnitude_bits(size_of((real_pair){x.re / 2, x.im / 2})) +
               ((real_bits)1 << FRACTION_BITS);
    return isnan(size) ? highest : seeks_largest ? bits + 1 : highest - 1 - bits;
}

/* A thread's share of a piece: element k is the vectors' element_in_piece(i, k). */
enum { SHARE = VECTOR_PACKS * PACK };
DEVICE int64_t element_in_piece(int64_t i, int k) {
    return i + k / PACK * PACK * THREADS + k % PACK;
}

/* Zeros stand in for what lies past the end. */
DEVICE void load_piece(const number *v, int64_t inc, int64_t i, int64_t n, number *to) {
    if (inc == 1 && packs_are_aligned(v, 0) && element_in_piece(i, SHARE - 1) < n) {
        UNROLLED (k, VECTOR_PACKS) {
            pack loaded = load_pack(true, v + element_in_piece(i, k * PACK));
            UNROLLED (e, PACK) to[k * PACK + e] = loaded.e[e];
        }
        return;
    }
    UNROLLED (k, SHARE)
        to[k] = element_in_piece(i, k) < n ? v[element_in_piece(i, k) * inc] : zero();
}

DEVICE void add_products(const reduction_arguments *p, int64_t i, const number *x, tally *t) {
    number y[SHARE];
    load_piece(p->y, p->incy, i, p->n, y);
    if (SCALAR_BYTES == 4 && p->kind >= DOT_IN_DOUBLE) {
        UNROLLED (k, SHARE)
            t->sums[0] = fma((double)pair_of(x[k]).re, (double)pair_of(y[k]).re, t->sums[0]);
        return;
    }
    number sum = zero();
    UNROLLED (k, SHARE)
        sum = multiply_add(conjugated_if(p->kind == DOT_CONJUGATED, x[k]), y[k], sum);
    t->sums[0] += pair_of(sum).re;
    if (IS_COMPLEX) t->sums[1] += pair_of(sum).im;
}

DEVICE void search_share(const reduction_arguments *p, int64_t i, const number *x, tally *t) {
    int64_t left = p->n - i;
    UNROLLED (k, SHARE) {
        real_bits key = key_of(p->kind == LARGEST, pair_of(x[k]));
        if (key <= (real_bits)t->key || element_in_piece(0, k) >= left) continue;
        t->key = key;
        t->place = element_in_piece(i, k) + 1;
    }
}

DEVICE void add_share(const reduction_arguments *p, int64_t i, tally *t) {
    number x[SHARE];
    load_piece(p->x, p->incx, i, p->n, x);
    if (p->kind < ABSOLUTE_SUM) {
        add_products(p, i, x, t);
    } else if (p->kind == ABSOLUTE_SUM) {
        real sum = 0;
        UNROLLED (k, SHARE) sum += size_of(pair_of(x[k]));
        t->sums[0] += sum;
    } else if (p->kind == NORM) {
        UNROLLED (k, SHARE) {
            add_square(t, pair_of(x[k]).re);
            if (IS_COMPLEX) add_square(t, pair_of(x[k]).im);
        }
    } else {
        search_share(p, i, x, t);
    }
}

DEVICE void store_result(const reduction_arguments *p, tally t) {
    real *result = (real *)p->result;
    if (p->kind >= LARGEST) {
        *(int64_t *)p->result = t.place;
    } else if (p->kind == DOT_IN_DOUBLE) {
        *(double *)p->result = t.sums[0];
    } else if (p->kind == DOT_WITH_START) {
        real start = pair_of(value_of(p->start)).re;
        *result = p->n ? (real)(t.sums[0] + start) : start;
    } else {
        result[0] = (real)(p->kind == NORM ? norm_of(t) : t.sums[0]);
        if (IS_COMPLEX && p->kind < ABSOLUTE_SUM) result[1] = (real)t.sums[1];
    }
}

KERNEL(reduce_vectors, reduction_arguments, TALLIES_PER_MULTIPROCESSOR) {
    EACH_ITEM (p) {
        tally t = no_tally();
        for (int64_t i = item * VECTOR_ITEM + threadIdx.x * PACK; i < p.n;
             i += p.items * VECTOR_ITEM)
            add_share(&p, i, &t);
        t = block_tally(t);
        if (threadIdx.x == 0 && p.items == 1) store_result(&p, t);
        if (threadIdx.x == 0 && p.items > 1) p.tallies[item] = t;
    }
}

KERNEL(finish_reduction, reduction_arguments, 1) {
    tally t = total_of(p.tallies, p.items);
    if (threadIdx.x == 0) store_result(&p, t);
}
