/* What the launch code tells the kernels, and the shapes that both must agree on. */
#pragma once

#include "core/type.h"
#include "cuda/blocks.h"

#ifdef __CUDACC__
namespace core { /* whose min and max are not CUDA's */
#include "core/vector.h"
}
using namespace core;
#else
#include "core/vector.h"
#endif

/* In the launch code a complex number is C's, which CUDA C++ cannot compute with. */
#ifndef __device__
typedef scalar number;
#elif IS_COMPLEX
typedef struct __attribute__((aligned(SCALAR_BYTES))) {
    real re, im;
} number;
#else
typedef real number;
#endif

enum {
    PACK = 16 / SCALAR_BYTES, /* numbers in the widest load */

    /* Level 2 by cells. A warp takes a pack from each lane, in a group of columns at once. */
    STRIP_ROWS = WARP * PACK,
    GROUP_COLUMNS = 8,
    SMALLEST_SIDE = STRIP_ROWS > WARPS *GROUP_COLUMNS ? STRIP_ROWS : WARPS *GROUP_COLUMNS,
    LARGEST_SIDE = 1024,

    /* Level 2 by rows. A thread has one row of a band, or a pack of rows of a thin one. */
    WIDEST_BAND = THREADS + 1, /* in diagonals */
    THIN_BAND = 7,
    DIAGONAL_ROWS = SCALAR_BYTES == 4 ? 8 : 4, /* for each thread */
    DIAGONAL_ITEM = DIAGONAL_ROWS * THREADS,

    /* Level 2 by patches. A thread has a pack of rows in a few columns at once. */
    PATCH_COLUMNS = 4,
    PATCH_BLOCKS = SCALAR_BYTES == 16 ? 2 : 3, /* on a multiprocessor */

    /* A block solves a panel of up to THREADS rows, or a narrow band, some columns at a time. */
    STAGE_COLUMNS = 128 / SCALAR_BYTES,
    WIDEST_SOLVED_REACH = THREADS - STAGE_COLUMNS,
};

/* alpha or beta: `value`, unless it lies on the device. */
typedef struct {
    number value __attribute__((aligned(SCALAR_BYTES)));
    const void *on_device;
    bool is_real; /* only a real lies there */
} multiplier;

/* Where an operand lies in each member of a batch: at base + i*stride, or at list[i], and from
 * there `offset` on. A single call has one member. */
typedef struct {
    const number *base;
    const number *const *list;
    int64_t stride, offset;
} location;

/* The fields that core/view.h also has mean the same here. A solve has z for x. */
typedef struct {
    multiplier alpha, beta;
    matrix a;
    const number *x, *y;
    number *z, *workspace;
    int64_t m, n, incx, incy, incz;
    int64_t inputs, outputs; /* the lengths of x and z */
    int64_t items;           /* of work, one block's at a time */
    /* A batch has these, and a null z. Each member has as many items and as much workspace. */
    location a_members, x_members, z_members;
    int64_t members, member_items, member_workspace;
    /* By patches: a team of threads, 2^down by 2^across, takes one of `places` along the outputs,
     * and one of `splits` along the terms. */
    int64_t places, splits, split_terms;
    int down, across;
    /* By cells: A is `cells` squares across, and a column of them holds up to `distances`. */
    int64_t cells, distances;
    int side;
    /* Row i of op(A) has `terms` columns from i + first_term, within `reach` of the diagonal. */
    int64_t first_term, terms, reach;
    int rows_per_item;
    bool x_conjugated, y_conjugated, adds_mirror; /* of a rank update */
    bool adds, dots; /* a stored element multiplies the x of its column, of its row, or both */
} matvec_arguments;
