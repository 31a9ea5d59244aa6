/* What the launch code tells the kernels of tiles and narrow types, and the shapes that both must
 * agree on. Each method is drawn at the top of its file in kernels/tile/. */
#pragma once

#include "cuda/tally_arguments.h"
#include "tile/mixed.h"

enum {
    ACCESS_BITS = 8 * ACCESS_BYTES,
    /* The neighbouring elements that a thread takes at once. The narrowest strip of NZ or ZN, that
     * of f32, is as wide, so an aligned run never crosses from one strip to the next. */
    RUN = 8,
};
static_assert(RUN * 32 == STRIP_BITS, "a run of f32 is one strip wide");

/* A matrix as it lies in memory. Its lines are the rows or the columns, whichever have their
 * elements side by side, so view.across has a step of 1. */
typedef struct {
    tile_view view;
    int64_t lines;
    int64_t length;  /* of a line */
    bool transposed; /* the lines are the matrix's columns */
} operand;

/* ---- Moves ---- */

enum {
    /* The side of a region that passes through shared memory, where it takes 16 KiB. */
    STAGED_SIDE = 64,
    /* A unit is ACCESS_BYTES of a line. In a plain copy a thread has this many in flight. */
    UNITS_IN_FLIGHT = 4,
};

typedef enum { FILL, COPY, CONVERT, QUANTIZE, DEQUANTIZE } move_kind;

/* Whether the codes arrive unchanged, so that none needs decoding. */
PORTABLE bool keeps_codes(move_kind kind) { return kind == FILL || kind == COPY; }
PORTABLE bool has_scales(move_kind kind) { return kind == QUANTIZE || kind == DEQUANTIZE; }

typedef struct {
    operand to, from;
    tile_view scales;
    int64_t items, regions_across;
    /* The first region starts here, at or before element 0, so that its runs are aligned. */
    int top, left;
    int runs_across_log2; /* in a region that has one run for each thread */
    move_kind kind;
    uint32_t code; /* to fill with */
    bool saturates, avoids_clipping;
} move_arguments;

/* ---- The results of products ---- */

enum { QUAD = 4 }; /* the neighbouring sums of a line that fill one access */

/* How to find a member of a batch: in the list if there is one, or else so many bytes after the
 * member before. */
typedef struct {
    char *const *list;
    int64_t stride;
} spacing;

/* What kernels/tile/epilogue.cuh does with a product's sums. The column scales and the bias go by
 * the caller's columns, which are c's lines if it is transposed. */
typedef struct {
    operand c;
    spacing members;
    const float *column_scales, *bias;
    scalar_pair factors; /* alpha and beta */
    bool in_integers, rectifies, saturates;
    bool takes_quads; /* a whole quad is one access, provided that c's data is aligned to one */
    bool in_chains;   /* each split is one chain, and they enter C as on the CPU */
    bool keeps_sums;  /* c is in the workspace, and gets the sums as they are */
} product_results;

/* In the workspace each split of each member has a matrix with C's lines, in whole quads. */
PORTABLE int64_t pitch_of_splits(const operand *c) { return (c->length + QUAD - 1) / QUAD * QUAD; }

typedef struct {
    product_results results;
    const uint32_t *sums;
    int64_t items, member_items, splits;
    bool by_elements;
} finish_arguments;

/* ---- Level 1 on f16 and bf16 ---- */

enum {
    /* A thread has this many runs of each vector in flight. */
    VECTOR_RUNS = 2,
    /* A piece is what a block takes of a vector at one time. */
    NARROW_PIECE_LENGTH = VECTOR_RUNS * RUN * THREADS,
};

typedef struct {
    narrow_vectors vectors;
    reduction_stage stage;
} narrow_arguments;
