/* A few rows of A against a B that stays narrow until it is in registers. B is read in the order in
 * which it lies: down a panel at a time, or across all the columns. With no memory to be had, this
 * path also does any other product, in small patches. */
#include "cpu/tile/product.h"

enum {
    LONGEST_SPAN = 16 * DEPTH,
    STACK_ROWS = 4,
    STACK_FLOATS = STACK_ROWS * (DEPTH + MX_BLOCK + 3 * (PANEL + LINE)) + DEPTH / MX_BLOCK * PANEL,
};

/* A is decoded for `span` terms at a time, and B is swept `width` columns at a time. */
typedef struct {
    int64_t span, width;
    int64_t lda, chains, scales, sums,
        floats; /* where each buffer starts after A's, and their end */
} plan;

static plan plan_for(const tile_product *p, patch part, int64_t longest_span) {
    int64_t rows = length_of(part.rows);
    int64_t columns = length_of(part.columns);
    bool down = runs_down(&p->b);
    plan n = {.span = down ? longest_span : DEPTH,
              .width = down ? min(2 * PANEL, round_up(columns, PANEL)) : round_up(columns, PANEL)};
    int64_t blocks = divide_up(min(p->k, n.span), MX_BLOCK);
    n.lda = (blocks + 1) * MX_BLOCK;
    n.chains = rows * n.lda;
    n.scales = n.chains + rows * (n.width + LINE);
    n.sums = n.scales + (p->b_scales.data ? blocks * n.width : 0);
    n.floats = n.sums + tsri_room_to_gather(p, rows, columns);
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

static __attribute__((cold, noinline)) void multiply_on_stack(const product *w, patch part) {
    _Alignas(64) float room[STACK_FLOATS];
    for (int64_t j = part.columns.begin; j < part.columns.end; j += PANEL) {
        for (int64_t i = part.rows.begin; i < part.rows.end; i += STACK_ROWS) {
            patch small = {piece_at(i, STACK_ROWS, part.rows.end),
                           piece_at(j, PANEL, part.columns.end)};
            plan n = plan_for(&w->p, small, DEPTH);
            multiply_with(w, small, &n, room);
        }
    }
}

void tsri_multiply_skinny(const product *w, patch part) {
    plan n = plan_for(&w->p, part, LONGEST_SPAN);
    float *room = tsri_scratch(SCRATCH_OF_TASK, n.floats * sizeof *room);
    if (room)
        multiply_with(w, part, &n, room);
    else
        multiply_on_stack(w, part);
}
