/* The level-3 core, with decoding as its way of packing. A block of B is decoded into the L2 cache,
 * and the rows of A stream past it. Those are decoded once for each block of terms. */
#include "cpu/tile_product/product.h"

enum { CHUNK_ROWS = 8 * TILE_COLUMNS }; /* of A and C, which are converted while they are close */

typedef struct {
    gathering g;
    float *a, *b, *scales;
    int64_t lda;
} workspace;

static void multiply_by_block(const workspace *s, range terms, range columns) {
    const tile_product *p = &s->g.w->p;
    const matmul_kernels *k = active_matmul_kernels();
    const patch part = s->g.part;
    int64_t depth = length_of(terms);
    panel_product packing = {
        .scales_ld = round_up(length_of(columns), PANEL), .out = s->b, .ld = depth};
    if (p->b_scales.data) {
        tsri_decode_b_scales(p, terms, columns, s->scales, packing.scales_ld);
        packing.scales = s->scales;
    }
    tsri_sweep_b(p, terms, columns, &packing);
    bool is_far = length_of(part.rows) * (length_of(part.columns) + depth) > NEAR_SCALARS;
    for (int64_t i = part.rows.begin; i < part.rows.end; i += CHUNK_ROWS) {
        patch piece = {piece_at(i, CHUNK_ROWS, part.rows.end), columns};
        float *a = s->a + (i - part.rows.begin) * s->lda;
        if (columns.begin == part.columns.begin) tsri_decode_a(p, piece.rows, terms, a, s->lda);
        k->multiply_block(&(block_product){length_of(columns), length_of(piece.rows), depth,
                                           .a = s->b, .a_strip_step = k->tile_rows * depth,
                                           .a_step = k->tile_rows, .b = a, .b_step = 1,
                                           .ldb = s->lda, .to = tsri_open_sums(&s->g, piece, terms),
                                           .far = is_far ? &(forecast){0} : NULL});
        tsri_close_sums(&s->g, piece, terms);
    }
}

bool tsri_multiply_packed(execution *e, const product *w, patch part) {
    int64_t rows = length_of(part.rows), columns = length_of(part.columns);
    int64_t depth = round_up(min(w->p.k, DEPTH), MX_BLOCK);
    int64_t widest =
        min(packed_rows(depth), max(2 * rows, 2 * PANEL)); /* few rows gain nothing from more */
    int64_t width = round_up(divide_up(columns, divide_up(columns, widest)), PANEL);
    int64_t floats = (width + rows + width / MX_BLOCK) * depth;
    float *room =
        take_scratch(e, (floats + tsri_room_to_gather(&w->p, rows, columns)) * sizeof *room);
    if (!room) return false;
    workspace s = {.g = tsri_gathering(w, part, room + floats),
                   .b = room,
                   .a = room + width * depth,
                   .scales = room + (width + rows) * depth,
                   .lda = depth};
    for (int64_t t = 0; t < w->p.k; t += DEPTH)
        for (int64_t j = part.columns.begin; j < part.columns.end; j += width)
            multiply_by_block(&s, piece_at(t, DEPTH, w->p.k), piece_at(j, width, part.columns.end));
    release_scratch(e, room);
    return true;
}
