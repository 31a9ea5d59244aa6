/* The way from the chains of a product of tiles to C. What an accumulator's two buffers hold:
 *
 *     product             sums                                   spare
 *     plain               beta C, plus alpha times each chain
 *     with column scales  alpha times each chain                 at the end, the old C
 *     of integers         the chains of up to EXACT_I8_TERMS;    the totals, in i32
 *                         at the end, the old C
 *
 * The ending always leaves the result in `sums`, and a move then converts it into C. */
#include "cpu/tile_product/product.h"
#include "runtime/float_modes.h"

/* ---- The buffers ---- */

INLINE bool accumulates_in_c(const tile_product *p) {
    return p->c.type == TSR_F32 && is_row_major(&p->c) && !starts_from_zero(p);
}

/* An odd number of cache lines spreads the rows over the sets of the caches. */
INLINE int64_t ld_for(int64_t columns) { return round_up(columns, CACHE_LINE) | CACHE_LINE; }

int64_t tsri_accumulator_floats(const tile_product *p, int64_t rows, int64_t columns) {
    if (accumulates_in_c(p)) return 0;
    int buffers = starts_from_zero(p) ? 2 : 1;
    return buffers * rows * ld_for(columns);
}

/* Without a second buffer, `spare` is the first. A product with no terms reads the old C there. */
accumulator tsri_accumulator_in(float *room, const oriented_product *product, c_rectangle part) {
    const tile_product *p = &product->p;
    accumulator sums = {.product = product, .part = part};
    if (accumulates_in_c(p)) {
        sums.sums = (float *)p->c.data + index_of(&p->c, part.rows.begin, part.columns.begin);
        sums.ld = p->c.down.step;
    } else {
        sums.sums = room;
        sums.ld = ld_for(length_of(part.columns));
    }
    sums.spare = starts_from_zero(p) ? room + length_of(part.rows) * sums.ld : sums.sums;
    return sums;
}

/* Where a piece starts in either buffer. */
INLINE int64_t offset_of(const accumulator *sums, c_rectangle piece) {
    int64_t i = piece.rows.begin - sums->part.rows.begin;
    int64_t j = piece.columns.begin - sums->part.columns.begin;
    assert(i >= 0 && piece.rows.end <= sums->part.rows.end);
    assert(j >= 0 && piece.columns.end <= sums->part.columns.end);
    return i * sums->ld + j;
}

/* ---- Between C and a buffer ---- */

INLINE bool gives_integers(const tile_product *p) { return p->in_integers && p->c.type == TSR_I32; }

/* The move of a piece from C into a buffer. */
INLINE tile_move move_from_c(const accumulator *sums, c_rectangle piece, float *buffer) {
    const tile_product *p = &sums->product->p;
    return (tile_move){.rows = length_of(piece.rows),
                       .columns = length_of(piece.columns),
                       .to = buffer_view(buffer, gives_integers(p) ? TSR_I32 : TSR_F32, sums->ld),
                       .from = view_from(p->c, piece.rows.begin, piece.columns.begin)};
}

/* C is not read if beta is 0. */
static void load_old_c(const accumulator *sums, c_rectangle piece, float *buffer) {
    const tile_product *p = &sums->product->p;
    if (accumulates_in_c(p) || p->beta == 0) return;
    tile_move move = move_from_c(sums, piece, buffer);
    tsri_move_block(&move);
}

static void store_in_c(const accumulator *sums, c_rectangle piece, float *buffer) {
    const tile_product *p = &sums->product->p;
    if (accumulates_in_c(p)) return;
    tile_move move = move_from_c(sums, piece, buffer);
    SWAP(move.to, move.from);
    move.saturates = p->saturates;
    tsri_move_block(&move);
}

/* ---- Before and after a block of terms ---- */

destination tsri_open_sums(const accumulator *sums, c_rectangle piece, range terms) {
    const tile_product *p = &sums->product->p;
    destination to = {.c = sums->sums + offset_of(sums, piece),
                      .ldc = sums->ld,
                      .alpha = &p->alpha,
                      .beta = &one};
    /* Integers meet alpha only at the end. Without any alpha, the kernel overwrites the sums, which
     * is right when those have just moved on into the totals. */
    if (p->in_integers) to.alpha = terms.begin % EXACT_I8_TERMS == 0 ? NULL : &one;
    if (terms.begin > 0) return to;
    if (starts_from_zero(p)) {
        to.beta = &zero;
    } else {
        to.beta = &p->beta;
        load_old_c(sums, piece, to.c);
    }
    return to;
}

/* `first` and `second` are the piece's corners in the two buffers. */
static void end_piece(const accumulator *sums, c_rectangle piece, float *first, float *second) {
    const tile_product *p = &sums->product->p;
    bool by_rows = sums->product->transposed;
    int64_t first_scale = by_rows ? piece.rows.begin : piece.columns.begin;
    const float *totals = p->in_integers ? second : first;
    float *old = p->in_integers ? first : second;
    product_ending ending = {.rows = length_of(piece.rows),
                             .columns = length_of(piece.columns),
                             .ld = sums->ld,
                             .sums = p->k > 0 ? totals : NULL,
                             .old = old,
                             .out = first,
                             .scales = p->column_scales ? p->column_scales + first_scale : NULL,
                             .bias = p->bias ? p->bias + first_scale : NULL,
                             .by_rows = by_rows,
                             .alpha = p->alpha,
                             .beta = p->beta,
                             .integer_factors = p->factors.type == TSR_I32 ? p->factors.bits : NULL,
                             .rectifies = p->rectifies,
                             .saturates = p->saturates && p->c.type == TSR_F32,
                             .rounds_again = p->c.type != TSR_F32,
                             .gives_integers = gives_integers(p)};
    bool lacks_old_c = starts_from_zero(p) || p->k == 0;
    if (lacks_old_c) load_old_c(sums, piece, old);
    const tile_product_kernels *kernels = active_tile_product_kernels();
    if (p->in_integers) {
        float_modes callers = enter_standard_modes();
        kernels->end_integers(&ending);
        restore_modes(callers);
    } else if (lacks_old_c || ending.bias || ending.rectifies || ending.saturates) {
        kernels->end_floats(&ending);
    }
    store_in_c(sums, piece, first);
}

void tsri_close_sums(const accumulator *sums, c_rectangle piece, range terms) {
    const tile_product *p = &sums->product->p;
    float *first = sums->sums + offset_of(sums, piece);
    float *second = sums->spare + offset_of(sums, piece);
    bool is_last = terms.end == p->k;
    if (p->in_integers && p->k > 0 && (is_last || terms.end % EXACT_I8_TERMS == 0)) {
        bool has_totals = terms.end > EXACT_I8_TERMS;
        active_tile_product_kernels()->add_to_totals(length_of(piece.rows),
                                                     length_of(piece.columns), first,
                                                     (void *)second, sums->ld, has_totals);
    }
    if (is_last) end_piece(sums, piece, first, second);
}
