/* The packed level-3 core, on one thread. A block of A is packed into the L2 cache and B's columns
 * stream past it. The kernel broadcasts B's elements one by one, so B is packed only where its
 * columns do not already lie in memory. */
#include "cpu/matmul.h"

enum {
    CHUNK_COLUMNS = 3 * LINE, /* of B, packed at once: whole tiles and whole vectors */
    PANEL_COLUMNS = (6 << 20) / (DEPTH * SCALAR_BYTES), /* and kept, for the later blocks of A */
    STACK_SCALARS = 2 * DEPTH * LINE, /* a vector's worth of rows, and of columns */
};

typedef struct {
    int64_t rows, columns; /* the most that are packed at once */
    bool keeps_b;          /* there is room for a whole panel */
    scalar *a, *b;
} workspace;

/* Whether a block of op(A) lies in memory just as it is wanted. */
INLINE bool lies_in_memory(const matrix *a, range rows, range columns) {
    if (IS_COMPLEX && a->conjugated) return false;
    if (a->structure == GENERAL) return !a->transposed;
    return a->lower ? rows.begin >= columns.end : rows.end <= columns.begin;
}

INLINE void place_a(const matmul_kernels *k, const matrix *a, range rows, range terms, scalar *room,
                    block_product *block) {
    int64_t height = min(k->tile_rows, (length_of(rows) + k->vector_rows - 1) & -k->vector_rows);
    strips packed = {room, height, height * length_of(terms), height};
    k->pack(a, rows, terms, &packed);
    block->a = room;
    block->a_strip_step = packed.strip_step;
    block->a_step = packed.step;
}

INLINE void place_b(const matmul_kernels *k, const matrix *b, range terms, range columns,
                    scalar *room, bool packs, block_product *block) {
    if (lies_in_memory(b, terms, columns)) {
        block->b = element_at(b, terms.begin, columns.begin);
        block->ldb = b->step;
        return;
    }
    block->b = room;
    block->ldb = round_up(length_of(terms), LINE);
    if (packs) k->pack(b, terms, columns, &(strips){room, DEPTH, 0, block->ldb});
}

/* One block of A, times a panel of B. */
INLINE void multiply_panel(const matmul *p, const workspace *w, range rows, range terms,
                           range panel, bool packs_b) {
    static const scalar one = 1;
    const matmul_kernels *k = active_matmul_kernels();
    block_product block;
    block.rows = length_of(rows);
    block.depth = length_of(terms);
    block.ldc = p->ldc;
    block.alpha = p->alpha;
    block.beta = terms.begin == 0 ? p->beta : &one;
    place_a(k, &p->a, rows, terms, w->a, &block);
    for (range columns = {0, panel.begin}; columns.end < panel.end;) {
        columns = (range){columns.end, panel.end};
        if (!lies_in_memory(&p->b, terms, columns))
            columns.end = min(columns.begin + w->columns, columns.end);
        int64_t kept = w->keeps_b ? (columns.begin - panel.begin) * round_up(block.depth, LINE) : 0;
        place_b(k, &p->b, terms, columns, w->b + kept, packs_b, &block);
        block.columns = length_of(columns);
        block.c = p->c + rows.begin + columns.begin * p->ldc;
        k->multiply_block(&block);
    }
}

static void multiply_with(const matmul *p, range rows, range columns, const workspace *w) {
    int64_t width = w->keeps_b ? PANEL_COLUMNS : length_of(columns);
    for (int64_t j = columns.begin; j < columns.end; j += width)
        for (int64_t t = 0; t < p->k; t += DEPTH)
            for (int64_t i = rows.begin; i < rows.end; i += w->rows)
                multiply_panel(p, w, piece_at(i, w->rows, rows.end), piece_at(t, DEPTH, p->k),
                               piece_at(j, width, columns.end), i == rows.begin || !w->keeps_b);
}

static __attribute__((noinline)) void multiply_on_stack(const matmul *p, range rows, range columns,
                                                        workspace *w, int64_t depth) {
    _Alignas(64) scalar room[STACK_SCALARS];
    multiply_with(p, rows, columns,
                  &(workspace){w->rows, w->columns, false, room, room + w->rows * depth});
}

void multiply_part(const matmul *p, range rows, range columns) {
    int64_t depth = round_up(min(p->k, DEPTH), LINE);
    int64_t height = round_up(length_of(rows), LINE);
    int64_t width = round_up(length_of(columns), LINE);
    workspace w = {.rows = min(height, packed_rows()), .columns = min(width, CHUNK_COLUMNS)};
    if (w.rows > 2 * LINE)
        w.rows = round_up(w.rows, 4 * LINE); /* a last strip takes a whole one's room */
    if ((w.rows + w.columns) * depth > STACK_SCALARS) {
        w.keeps_b = height > w.rows && !lies_in_memory(&p->b, (range){0, p->k}, columns);
        int64_t scalars = (w.rows + (w.keeps_b ? min(width, PANEL_COLUMNS) : w.columns)) * depth;
        w.a = tsri_scratch(SCRATCH_OF_TASK, scalars * sizeof(scalar));
        if (w.a) {
            w.b = w.a + w.rows * depth;
            multiply_with(p, rows, columns, &w);
            return;
        }
        w.rows = w.columns = LINE;
    }
    multiply_on_stack(p, rows, columns, &w, depth);
}
