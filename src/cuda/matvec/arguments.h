/* What the launch code tells the kernels of level 2, and the shapes that both must agree on. Each
 * method is drawn at the top of its file in kernels/matvec/. */
#pragma once

#include "cuda/arguments.h"

/* The least that the caches move. */
enum { SECTOR_BYTES = 32, SECTOR = SECTOR_BYTES / SCALAR_BYTES };

/* A multiprocessor needs about 32 KiB in flight to get its share of the bandwidth. The shapes below
 * give it two or three times that, since its threads are not always waiting for loads. */

/* By crews */
enum {
    /* In z = A x a thread has one output, and this many of its terms in flight. */
    ADDED_TERMS = 4 * PACK,
    /* In z = A^T x it has several outputs, which share its loads of x, and fewer terms of each. */
    DOTTED_OUTPUTS = SECTOR,
    DOTTED_TERMS = 4,
    /* The blocks of either kind that a multiprocessor has registers for. */
    ADDING_BLOCKS = IS_COMPLEX ? 3 : 4,
    DOTTING_BLOCKS = SCALAR_BYTES == 16 ? 2 : 3,
};

/* By strips */
enum { STRIP_ROWS = DOTTED_OUTPUTS };

/* By patches, which take 32 registers. */
enum {
    PATCH_ROWS = SCALAR_BYTES == 4 ? 4 : 2,
    PATCH_COLUMNS = 8 * PACK / PATCH_ROWS,
};

/* By cells */
enum {
    /* The patches of a warp's lanes, which take the rows in turn, make a panel. */
    PANEL_ROWS = WARP * PATCH_ROWS,
    /* A cell's side is the height of 1, 2 or 4 panels. */
    MOST_PANELS_DOWN = 4,
    CELL_BLOCKS = SCALAR_BYTES == 16 ? 2 : 3,
};

/* The second launch of a product. A thread has this many partial sums in flight. */
enum { SLOTS_AT_ONCE = 8 };

/* The fields that core/view.h also has mean the same here. */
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
    int64_t member_items;     /* the items of one member, or its crews */
    int64_t member_workspace; /* in numbers */

    /* A crew is 2^down_log2 threads tall and 2^across_log2 wide. It takes one range of the outputs
     * and one split of the terms. */
    int64_t output_ranges;
    int64_t splits, split_terms;
    int down_log2, across_log2;

    /* By cells: A is `cells` cells across, each 2^side_log2 numbers. The stored ones are fewer than
     * `distances` cells away from the diagonal. A row of op(A) reaches so many cells before and
     * after the one on the diagonal. */
    int cells, distances, cells_before, cells_after;
    int side_log2;

    /* Row i of op(A) has `terms` columns, from column i + first_term on. None of them is further
     * from the diagonal than `reach`. */
    int64_t first_term, terms, reach;

    bool x_conjugated, y_conjugated, adds_mirror; /* of a rank update */

    /* What a product does with a stored element a(i, j). A symmetric or Hermitian one does both. */
    bool adds; /* z[i] += a(i, j) x[j] */
    bool dots; /* z[j] += a(i, j) x[i] */
} matvec_arguments;
