/* The tensor cores, through WMMA, in a form that C can call. A fragment is a matrix of 16 by 16
 * that is spread over the registers of a warp. There are three types of them, and four calls:
 *
 *     load_fragment         a left_fragment or right_fragment, from shared memory
 *     clear_fragment        a sum_fragment
 *     multiply_fragments    sum += left right
 *     store_fragment        a sum_fragment, to shared memory
 *
 * This is the only C++ in the kernels. The tests put a model of the same calls in its place.
 *
 * A whole warp makes each call, with the same arguments. `type` is f16, bf16 or i8, and it and
 * `by_columns` are constants. So of the members that a fragment has for each type and order, only
 * one is ever used, and the others take up no registers. */
#pragma once

#include "cuda/kernels/basics.cuh"
#include "tile/view.h"

enum {
    FRAGMENT = 16,           /* its side */
    FRAGMENT_ALIGNMENT = 32, /* in bytes, which WMMA demands of its first element in memory */
};

#ifdef __CUDACC__
#include <mma.h>

namespace wmma = nvcuda::wmma;

template <typename use, typename number, typename order>
using fragment_of = wmma::fragment<use, FRAGMENT, FRAGMENT, FRAGMENT, number, order>;

template <typename use, typename number, typename order>
DEVICE void load_shared(fragment_of<use, number, order> &f, const void *from, int pitch) {
    wmma::load_matrix_sync(f, (const number *)from, pitch);
}

/* For bf16 alone, nvcc forgets that the address is in shared memory, and does without ldmatrix. So
 * these overloads give the instruction themselves. */
#define LOAD_BF16(use, order, form)                                                                \
    DEVICE void load_shared(fragment_of<wmma::use, __nv_bfloat16, wmma::order> &f,                 \
                            const void *from, int pitch) {                                         \
        asm volatile("wmma.load." form ".m16n16k16.shared.bf16 {%0, %1, %2, %3}, [%4], %5;"        \
                     : "=r"(((int *)f.x)[0]), "=r"(((int *)f.x)[1]), "=r"(((int *)f.x)[2]),        \
                       "=r"(((int *)f.x)[3])                                                       \
                     : "r"((int)__cvta_generic_to_shared(from)), "r"(pitch)                        \
                     : "memory");                                                                  \
    }
LOAD_BF16(matrix_a, row_major, "a.sync.aligned.row")
LOAD_BF16(matrix_a, col_major, "a.sync.aligned.col")
LOAD_BF16(matrix_b, row_major, "b.sync.aligned.row")
LOAD_BF16(matrix_b, col_major, "b.sync.aligned.col")

/* WMMA makes the order in memory part of a fragment's type. */
template <typename use, typename number> struct either_order {
    fragment_of<use, number, wmma::row_major> rows;
    fragment_of<use, number, wmma::col_major> columns;
    bool by_columns;

    __device__ __forceinline__ void load(bool wanted_by_columns, const void *from, int pitch) {
        by_columns = wanted_by_columns;
        if (by_columns)
            load_shared(columns, from, pitch);
        else
            load_shared(rows, from, pitch);
    }
};

template <typename use> struct factor_fragment {
    either_order<use, __half> f16;
    either_order<use, __nv_bfloat16> bf16;
    either_order<use, signed char> i8;
};

typedef factor_fragment<wmma::matrix_a> left_fragment;
typedef factor_fragment<wmma::matrix_b> right_fragment;
typedef struct {
    fragment_of<wmma::accumulator, float, void> f32;
    fragment_of<wmma::accumulator, int, void> i32;
} sum_fragment;

template <typename use>
DEVICE void load_fragment(tsr_type type, factor_fragment<use> *f, bool by_columns, const void *from,
                          int pitch) {
    if (type == TSR_F16) f->f16.load(by_columns, from, pitch);
    if (type == TSR_BF16) f->bf16.load(by_columns, from, pitch);
    if (type == TSR_I8) f->i8.load(by_columns, from, pitch);
}

template <typename sums, typename left, typename right>
DEVICE void multiply_either(sums &c, const left &a, const right &b) {
    if (a.by_columns && b.by_columns) wmma::mma_sync(c, a.columns, b.columns, c);
    if (a.by_columns && !b.by_columns) wmma::mma_sync(c, a.columns, b.rows, c);
    if (!a.by_columns && b.by_columns) wmma::mma_sync(c, a.rows, b.columns, c);
    if (!a.by_columns && !b.by_columns) wmma::mma_sync(c, a.rows, b.rows, c);
}

/* c += a b */
DEVICE void multiply_fragments(tsr_type type, sum_fragment *c, const left_fragment *a,
                               const right_fragment *b) {
    if (type == TSR_F16) multiply_either(c->f32, a->f16, b->f16);
    if (type == TSR_BF16) multiply_either(c->f32, a->bf16, b->bf16);
    if (type == TSR_I8) multiply_either(c->i32, a->i8, b->i8);
}

DEVICE void clear_fragment(bool in_integers, sum_fragment *c) {
    if (in_integers)
        wmma::fill_fragment(c->i32, 0);
    else
        wmma::fill_fragment(c->f32, 0.0F);
}

/* By rows, which are `pitch` sums apart. */
DEVICE void store_fragment(bool in_integers, void *to, int pitch, const sum_fragment *c) {
    if (in_integers)
        wmma::store_matrix_sync((int *)to, c->i32, pitch, wmma::mem_row_major);
    else
        wmma::store_matrix_sync((float *)to, c->f32, pitch, wmma::mem_row_major);
}
#endif
