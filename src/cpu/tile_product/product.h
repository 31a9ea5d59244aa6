/* What the paths of the product of tiles share.
 *
 * Registers run along the rows of B and C, and A's elements are broadcast. Every path decodes an
 * element, multiplies it by its block scale, and sums by level 3's chains. So no choice of path or
 * cut changes a bit.
 *
 *     product.c    chooses sgemm or this, and which way round
 *     grid.c       cuts C into parts for the threads
 *     skinny.c     a part of a few rows, with B decoded in registers
 *     packed.c     any other part, with B decoded into level 3's packed strips
 *     operands.c   reads A and B for both
 *     result.c     takes the sums of both to C
 */
#pragma once

#include "cpu/matmul/matmul.h"
#include "cpu/tile/tile.h"
#include "kernel/tile_product/kernels.h"

KERNEL_FAMILY(tile_product_kernels)

/* Up to this many rows of A, decoding B again for each register block is cheaper than packing it.
 */
enum { MOST_SKINNY_ROWS = 16 };

/* The product that was asked for, or its transpose. */
typedef struct {
    tile_product p;
    bool transposed; /* so the column scales and the bias go by rows */
} oriented_product;

/* A rectangle of C. A `part` is one that a thread works out, and a `piece` lies within a part. */
typedef struct {
    range rows, columns;
} c_rectangle;

/* Works out all of C, in as many threads as that repays. */
void tsri_multiply_in_parts(execution *e, const oriented_product *product);

/* The first two return false, having written nothing, if they lack memory. */
bool tsri_multiply_skinny(execution *e, const oriented_product *product, c_rectangle part);
bool tsri_multiply_packed(execution *e, const oriented_product *product, c_rectangle part);
void tsri_multiply_on_stack(const oriented_product *product, c_rectangle part);

/* ---- The operands. Terms start at multiples of DEPTH, and columns at those of B_PANEL. ---- */

/* ND or DN. */
INLINE bool is_plain_layout(const tile_view *view) {
    return !has_groups(&view->down) && !has_groups(&view->across);
}

INLINE bool is_row_major(const tile_view *view) {
    return is_plain_layout(view) && view->across.step == 1;
}

/* Whether a few columns' terms lie together, as in NZ and DN, and not a few terms' columns. */
INLINE bool lies_by_panels(const tile_view *b) { return !has_groups(&b->down) && !is_row_major(b); }

/* Decodes rows of A, times their scales. `ld` is a multiple of MX_BLOCK. */
void tsri_decode_a(const tile_product *p, range rows, range terms, float *to, int64_t ld);

/* Writes a row for each MX_BLOCK terms, with zeros up to a whole panel of columns. */
void tsri_decode_b_scales(const tile_product *p, range terms, range columns, float *to, int64_t ld);

/* Gives at most DEPTH terms of B to the panel kernel. `pass` has all but the members for the codes.
 */
void tsri_pass_over_b(const tile_product *p, range terms, range columns, const panel_pass *pass);

/* ---- The result ---- */

/* Sums start as beta C, as in sgemm. But beta C must not be rounded to an integer or multiplied by
 * a column's scale, so in those products it joins the sums at the end. */
INLINE bool starts_from_zero(const tile_product *p) { return p->in_integers || p->column_scales; }

/* Where a part's sums are kept, in f32, from one block of terms to the next. That is C itself if it
 * can be. */
typedef struct {
    const oriented_product *product;
    c_rectangle part;
    float *sums;
    float *spare; /* if the sums start from zero: for the integer totals, or for the old C */
    int64_t ld;   /* of both */
} accumulator;

/* How many floats of room the accumulator of such a part needs, and the accumulator in that room.
 */
int64_t tsri_accumulator_floats(const tile_product *p, int64_t rows, int64_t columns);
accumulator tsri_accumulator_in(float *room, const oriented_product *product, c_rectangle part);

/* These two go round the adding of each block of terms to a piece of the part. The first tells
 * level 3's kernel where and how to add it. After the last block, the second stores the piece in C.
 */
destination tsri_open_sums(const accumulator *sums, c_rectangle piece, range terms);
void tsri_close_sums(const accumulator *sums, c_rectangle piece, range terms);
