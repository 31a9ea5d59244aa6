/* What the launch code tells the kernels for narrow bands, which kernels/matvec/band.cuh draws. */
#pragma once

#include "cuda/arguments.h"

enum {
    /* Each warp works out a stage's bounds for itself, so a block has few of them. */
    BAND_THREADS = 4 * WARP,
    /* The blocks that a multiprocessor holds, if it has the shared memory. */
    BAND_BLOCKS = 4,
    /* The stages that a block has in shared memory, or on their way there. */
    BAND_STAGES = 2,
    /* So many lanes share the dot product with a long column. */
    COLUMN_SHARERS = 8,
    /* Up to here, a stage has enough columns for a thread to sum PACK outputs at once. */
    THIN_COLUMN_BYTES = 72,
    /* This keeps all indices within an item well inside an int. */
    MOST_ITEM_ROWS = 1 << 24,
};

/* A range of places in a stored column, or of indices within an item. */
typedef struct {
    int begin, end;
} places;

typedef struct {
    multiplier alpha, beta;
    /* A triangular product has an alpha of 1. It adds a unit diagonal as a beta of 1, with x for y.
     */
    location a, x, y, z;
    int64_t incx, incy, incz;
    number *borders; /* null, unless the product is in place and a member has several items */

    /* A is stored m by n. Place u of column j holds row j - above + u, at j*lda - above + u from
     * element (0, 0). Only the offsets from `begin` up to `end` may be read. */
    int64_t m, n, lda, begin, end;
    int above, width;
    places added, dotted; /* those that count in each kind of sum */
    int share_terms;      /* that a lane takes of a dot product, or 0 if lanes do not share one */
    bool is_batch, is_hermitian, conjugated;
    bool looks_back; /* op(A) is a lower triangle */
    bool walks_back; /* and is a transpose, so that the stages go from the last column to the first
                      */

    int64_t items, member_items;
    int64_t outputs; /* the length of z */
    int item_rows;

    /* A stage has up to so many columns, `pitch` apart. It takes stage_numbers of shared memory, in
     * which its parts of x and y start at the places given. */
    int stage_columns, pitch;
    int stage_numbers, x_place, y_place;
    unsigned pitch_reciprocal; /* just over 2^31 / pitch */
} band_arguments;

/* For a band that is stored by diagonals, a thread has this many rows. */
enum { ROWS_ALONG_DIAGONALS = SCALAR_BYTES == 16 ? 2 : 4 };

/* Diagonal d, from `begin` up to `end`, has element (i, i + d) of op(A) at a[i + d*step]. */
typedef struct {
    const number *a, *x;
    number *z;
    int64_t n, step, incx, incz;
    int64_t begin, end;
    int64_t items;
    bool unit, conjugated;
} diagonal_arguments;
