/* The level-3 core, on one thread. A block of A is packed into the L2 cache and B's columns stream
 * past it. The kernel broadcasts B's elements one by one, so B is packed only where its columns do
 * not already lie in memory. What would be used only a few times is not packed at all.
 *
 * With `adds_mirror`, the one block has the terms of A B and then those of B^T A^T. */
#include "cpu/matmul/matmul.h"

enum {
    CHUNK_COLUMNS = 3 * LINE, /* of B, packed at once: whole tiles and whole vectors */
    PANEL_COLUMNS = (6 << 20) / (DEPTH * SCALAR_BYTES), /* and kept, for the later blocks of A */
    SHALLOW = 64,                     /* a strip of this many terms fills half of the L1 cache */
    STACK_SCALARS = 2 * DEPTH * LINE, /* a vector's worth of rows, and of columns */
};

typedef struct {
    const matmul *p;
    const matmul_kernels *k;
    bool packs_a, packs_b;
    int64_t rows, columns; /* the most that are packed at once */
    bool keeps_b;          /* there is room for a whole panel */
    int64_t kept_end;      /* and the columns up to this one are in it */
    scalar *a, *b;
    forecast next_a;
    block_product block;
} workspace;

INLINE int products_in(const matmul *p) { return !IS_COMPLEX && p->adds_mirror ? 2 : 1; }

/* The kernel conjugates, so that packing or not changes no bit. */
INLINE void pack(const workspace *w, const matrix *a, bool mirror, range rows, range columns,
                 strips packed) {
    matrix plain = *a;
    plain.transposed ^= mirror;
    plain.conjugated = false;
    w->k->pack(&plain, rows, columns, &packed);
}

INLINE void place_a(workspace *w, range rows, range terms) {
    const matmul *p = w->p;
    block_product *block = &w->block;
    if (!w->packs_a) {
        block->a = p->a.base + rows.begin + terms.begin * p->a.step;
        block->a_strip_step = w->k->tile_rows;
        block->a_step = p->a.step;
        return;
    }
    int64_t vector = w->k->vector_rows;
    int64_t height = min(w->k->tile_rows, (length_of(rows) + vector - 1) & -vector);
    block->a = w->a;
    block->a_strip_step = height * block->depth;
    block->a_step = height;
    for (int mirror = 0; mirror < products_in(p); mirror++)
        pack(w, mirror ? &p->b : &p->a, mirror, rows, terms,
             (strips){w->a + mirror * height * length_of(terms), height, block->a_strip_step,
                      height});
}

/* Whether this block of B is used where it lies. */
INLINE bool stays_in_place(const workspace *w, range terms, range columns) {
    const matrix *b = &w->p->b;
    if (b->structure == GENERAL) return !w->packs_b;
    return b->lower ? terms.begin >= columns.end : terms.end <= columns.begin;
}

INLINE void place_b(workspace *w, range terms, range columns, int64_t panel_begin) {
    const matmul *p = w->p;
    block_product *block = &w->block;
    if (stays_in_place(w, terms, columns)) {
        block->b_step = row_step_of(&p->b);
        block->ldb = column_step_of(&p->b);
        block->b = p->b.base + terms.begin * block->b_step + columns.begin * block->ldb;
        return;
    }
    block->b_step = 1;
    block->ldb = products_in(p) * round_up(length_of(terms), LINE);
    scalar *room = w->b + (w->keeps_b ? (columns.begin - panel_begin) * block->ldb : 0);
    block->b = room;
    if (w->keeps_b && columns.end <= w->kept_end) return;
    w->kept_end = columns.end;
    for (int mirror = 0; mirror < products_in(p); mirror++)
        pack(w, mirror ? &p->a : &p->b, mirror, terms, columns,
             (strips){room + mirror * length_of(terms), DEPTH, 0, block->ldb});
}

/* One block of A, times a panel of B. */
INLINE void multiply_panel(workspace *w, range rows, range terms, range panel) {
    const matmul *p = w->p;
    block_product *block = &w->block;
    diagonal_range held = diagonals_of_c(p);
    block->rows = length_of(rows);
    block->depth = products_in(p) * length_of(terms);
    block->to.beta = terms.begin == 0 ? p->beta : &one;
    place_a(w, rows, terms);
    for (range columns = {0, panel.begin}; columns.end < min(panel.end, rows.end - held.begin);) {
        columns = (range){columns.end, panel.end};
        if (!stays_in_place(w, terms, columns))
            columns = piece_at(columns.begin, w->columns, columns.end);
        if (rows.begin - (columns.end - 1) >= held.end) continue;
        place_b(w, terms, columns, panel.begin);
        block->columns = length_of(columns);
        block->to.c = p->c + rows.begin + columns.begin * p->ldc;
        if (p->c_structure == GENERAL)
            w->k->multiply_block(block);
        else
            multiply_half_block(block, seen_from(held, rows.begin, columns.begin), p->c_structure);
    }
}

/* The next block of A is fetched during the last tiles of this one. */
INLINE void foresee(workspace *w, range rows, range terms, int64_t elements_before) {
    const matrix *a = &w->p->a;
    w->next_a = (forecast){0};
    if (a->structure != GENERAL || length_of(terms) <= 0 || w->p->m * w->p->k <= NEAR_SCALARS)
        return;
    int64_t count = length_of(a->transposed ? rows : terms);
    int64_t runs = elements_before * RUNS / (w->k->tile_rows * TILE_COLUMNS);
    if (w->p->c_structure != GENERAL) runs = 0;
    w->next_a = (forecast){corner_of(*a, rows.begin, terms.begin).base, a->step,
                           length_of(a->transposed ? terms : rows), count, min(count - runs, 0)};
}

static void multiply_with(workspace *w, range rows, range columns) {
    const matmul *p = w->p;
    diagonal_range held = diagonals_of_c(p);
    int64_t width = w->keeps_b ? PANEL_COLUMNS : length_of(columns);
    for (int64_t j = columns.begin; j < columns.end; j += width) {
        range panel = piece_at(j, width, columns.end);
        range met = {max(rows.begin, j + held.begin), min(rows.end, panel.end - 1 + held.end)};
        for (int64_t t = 0; t < p->k; t += DEPTH) {
            w->kept_end = j;
            for (int64_t i = met.begin; i < met.end; i += w->rows) {
                range these = piece_at(i, w->rows, met.end);
                bool last = these.end == met.end;
                if (w->block.far)
                    foresee(w, piece_at(last ? met.begin : these.end, w->rows, met.end),
                            piece_at(last ? t + DEPTH : t, DEPTH, p->k),
                            length_of(these) * length_of(panel));
                multiply_panel(w, these, piece_at(t, DEPTH, p->k), panel);
            }
        }
    }
}

NOT_INLINE void multiply_on_stack(workspace *w, range rows, range columns, int64_t scalars_of_a) {
    _Alignas(64) scalar room[STACK_SCALARS];
    w->keeps_b = false;
    w->a = room;
    w->b = room + scalars_of_a;
    multiply_with(w, rows, columns);
    w->a = w->b = NULL;
    w->block.a = w->block.b = NULL;
}

/* Packing pays for an operand that is scattered over many pages, and is used often enough. A strip
 * of a shallow one stays in the L1 cache as it is. */
INLINE bool is_worth_packing(int64_t uses, int64_t depth, int64_t step) {
    return uses > (depth > SHALLOW ? 2 : 10) && step > TALLEST_TILE &&
           depth * step > NEAR_SCALARS / 8;
}

/* Columns that lie whole pages apart share a few sets of the L1 cache, and a low tile has too
 * little arithmetic to hide their misses. */
INLINE bool packs_b(const matmul_kernels *k, const matmul *p, int64_t rows, int64_t depth) {
    if (p->adds_mirror || p->b.structure != GENERAL) return true;
    bool aliases = p->b.step % (4096 / SCALAR_BYTES) == 0;
    bool far = aliases || p->n * p->k > 2 * NEAR_SCALARS; /* each term would wait for a line */
    if (p->b.transposed)
        return is_worth_packing(far ? 2 * rows / LINE : rows / TALLEST_TILE, depth, p->b.step);
    return k->tile_rows < TALLEST_TILE && rows >= 256 && aliases;
}

/* With very few terms, the hardware follows C by itself and prefetching outlasts a tile. */
INLINE bool is_worth_prefetching(const matmul *p) {
    return p->k > TILE_COLUMNS * PARTS && (p->m + p->k) * p->n + p->m * p->k > NEAR_SCALARS;
}

void multiply_part(execution *e, const matmul *p, range rows, range columns) {
    int64_t depth = products_in(p) * round_up(min(p->k, DEPTH), LINE);
    int64_t height = round_up(length_of(rows), LINE), width = round_up(length_of(columns), LINE);
    workspace w;
    w.p = p;
    w.k = active_matmul_kernels();
    w.packs_a = p->adds_mirror || p->a.structure != GENERAL || p->a.transposed ||
                is_worth_packing(length_of(columns) / TILE_COLUMNS, depth, p->a.step);
    w.packs_b = packs_b(w.k, p, height, depth);
    w.block.to.ldc = p->ldc;
    w.block.to.alpha = p->alpha;
    w.block.a_conjugated = p->a.conjugated;
    w.block.b_conjugated = p->b.conjugated;
    w.block.pauses = w.block.resumes = false;
    w.block.far = is_worth_prefetching(p) ? &w.next_a : NULL;
    w.rows = min(height, packed_rows(depth));
    if (!w.packs_a && !w.packs_b && depth <= SHALLOW && length_of(columns) <= SHALLOW)
        w.rows = min(height, TALLEST_TILE * (SHALLOW / (int)depth));
    if (w.rows > 2 * LINE) /* a last strip takes a whole one's room */
        w.rows = round_up(w.rows, TALLEST_TILE);
    w.columns = min(width, CHUNK_COLUMNS);
    if ((w.packs_a * w.rows + w.packs_b * w.columns) * depth > STACK_SCALARS) {
        w.keeps_b = height > w.rows && w.packs_b;
        int64_t scalars = (w.rows + (w.keeps_b ? min(width, PANEL_COLUMNS) : w.columns)) * depth;
        w.a = take_scratch(e, scalars * sizeof(scalar));
        if (w.a) {
            w.b = w.a + w.rows * depth;
            multiply_with(&w, rows, columns);
            release_scratch(e, w.a);
            return;
        }
        w.rows = w.columns = LINE;
    }
    multiply_on_stack(&w, rows, columns, w.packs_a * w.rows * depth);
}
