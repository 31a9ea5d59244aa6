/* What the tile product's paths share. Vectors run along the rows of B and C, and A's elements are
 * broadcast. Every path decodes an element, multiplies it by its block scale, and sums by level 3's
 * chains, so no choice of path or cut changes a bit. */
#pragma once

#include "cpu/matmul/matmul.h"
#include "cpu/tile/tile.h"
#include "kernel/tile_product/kernels.h"

KERNEL_FAMILY(tile_product_kernels)

/* The product that was asked for, or its transpose. */
typedef struct {
    tile_product p;
    bool transposed; /* so the column scales and the bias go by rows */
} product;

/* A rectangle of C, which one thread works out. */
typedef struct {
    range rows, columns;
} patch;

/* The first two return false, having written nothing, if they lack memory. */
bool tsri_multiply_skinny(execution *e, const product *w, patch part);
bool tsri_multiply_packed(execution *e, const product *w, patch part);
void tsri_multiply_on_stack(const product *w, patch part);

/* ---- The operands. Terms start at multiples of DEPTH, and columns at those of PANEL. ---- */

INLINE bool is_ungrouped(const tile_axis *axis) { return axis->group_log2 == UNGROUPED; }

INLINE bool is_row_major(const tile_view *v) {
    return is_ungrouped(&v->down) && is_ungrouped(&v->across) && v->across.step == 1;
}

/* Whether a few columns' terms lie together, as in NZ and DN, and not a few terms' columns. */
INLINE bool runs_down(const tile_view *b) { return is_ungrouped(&b->down) && !is_row_major(b); }

/* `ld` is a multiple of MX_BLOCK. */
void tsri_decode_a(const tile_product *p, range rows, range terms, float *to, int64_t ld);

/* Writes a row for each MX_BLOCK terms, with whole panels of columns. */
void tsri_decode_b_scales(const tile_product *p, range terms, range columns, float *to, int64_t ld);

/* Gives at most DEPTH terms of B to the panel kernel. `sweep` lacks only the codes' members. */
void tsri_sweep_b(const tile_product *p, range terms, range columns, const panel_product *sweep);

/* ---- The result ---- */

/* Where a patch's sums gather, in f32, from one block of terms to the next. That is C itself if it
 * can be. Some endings need a second buffer, for integer totals or for the C that was given. */
typedef struct {
    const product *w;
    patch part;
    float *sums, *spare;
    int64_t ld;
} gathering;

INLINE bool starts_from_zero(const tile_product *p) { return p->in_integers || p->column_scales; }

/* How many floats of room a patch needs. */
int64_t tsri_room_to_gather(const tile_product *p, int64_t rows, int64_t columns);
gathering tsri_gathering(const product *w, patch part, float *room);

/* These two go around the adding of each block of terms to a piece of the patch. */
destination tsri_open_sums(const gathering *g, patch piece, range terms);
void tsri_close_sums(const gathering *g, patch piece, range terms);
