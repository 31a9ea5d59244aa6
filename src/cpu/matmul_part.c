/* The packed level-3 core, on one thread. A block of A is packed into the L2 cache and B's columns
 * stream past it. The kernel broadcasts B's elements one by one, so B is packed only where its
 * columns do not already lie in memory. */
#include "cpu/matmul.h"

enum {
    PACKED_COLUMNS = 3 * LINE,        /* whole tiles and whole vectors */
    STACK_SCALARS = 2 * DEPTH * LINE, /* a vector's worth of rows, and of columns */
};

typedef struct {
    int64_t rows, columns; /* the most that fit */
    scalar *a, *b;
} workspace;

typedef struct {
    range rows, columns;
} part;

/* Whether a block of op(A) lies in memory just as it is wanted. */
INLINE bool lies_in_memory(const matrix *a, range rows, range columns) {
    if (IS_COMPLEX && a->conjugated) return false;
    if (a->structure == GENERAL) return !a->transposed;
    return a->lower ? rows.begin >= columns.end : rows.end <= columns.begin;
}

INLINE void place_a(const kernels *k, const matrix *a, range rows, range terms, scalar *room,
                    block_product *block) {
    int64_t height = min(k->tile_rows, (length_of(rows) + k->vector_rows - 1) & -k->vector_rows);
    strips packed = {room, height, height * length_of(terms), height};
    k->pack(a, rows, terms, &packed);
    block->a = room;
    block->a_strip_step = packed.strip_step;
    block->a_step = packed.step;
}

INLINE void place_b(const kernels *k, const matrix *b, range terms, range columns, scalar *room,
                    block_product *block) {
    if (lies_in_memory(b, terms, columns)) {
        block->b = element_at(b, terms.begin, columns.begin);
        block->ldb = b->step;
        return;
    }
    block->b = room;
    block->ldb = round_up(length_of(terms), LINE);
    k->pack(b, terms, columns, &(strips){room, DEPTH, 0, block->ldb});
}

static void multiply_with(const matmul *p, const part *share, const workspace *w) {
    static const scalar one = 1;
    const kernels *k = active_kernels();
    for (int64_t i = share->rows.begin; i < share->rows.end; i += w->rows) {
        range rows = {i, min(i + w->rows, share->rows.end)};
        for (int64_t t = 0; t < p->k; t += DEPTH) {
            range terms = {t, min(t + DEPTH, p->k)};
            block_product block;
            block.rows = length_of(rows);
            block.depth = length_of(terms);
            block.ldc = p->ldc;
            block.alpha = p->alpha;
            block.beta = t == 0 ? p->beta : &one;
            place_a(k, &p->a, rows, terms, w->a, &block);
            for (range columns = {0, share->columns.begin}; columns.end < share->columns.end;) {
                columns = (range){columns.end, share->columns.end};
                if (!lies_in_memory(&p->b, terms, columns))
                    columns.end = min(columns.begin + w->columns, columns.end);
                place_b(k, &p->b, terms, columns, w->b, &block);
                block.columns = length_of(columns);
                block.c = p->c + i + columns.begin * p->ldc;
                k->multiply_block(&block);
            }
        }
    }
}

static __attribute__((noinline)) void multiply_on_stack(const matmul *p, const part *share,
                                                        int64_t rows, int64_t columns,
                                                        int64_t depth) {
    _Alignas(64) scalar room[STACK_SCALARS];
    multiply_with(p, share, &(workspace){rows, columns, room, room + rows * depth});
}

void multiply_part(const matmul *p, range all_rows, range all_columns) {
    const part *share = &(part){all_rows, all_columns};
    int64_t depth = round_up(min(p->k, DEPTH), LINE);
    int64_t rows = min(round_up(length_of(share->rows), LINE), packed_rows());
    if (rows > 2 * LINE)
        rows = round_up(rows, 4 * LINE); /* a last strip takes a whole one's room */
    int64_t columns = min(round_up(length_of(share->columns), LINE), PACKED_COLUMNS);
    int64_t scalars = (rows + columns) * depth;
    if (scalars <= STACK_SCALARS) {
        multiply_on_stack(p, share, rows, columns, depth);
        return;
    }
    scalar *room = tsri_scratch(SCRATCH_OF_TASK, scalars * sizeof *room);
    if (room)
        multiply_with(p, share, &(workspace){rows, columns, room, room + rows * depth});
    else
        multiply_on_stack(p, share, LINE, LINE, depth);
}
