/* What the launch code tells the kernels of level 3, and the shapes that both must agree on. Each
 * method is drawn at the top of its file in kernels/matmul/. */
#pragma once

#include "cuda/arguments.h"

/* Products */
enum {
    REGION_ROWS = 128,
    /* The side of a thread's register block in a batch of small products. */
    SMALL_SIDE = 4 / PARTS,
};

/* trmm and trsm */
enum {
    /* The largest triangle that one launch applies. */
    LEAF_ORDER = SCALAR_BYTES == 16 ? 32 : 64,
    /* The numbers in a block's shared memory: that triangle, and a side for each lane of a warp. */
    TRIANGLE_ROOM = LEAF_ORDER * (LEAF_ORDER + 1) / 2 + WARP * (LEAF_ORDER + 1),
};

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
    int64_t terms, members, items;
    /* The regions of one member's C; in a batch of small products, its register blocks. */
    int64_t parts_down, parts_across;
    /* With several splits, each sums `split_terms` terms into its own matrix in the workspace. */
    int64_t splits, split_terms;
    number *workspace;
    structure c_shape; /* unless it is general, only one half of C is touched */
    bool c_lower;
    bool alpha_conjugated;
    bool in_batch; /* even in one of a single member, which may therefore not be split */
} matmul_arguments;

/* C = alpha T B, or the same with the inverse of T, which is lower triangular. The columns of B and
 * C are the right-hand sides. They are cut into panels, and a crew takes one panel of a member. */
typedef struct {
    multiplier alpha;
    stepped_matrix t, b, c;
    int64_t sides, panels;
    int64_t members, items;
    int order;
    int panel_sides;
    int crew_threads;
    int crew_room; /* the numbers that a crew has in shared memory */
    bool solves, unit, conjugated, in_batch;
    bool lower;  /* of the whole T, from which the launch code cuts lower triangles */
    bool scales; /* if not, B has been scaled already, and alpha matters only if it is 0 */
} triangle_arguments;
