/* What the launch code tells the tile kernels, and the shapes that both must agree on. */
#pragma once

#include "cuda/blocks.h"
#include "tile/mixed.h"

enum {
    RUN = 8,          /* neighbouring elements that a thread takes at once: an f32 strip's width */
    PATCH_SIDE = 64,  /* of what a move passes through shared memory */
    UNIT_PATCHES = 4, /* in an item of move_units */

    /* A block works out SIDE columns of a product, in one of these numbers of rows. */
    SIDE = 128,
    SKINNY_ROWS = 4,
    NARROW_ROWS = 16,
    WIDE_ROWS = SIDE,

    VECTOR_RUNS = 2,
    NARROW_ITEM = VECTOR_RUNS * RUN * THREADS,
};

/* A matrix as it lies in memory: `lines` of `length` elements, with a step of 1 across. */
typedef struct {
    tile_view view;
    int64_t lines, length;
    bool transposed; /* the lines are the matrix's columns */
} operand;

/* The jobs from CONVERT on decode their source. */
typedef enum { FILL, COPY, CONVERT, QUANTIZE, DEQUANTIZE } move_job;

typedef struct {
    operand to, from;
    tile_view scales;
    int64_t items, patches_across;
    int top, left; /* where the first patch starts: at or before 0, so that its runs are aligned */
    int runs_across_log2; /* in a patch that has a run for each thread */
    move_job job;
    uint32_t code; /* to fill with */
    bool saturates, avoids_clipping;
} move_arguments;

/* A factor of a product, with the terms as its columns: so the right one is transposed. */
typedef struct {
    operand elements;
    tile_view scales;
    tile_axis along_terms; /* one of the elements' two */
    int64_t rows, terms;
    int64_t stride; /* in bytes, between the members of a batch */
    bool aligned;   /* every 16 bytes of a line can be loaded at once */
} tile_factor;

/* Sum (i, j) is that over k of left(i, k) right(j, k). */
typedef struct {
    tile_factor left, right;
    operand c;
    int64_t c_stride;
    const float *column_scales, *bias;
    /* If there is one, each split sums `split_terms` terms into its own matrix there. */
    uint32_t *workspace;
    int64_t items, member_items, tiles, tiles_across, splits, split_terms;
    scalar_pair factors;
    tsr_type held; /* what the factors are widened to: i8, f16, bf16 or f32 */
    bool rectifies, saturates;
    bool bias_by_line; /* the caller's columns are c's lines */
} product_arguments;

typedef struct {
    narrow_vectors vectors;
    reduction_stage stage;
} narrow_arguments;
