/* A part of a product by chains, on one thread: the loops over blocks, and the room for packing.
 * From the outside in, they go over the columns that are kept, the terms, and the rows of A. */
#include "cpu/matmul/blocking.h"

/* Without scratch memory, this holds one line of rows of A and as many columns of B. */
enum { STACK_SCALARS = 2 * DEPTH * LINE };

typedef struct {
    blocking how;
    range rows, columns, terms;
    int64_t block_rows;
    scalar *room_for_a;
    room_for_b b;
} part;

/* The columns of B that are kept, which BLIS calls NC. They should stay in the L3 cache. */
INLINE int64_t kept_columns(void) {
    return machine()->operands.filling_l3 / 2 / (DEPTH * SCALAR_BYTES);
}

/* The block that comes after this one: the next rows, or else the first with the next terms. */
INLINE forecast forecast_after(const part *s, range all_rows, range rows, range terms,
                               range columns) {
    range next_rows = piece_at(rows.end, s->block_rows, all_rows.end);
    range next_terms = terms;
    if (rows.end == all_rows.end) {
        next_rows = piece_at(all_rows.begin, s->block_rows, all_rows.end);
        next_terms = piece_at(terms.end, DEPTH, s->terms.end);
    }
    return forecast_of_a(&s->how, next_rows, next_terms, length_of(rows) * length_of(columns));
}

static void multiply_blocks(part *s) {
    forecast next_a;
    block_product product;
    product.far = s->how.prefetches ? &next_a : NULL;
    int64_t width = s->b.keeps ? kept_columns() : length_of(s->columns);
    for (int64_t j = s->columns.begin; j < s->columns.end; j += width) {
        range columns = piece_at(j, width, s->columns.end);
        range all_rows = rows_beside(s->how.p, s->rows, columns);
        for (int64_t t = s->terms.begin; t < s->terms.end; t += DEPTH) {
            range terms = piece_at(t, DEPTH, s->terms.end);
            s->b.kept = (range){j, j};
            for (int64_t i = all_rows.begin; i < all_rows.end; i += s->block_rows) {
                range rows = piece_at(i, s->block_rows, all_rows.end);
                if (product.far) next_a = forecast_after(s, all_rows, rows, terms, columns);
                if (s->how.packs_a) pack_a(&s->how, rows, terms, s->room_for_a);
                place_a(&s->how, rows, terms, s->room_for_a, &product);
                multiply_columns(&s->how, rows, terms, columns, &s->b, &product);
            }
        }
    }
}

INLINE int64_t scalars_of_a(const part *s) {
    return s->how.packs_a ? s->block_rows * s->how.depth : 0;
}

INLINE int64_t scalars_of_b(const part *s) {
    int64_t columns = s->b.chunk;
    if (s->b.keeps) columns = min(round_up(length_of(s->columns), LINE), kept_columns());
    return s->how.packs_b ? columns * s->how.depth : 0;
}

INLINE void multiply_in(scalar *room, part *s) {
    s->room_for_a = room;
    s->b.start = room + scalars_of_a(s);
    multiply_blocks(s);
    s->room_for_a = NULL;
    s->b.start = NULL;
}

NOT_INLINE void multiply_on_stack(part *s) {
    _Alignas(CACHE_LINE_BYTES) scalar room[STACK_SCALARS];
    assert(scalars_of_a(s) + scalars_of_b(s) <= STACK_SCALARS);
    multiply_in(room, s);
}

INLINE int64_t choose_block_rows(const blocking *how, int64_t rows, int64_t columns) {
    int64_t most = packed_rows(how->depth);
    /* If nothing is packed and B is small, a block of A may as well stay in the L1 cache. */
    if (!how->packs_a && !how->packs_b && how->depth <= SHALLOW && columns <= SHALLOW)
        most = TALLEST_STRIP * (SHALLOW / (int)how->depth);
    int64_t height = min(round_up(rows, LINE), most);
    /* Once there may be two strips, the last takes a whole one's room. */
    return height > 2 * LINE ? round_up(height, TALLEST_STRIP) : height;
}

void multiply_part(execution *e, const matmul *p, range rows, range columns, range terms) {
    assert(rows.begin % LINE == 0 && columns.begin % LINE == 0 && terms.begin % DEPTH == 0);
    assert(p->alpha || length_of(terms) <= DEPTH);
    part s;
    s.how = blocking_for(p, length_of(rows), length_of(columns));
    s.rows = rows;
    s.columns = columns;
    s.terms = terms;
    s.block_rows = choose_block_rows(&s.how, length_of(rows), length_of(columns));
    s.b.chunk = min(round_up(length_of(columns), LINE), CHUNK_COLUMNS);
    s.b.keeps = false;
    if (scalars_of_a(&s) + scalars_of_b(&s) <= STACK_SCALARS) {
        multiply_on_stack(&s);
        return;
    }

    s.b.keeps = s.how.packs_b && length_of(rows) > s.block_rows;
    scalar *room = take_scratch(e, (scalars_of_a(&s) + scalars_of_b(&s)) * sizeof *room);
    if (room) {
        multiply_in(room, &s);
        release_scratch(e, room);
    } else {
        s.block_rows = LINE;
        s.how.strip_height = min(s.how.strip_height, LINE);
        s.b = (room_for_b){.chunk = LINE, .keeps = false};
        multiply_on_stack(&s);
    }
}
