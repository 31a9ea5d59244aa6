/* A few rows of A against a B that stays narrow until it is in registers. B is read in the order in
 * which it lies: down a panel at a time, or across all the columns. With no memory to be had, this
 * path also does any other product, in small patches. */
#include "cpu/tile_product/product.h"

/* A is decoded for `span` terms at a time, and B is swept `width` columns at a time. */
typedef struct {
    int64_t span, width, lda;
    int64_t chains, scales, sums, end; /* where the buffers that follow A's start, in floats */
} plan;

static plan plan_for(const tile_product *p, patch part, int64_t span) {
    int64_t rows = length_of(part.rows), columns = length_of(part.columns);
    plan n = {.span = span, .width = round_up(columns, PANEL)};
    if (runs_down(&p->b)) n.width = min(n.width, p->b.down.step == 1 ? PANEL : 2 * PANEL);
    int64_t blocks = divide_up(min(p->k, span), MX_BLOCK);
    n.lda = (blocks + 1) * MX_BLOCK;
    n.chains = rows * n.lda;
    n.scales = n.chains + rows * (n.width + LINE);
    n.sums = n.scales + (p->b_scales.data ? blocks * n.width : 0);
    n.end = n.sums + tsri_room_to_gather(p, rows, columns);
    return n;
}

INLINE bool raise_for(const tile_product *p, int64_t rows, int64_t columns, float *x, int64_t ld) {
    return p->b.type == TSR_E4M3 && active_tile_product_kernels()->raise_rows(rows, columns, x, ld);
}

static void multiply_span(const gathering *g, const plan *n, patch piece, range span, float *room,
                          bool a_is_raised) {
    const tile_product *p = &g->w->p;
    panel_product sweep = {.rows = length_of(piece.rows),
                           .lda = n->lda,
                           .scales_ld = n->width,
                           .out = room + n->chains,
                           .ld = n->width + LINE,
                           .is_raised = a_is_raised};
    if (p->b_scales.data) {
        tsri_decode_b_scales(p, span, piece.columns, room + n->scales, n->width);
        sweep.is_raised = raise_for(p, divide_up(length_of(span), MX_BLOCK),
                                    length_of(piece.columns), room + n->scales, n->width);
    }
    for (int64_t t = 0; t < length_of(span); t += DEPTH) {
        range terms = piece_at(span.begin + t, DEPTH, span.end);
        sweep.a = room + t;
        if (p->b_scales.data) sweep.scales = room + n->scales + t / MX_BLOCK * n->width;
        tsri_sweep_b(p, terms, piece.columns, &sweep);
        destination to = tsri_open_sums(g, piece, terms);
        active_matmul_kernels()->deliver(length_of(piece.columns), sweep.rows, sweep.out, sweep.ld,
                                         EVERY_DIAGONAL, &to);
        tsri_close_sums(g, piece, terms);
    }
}

static void multiply_with(const product *w, patch part, const plan *n, float *room) {
    gathering g = tsri_gathering(w, part, room + n->sums);
    if (w->p.k == 0) tsri_close_sums(&g, part, (range){0, 0});
    for (int64_t t = 0; t < w->p.k; t += n->span) {
        range span = piece_at(t, n->span, w->p.k);
        tsri_decode_a(&w->p, part.rows, span, room, n->lda);
        bool is_raised = !w->p.b_scales.data &&
                         raise_for(&w->p, length_of(part.rows), length_of(span), room, n->lda);
        for (int64_t j = part.columns.begin; j < part.columns.end; j += n->width)
            multiply_span(&g, n, (patch){part.rows, piece_at(j, n->width, part.columns.end)}, span,
                          room, is_raised);
    }
}

void tsri_multiply_on_stack(const product *w, patch part) {
    enum { ROWS = 4, PER_ROW = DEPTH + MX_BLOCK + 3 * (PANEL + LINE) };
    _Alignas(64) float room[ROWS * PER_ROW + DEPTH / MX_BLOCK * PANEL];
    for (int64_t j = part.columns.begin; j < part.columns.end; j += PANEL) {
        for (int64_t i = part.rows.begin; i < part.rows.end; i += ROWS) {
            patch small = {piece_at(i, ROWS, part.rows.end), piece_at(j, PANEL, part.columns.end)};
            plan n = plan_for(&w->p, small, DEPTH);
            multiply_with(w, small, &n, room);
        }
    }
}

bool tsri_multiply_skinny(execution *e, const product *w, patch part) {
    plan n = plan_for(&w->p, part, runs_down(&w->p.b) ? 16 * DEPTH : 2 * DEPTH);
    float *room = take_scratch(e, n.end * sizeof *room);
    if (room) multiply_with(w, part, &n, room);
    release_scratch(e, room);
    return room;
}
