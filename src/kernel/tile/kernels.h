/* The kernels that move tiles: they copy, transpose, or convert to or from f32.
 *
 * They know nothing of layouts. The caller cuts a move into runs of adjacent elements, whose starts
 * are evenly spaced in two nested loops. For a move from NZ into ND, the inner loop might take the
 * rows of a strip, and the outer loop the strips. Here each run (outer, inner) is 4 elements long:
 *
 *     from   |(0,0)|(0,1)|(0,2)| . . . |(1,0)|(1,1)|(1,2)|     from.inner = 4
 *
 *     to     |(0,0)|(1,0)| . .                                 to.outer = 4
 *            |(0,1)|(1,1)| . .                                 to.inner = the pitch
 *            |(0,2)|(1,2)| . .
 *
 * Nothing beside a run is touched, and no access is masked. A run that is no whole number of
 * registers ends with one that overlaps the others, so a destination never overlaps its source.
 *
 * Each element has one formula (tile/formats.h), so no way of cutting the work changes a bit. All
 * but copies and transposes need the standard floating-point modes. */
#pragma once

#include "kernel/family.h"
#include "tile/view.h"

/* Run (o, i) starts first + o*outer + i*inner elements from `data`. Of two 4-bit elements in a
 * byte, the first is in the low half. */
typedef struct {
    char *data;
    int64_t first, inner, outer;
    tsr_type type;
} run_places;

/* What a part of a move must know of the whole. */
typedef struct {
    /* An i32 that becomes an f32 is on its way to a narrower type, and must not be rounded twice.
     */
    bool rounds_again;
    bool prefetches; /* The move does not fit the L2 cache. */
    bool streams;    /* Nor does it fit any other, so its stores may pass the caches by. */
} move_manner;

/* outer times inner runs, each of `length` adjacent elements. */
typedef struct {
    int64_t length, inner, outer;
    run_places to, from;
    bool saturates;
    move_manner manner;
} runs;

typedef void run_kernel(const runs *r);

/* A row-major buffer of f32, whose width is a multiple of MX_BLOCK, and a row-major buffer of its
 * scales. The MX_BLOCK values that share a scale lie along a row, or else down a column, and the
 * height is then a multiple of MX_BLOCK too. Both buffers have room for a multiple of 16 scales. */
typedef struct {
    float *values, *scales;
    int64_t height, width;
    bool downwards;
} scaled_values;

enum { QUAD_BYTES = 16, QUAD_BITS = 8 * QUAD_BYTES };

typedef struct {
    /* Between equal types. */
    run_kernel *copy_runs;
    /* From f32 to another type, or back. Runs of 4-bit elements start on a byte. */
    run_kernel *convert_runs;
    /* Between equal types. The source has `length` runs of `inner` elements, and element j of the
     * destination's run i is element i of the source's run j. All runs start and end on a byte, and
     * have at least QUAD_BITS. */
    run_kernel *transpose_runs;
    /* Finds the scales that suit elements of this type, and divides the values by them. */
    void (*divide_by_scales)(const scaled_values *buffer, tsr_type type, bool avoids_clipping);
    void (*multiply_by_scales)(const scaled_values *buffer, bool saturates);
} tile_kernels;

/* ---- Tools for the kernels and their callers ---- */

/* `length` elements of each run, from `start` on. */
INLINE runs part_of_runs(const runs *r, int64_t start, int64_t length) {
    runs part = *r;
    part.to.first += start;
    part.from.first += start;
    part.length = length;
    return part;
}

/* The same runs, in another order. */
INLINE void swap_loops(runs *r) {
    SWAP(r->inner, r->outer);
    SWAP(r->to.inner, r->to.outer);
    SWAP(r->from.inner, r->from.outer);
}

INLINE bool starts_on_bytes(const run_places *p) {
    return bits_of(p->type) > 4 || (p->first | p->inner | p->outer) % 2 == 0;
}

/* The size of so many elements, rounded down. */
INLINE int64_t bytes_of(int bits, int64_t elements) { return (elements * bits) >> 3; }

/* The same places in bytes, for runs that start on one. */
typedef struct {
    char *start;
    int64_t inner, outer;
} byte_places;

INLINE byte_places in_bytes(const run_places *p, int bits) {
    return (byte_places){.start = p->data + bytes_of(bits, p->first),
                         .inner = bytes_of(bits, p->inner),
                         .outer = bytes_of(bits, p->outer)};
}

/* The base-2 logarithm of a positive number, rounded down. */
INLINE int highest_bit_of(int64_t n) { return 63 - __builtin_clzll(n); }
