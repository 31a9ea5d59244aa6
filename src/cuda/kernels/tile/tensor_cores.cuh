/* WMMA on fragments of 16 by 16, in a form that C can call. The tests have a model of it.
 *
 * A whole warp makes each call, with the same arguments. `type` is f16, bf16 or i8, and it and
 * `by_columns` are constants, so only one member of a fragment is ever used. */
#pragma once

#include "cuda/kernels/basics.cuh"
#include "tile/view.h"

enum { FRAGMENT = 16 };

#ifdef __CUDACC__
#include <mma.h>

namespace wmma = nvcuda::wmma;

template <typename use, typename number> struct either_order {
    wmma::fragment<use, FRAGMENT, FRAGMENT, FRAGMENT, number, wmma::row_major> rows;
    wmma::fragment<use, FRAGMENT, FRAGMENT, FRAGMENT, number, wmma::col_major> columns;
    bool by_columns;

    __device__ __forceinline__ void load(bool wanted_by_columns, const void *from, int pitch) {
        by_columns = wanted_by_columns;
        if (by_columns) wmma::load_matrix_sync(columns, (const number *)from, pitch);
        if (!by_columns) wmma::load_matrix_sync(rows, (const number *)from, pitch);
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
    wmma::fragment<wmma::accumulator, FRAGMENT, FRAGMENT, FRAGMENT, float> f32;
    wmma::fragment<wmma::accumulator, FRAGMENT, FRAGMENT, FRAGMENT, int> i32;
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
    if (in_integers) wmma::fill_fragment(c->i32, 0);
    if (!in_integers) wmma::fill_fragment(c->f32, 0.0F);
}

DEVICE void store_fragment(bool in_integers, void *to, int pitch, const sum_fragment *c) {
    if (in_integers) wmma::store_matrix_sync((int *)to, c->i32, pitch, wmma::mem_row_major);
    if (!in_integers) wmma::store_matrix_sync((float *)to, c->f32, pitch, wmma::mem_row_major);
}
#endif
