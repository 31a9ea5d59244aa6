/* How the launch code of level 3 tells a product, whichever kernels then work it out. */
#pragma once

#include "cuda/arguments.h"

/* A factor of a product, with the terms as its columns. So the right one is op(B) transposed. */
typedef struct {
    location at;
    int64_t step, rows;
    structure shape;
    bool lower, transposed, conjugated;
} matmul_factor;

/* Element (i, j) is i*row_step + j*column_step from the first. Either step may be negative. */
typedef struct {
    location first;
    int64_t row_step, column_step;
    bool by_rows; /* the memory runs along the rows, so neighbouring threads should too */
} stepped_matrix;

/* C(i, j) = alpha (the sum over k of left(i, k) right(j, k)) + beta C(i, j). */
typedef struct {
    multiplier alpha, beta;
    /* If there is a gate and it is 0, alpha counts as 0. The products inside trmm and trsm have the
     * call's own alpha here if the host cannot read it, because an alpha of 0 leaves A unread. */
    const number *gate;
    matmul_factor left, right;
    stepped_matrix c;
    int64_t terms, members;
    structure c_shape; /* unless it is general, only one half of C is touched */
    bool c_lower;
    bool alpha_conjugated;
    bool in_batch; /* even in one of a single member, which may therefore not be split */
} matmul_arguments;
