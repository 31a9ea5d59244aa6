/* What the launch code tells the kernels of level 2, and the shapes that both must agree on. Each
 * method is drawn at the top of its file in kernels/matvec/. */
#pragma once

#include "cuda/arguments.h"

/* By patches */
enum {
    /* A thread has a pack of rows in this many columns, and so as many loads in flight. */
    PATCH_COLUMNS = 4,
    /* The blocks that a multiprocessor holds. z needs more registers for its sums and its x. */
    PATCH_BLOCKS = SCALAR_BYTES == 16 ? 2 : 3,
};

/* By cells */
enum {
    /* At one time a warp has a pack of rows for each lane, in one panel of columns. */
    WARP_ROWS = WARP * PACK,
    PANEL_COLUMNS = 8,
    BLOCK_COLUMNS = WARPS * PANEL_COLUMNS,
    /* The smallest cell has work for every thread. The largest one's sums down its columns take up
     * to 16 KiB of shared memory. */
    SMALLEST_CELL_SIDE = WARP_ROWS > BLOCK_COLUMNS ? WARP_ROWS : BLOCK_COLUMNS,
    LARGEST_CELL_SIDE = 1024,
};

/* By rows. Both widths count diagonals. */
enum {
    /* With this many, a block's window of x is twice as long as its rows. */
    WIDEST_BAND = THREADS + 1,
    /* Up to here a thread has PACK rows. With their columns they take 28 KiB of shared memory. */
    WIDEST_THIN_BAND = 7,
};

/* By diagonals */
enum {
    /* A thread has an element of A and one of x in flight for each of this many rows. */
    DIAGONAL_THREAD_ROWS = SCALAR_BYTES == 4 ? 8 : 4,
    DIAGONAL_ITEM_ROWS = DIAGONAL_THREAD_ROWS * THREADS,
};

/* Solves */
enum {
    /* A round solves for this many unknowns. Their columns, THREADS rows tall, take 32 KiB of
     * shared memory. */
    ROUND_COLUMNS = BANK_SWEEP_BYTES / SCALAR_BYTES,
    /* One launch solves a band of any length if a round reaches only the rows that threads hold. */
    WIDEST_SOLVED_REACH = THREADS - ROUND_COLUMNS,
};

/* The fields that core/view.h also has mean the same here. A solve has its x in z. */
typedef struct {
    multiplier alpha, beta;
    matrix a;
    const number *x, *y;
    number *z, *workspace;
    int64_t m, n;
    int64_t incx, incy, incz;
    int64_t inputs, outputs; /* the lengths of x and z */
    int64_t items;

    /* A batch has a null z, and finds its operands here. */
    location a_members, x_members, z_members;
    int64_t members;
    int64_t member_items;     /* the items of one member; by patches, its crews */
    int64_t member_workspace; /* in numbers */

    /* By patches: a crew is 2^down_log2 threads tall and 2^across_log2 wide. It takes one range of
     * the outputs and one split of the terms. */
    int64_t output_ranges;
    int64_t splits, split_terms;
    int down_log2, across_log2;

    /* By cells: A is `cells` cells across. The stored ones are fewer than `distances` cells away
     * from the diagonal. */
    int64_t cells, distances;
    int cell_side;

    /* Row i of op(A) has `terms` columns, from column i + first_term on. None of them is further
     * from the diagonal than `reach`. */
    int64_t first_term, terms, reach;
    int rows_per_item; /* by rows */

    bool x_conjugated, y_conjugated, adds_mirror; /* of a rank update */

    /* What a product does with a stored element a(i, j). A symmetric or Hermitian one does both. */
    bool adds; /* z[i] += a(i, j) x[j] */
    bool dots; /* z[j] += a(i, j) x[i] */
} matvec_arguments;
