/* The kernels that move tiles. Each element has one formula, so no way of cutting the work changes
 * a bit. All but copies and transposes need the standard floating-point modes. */
#pragma once

#include "kernel/family.h"
#include "tile/view.h"

/* Run (o, i) starts first + o*outer + i*inner elements from `data`. */
typedef struct {
    char *data;
    int64_t first, inner, outer;
    tsr_type type;
} run_places;

/* What a part must know of the whole move. */
typedef struct {
    bool rounds_again; /* an i32 that becomes an f32 is on its way to a narrower type */
    bool prefetches;   /* the move does not fit the L2 cache */
    bool streams;      /* nor any other, so its stores may pass them by */
} move_manner;

/* outer times inner runs of `length` adjacent elements. */
typedef struct {
    int64_t length, inner, outer;
    run_places to, from;
    bool saturates;
    move_manner manner;
} runs;

typedef void run_kernel(const runs *r);

/* Rows of `width` numbers, a multiple of MX_BLOCK, with their scales in the same order. The blocks
 * lie along the rows or down the columns. Both arrays have room for a multiple of 16 blocks. */
typedef struct {
    float *values, *scales;
    int64_t height, width;
    bool downwards;
} scaled_blocks;

enum { QUAD_BITS = 128 };

typedef struct {
    run_kernel *copy_runs;    /* between equal types */
    run_kernel *convert_runs; /* to or from f32 */
    /* Element j of run i is element i of the source's run j. All runs start and end on a byte, and
     * have at least QUAD_BITS. */
    run_kernel *transpose_runs;
    /* Finds the scales for elements of this type, and divides by them. */
    void (*unscale_blocks)(const scaled_blocks *b, tsr_type type, bool avoids_clipping);
    void (*scale_blocks)(const scaled_blocks *b, bool saturates);
} tile_kernels;

INLINE bool starts_on_bytes(const run_places *p) {
    return bits_of(p->type) > 4 || (p->first | p->inner | p->outer) % 2 == 0;
}

/* `length` elements of each run, from `start` on. */
INLINE runs part_of_runs(const runs *r, int64_t start, int64_t length) {
    runs part = *r;
    part.to.first += start;
    part.from.first += start;
    part.length = length;
    return part;
}

INLINE void swap_loops(runs *r) {
    SWAP(r->inner, r->outer);
    SWAP(r->to.inner, r->to.outer);
    SWAP(r->from.inner, r->from.outer);
}

/* The size of so many elements, rounded down. */
INLINE int64_t bytes_of(int bits, int64_t elements) { return elements * bits >> 3; }

/* The same places in bytes, for runs that start on one. */
typedef struct {
    char *start;
    int64_t inner, outer;
} byte_places;

INLINE byte_places in_bytes(const run_places *p, int bits) {
    return (byte_places){p->data + bytes_of(bits, p->first), bytes_of(bits, p->inner),
                         bytes_of(bits, p->outer)};
}
