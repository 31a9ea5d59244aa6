/* The tile operations of a back end. Their arguments have been checked: sizes are above 0 unless
 * they say otherwise, data is aligned to its elements, and no output overlaps an input. */
#pragma once

#include "runtime/execution.h"
#include "tile/mixed.h"

/* to = from */
typedef struct {
    int64_t rows, columns;
    tile_view to, from;
    bool saturates;
    const char *routine; /* for messages */
} tile_move;

/* Every element of `to` gets the same bits. */
typedef struct {
    int64_t rows, columns;
    tile_view to;
    uint32_t code; /* the bits of one element */
    const char *routine;
} tile_fill;

/* values(i, j) = elements(i, j) scales(i, j / MX_BLOCK), solved for either side. */
typedef struct {
    int64_t rows, columns;
    tile_view values, elements, scales;
    bool avoids_clipping; /* when quantizing: TSR_SCALE_CEIL */
    bool saturates;       /* when dequantizing */
    const char *routine;
} block_scaling;

/* What tessera/tile.h says of tsr_tile_matmul. `c` starts at the result. An absent scale has null
 * data. With nothing to sum, k is 0, alpha is 0 and there are no scales. */
typedef struct {
    int64_t m, n, k;
    tile_view a, b, c, a_scales, b_scales;
    const float *column_scales, *bias;
    float alpha, beta;
    /* These take the place of alpha and beta if they are on the device, or are i32. */
    scalar_pair factors;
    bool in_integers, rectifies, saturates;
    const char *routine;
} tile_product;

/* A back end leaves null those that it lacks. */
typedef struct tile_operations {
    tsr_status (*move)(execution *e, const tile_move *move);
    tsr_status (*fill)(execution *e, const tile_fill *fill);
    tsr_status (*quantize)(execution *e, const block_scaling *scaling);
    tsr_status (*dequantize)(execution *e, const block_scaling *scaling);
    tsr_status (*multiply)(execution *e, const tile_product *product,
                           const member_strides *members);
    tsr_status (*run_vectors)(execution *e, const narrow_vectors *vectors);
} tile_operations;
