/* The tile product's way from the chains to C. The sums start as beta C, as in sgemm, unless they
 * are integers or have column scales: then they start from 0, and beta C joins them at the end. */
#include "cpu/tile_product/product.h"
#include "runtime/float_modes.h"

/* This many products of two i8 add up to 2^24 at most, so f32 holds their sum exactly. */
enum { EXACT_TERMS = 4 * DEPTH };

INLINE bool gathers_in_c(const tile_product *p) {
    return p->c.type == TSR_F32 && is_row_major(&p->c) && !starts_from_zero(p);
}

/* An odd number of lines spreads the rows over the sets of the caches. */
INLINE int64_t ld_for(int64_t columns) { return round_up(columns, LINE) | LINE; }

int64_t tsri_room_to_gather(const tile_product *p, int64_t rows, int64_t columns) {
    return gathers_in_c(p) ? 0 : (1 + starts_from_zero(p)) * rows * ld_for(columns);
}

gathering tsri_gathering(const product *w, patch part, float *room) {
    const tile_view *c = &w->p.c;
    if (gathers_in_c(&w->p)) {
        float *corner = (float *)c->data + index_of(c, part.rows.begin, part.columns.begin);
        return (gathering){w, part, corner, corner, c->down.step};
    }
    int64_t ld = ld_for(length_of(part.columns));
    return (gathering){w, part, room, room + starts_from_zero(&w->p) * length_of(part.rows) * ld,
                       ld};
}

INLINE int64_t offset_of(const gathering *g, patch piece) {
    return (piece.rows.begin - g->part.rows.begin) * g->ld + piece.columns.begin -
           g->part.columns.begin;
}

INLINE bool gives_integers(const tile_product *p) { return p->in_integers && p->c.type == TSR_I32; }

static void move_piece(const gathering *g, patch piece, float *buffer, bool to_c) {
    const tile_product *p = &g->w->p;
    if (gathers_in_c(p) || (!to_c && p->beta == 0)) return;
    tile_view ours = buffer_view(buffer, gives_integers(p) ? TSR_I32 : TSR_F32, g->ld);
    tile_view c = view_from(p->c, piece.rows.begin, piece.columns.begin);
    tsri_move_block(&(tile_move){length_of(piece.rows), length_of(piece.columns), to_c ? c : ours,
                                 to_c ? ours : c, .saturates = to_c && p->saturates});
}

destination tsri_open_sums(const gathering *g, patch piece, range terms) {
    const tile_product *p = &g->w->p;
    destination to = {g->sums + offset_of(g, piece), g->ld, &p->alpha, &one};
    if (p->in_integers) to.alpha = terms.begin % EXACT_TERMS ? &one : NULL;
    if (terms.begin > 0) return to;
    to.beta = starts_from_zero(p) ? &zero : &p->beta;
    if (!starts_from_zero(p)) move_piece(g, piece, to.c, false);
    return to;
}

static void end_piece(const gathering *g, patch piece, float *sums, float *spare) {
    const tile_product *p = &g->w->p;
    const tile_product_kernels *k = active_tile_product_kernels();
    int64_t first = g->w->transposed ? piece.rows.begin : piece.columns.begin;
    float *old = p->in_integers ? sums : spare;
    product_ending e = {.rows = length_of(piece.rows),
                        .columns = length_of(piece.columns),
                        .ld = g->ld,
                        .sums = p->k == 0        ? NULL
                                : p->in_integers ? spare
                                                 : sums,
                        .old = old,
                        .out = sums,
                        .scales = p->column_scales ? p->column_scales + first : NULL,
                        .bias = p->bias ? p->bias + first : NULL,
                        .by_rows = g->w->transposed,
                        .alpha = p->alpha,
                        .beta = p->beta,
                        .integer_factors = p->factors.type == TSR_I32 ? p->factors.bits : NULL,
                        .rectifies = p->rectifies,
                        .saturates = p->saturates && p->c.type == TSR_F32,
                        .rounds_again = p->c.type != TSR_F32,
                        .gives_integers = gives_integers(p)};
    bool lacks_c = starts_from_zero(p) || p->k == 0;
    if (lacks_c) move_piece(g, piece, old, false);
    if (p->in_integers) {
        float_modes callers = enter_standard_modes();
        k->end_integers(&e);
        restore_modes(callers);
    } else if (lacks_c || p->bias || p->rectifies || e.saturates) {
        k->end_floats(&e);
    }
    move_piece(g, piece, sums, true);
}

void tsri_close_sums(const gathering *g, patch piece, range terms) {
    const tile_product *p = &g->w->p;
    float *sums = g->sums + offset_of(g, piece);
    float *spare = g->spare + offset_of(g, piece);
    if (p->in_integers && p->k > 0 && (terms.end == p->k || terms.end % EXACT_TERMS == 0))
        active_tile_product_kernels()->add_to_totals(length_of(piece.rows),
                                                     length_of(piece.columns), sums, (void *)spare,
                                                     g->ld, terms.end > EXACT_TERMS);
    if (terms.end == p->k) end_piece(g, piece, sums, spare);
}
