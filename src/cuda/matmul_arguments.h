/* What the launch code tells the kernels of level 3, and the shapes that both must agree on. */
#pragma once

#include "cuda/arguments.h"

enum {
    TILE_ROWS = SCALAR_BYTES == 16 ? 64 : 128,
    WIDE_COLUMNS = 128 / PARTS,
    MIDDLE_COLUMNS = WIDE_COLUMNS / 2,
    NARROW_COLUMNS = 16,
    TILE_TERMS = SCALAR_BYTES == 4 ? 16 : 8,
    SMALL_TILE = 4 / PARTS, /* the side of one thread's, in a batch of small members */

    /* The largest triangle that one launch applies, and the numbers in a block's shared memory:
     * enough for that triangle and a warp's worth of lanes. */
    BLOCK_ORDER = SCALAR_BYTES == 16 ? 32 : 64,
    TRIANGLE_ROOM = (BLOCK_ORDER / 2 + WARP) * (BLOCK_ORDER + 1),
};

/* A factor of a product, with the terms as its columns: so the right one is transposed. */
typedef struct {
    location at;
    int64_t step, rows;
    structure shape;
    bool lower, transposed, conjugated;
} factor;

/* Element (i, j) is i*row_step + j*column_step from the first. Either step may be negative. */
typedef struct {
    location first;
    int64_t row_step, column_step;
    bool by_rows; /* which way neighbouring threads go */
} stepped_matrix;

/* C(i, j) = alpha (the sum over k of left(i, k) right(j, k)) + beta C(i, j). */
typedef struct {
    multiplier alpha, beta;
    const number *gate; /* if there is one and it is 0, alpha counts as 0 */
    factor left, right;
    stepped_matrix c;
    int64_t terms, members, items, tiles_down, tiles_across;
    /* With several splits, each sums `split_terms` terms into its own matrix in the workspace. */
    int64_t splits, split_terms;
    number *workspace;
    structure c_shape;
    bool c_lower, alpha_conjugated, in_batch;
} matmul_arguments;

/* C = alpha T B, or the same with the inverse of T, which is lower triangular. The columns of B and
 * C, the "lanes", are cut into strips, and a team of threads takes one strip of one member. */
typedef struct {
    multiplier alpha;
    stepped_matrix t, b, c;
    int64_t lanes, strips, members, items;
    int order, strip_lanes, team;
    int room; /* that a team has in shared memory */
    bool solves, unit, conjugated, in_batch;
    bool lower;  /* the whole T, from which the launch code cuts these */
    bool scales; /* if not, B has been scaled already, and alpha matters only if it is 0 */
} triangle_arguments;
