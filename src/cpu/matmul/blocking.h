/* How the operands of a product by chains reach the kernel. A block of A is packed into the L2
 * cache, and the columns of B stream past it:
 *
 *                      +--+--+--+--+--+
 *                terms |  |  |  |  |  |  B, in chunks of a few panels
 *                      +--+--+--+--+--+
 *          +-------+   +--------------+
 *     rows |-------|   |              |
 *          |-------|   |      C       |
 *          +-------+   +--------------+
 *          A, in strips
 *
 * Unlike BLIS's, the kernel broadcasts B's elements one by one from wherever they are. So B is
 * packed only where its columns do not already lie in memory, and an A that would be used only a
 * few times is not packed at all. The kernel also conjugates, so packing or not changes no bit.
 *
 * With `adds_mirror`, the one block has the terms of A B and then those of B^T A^T. */
#pragma once

#include "cpu/matmul/matmul.h"

enum {
    /* The columns of B that are packed at once. They are whole panels and whole vectors. */
    CHUNK_COLUMNS = 3 * LINE,
    /* A strip with this many terms fills half of the L1 cache. */
    SHALLOW = SMALLEST_L1_BYTES / 2 / (TALLEST_STRIP * SCALAR_BYTES),
};

typedef struct {
    const matmul *p;
    const matmul_kernels *kernels;
    int64_t depth;        /* of a packed block, in whole lines */
    int64_t strip_height; /* of packed A. A lone strip is no higher than its whole vectors. */
    bool packs_a, packs_b, prefetches;
} blocking;

typedef struct {
    scalar *start;
    int64_t chunk; /* columns */
    /* Whether it keeps the chunks side by side for the later blocks of A, or holds one at a time.
     * It then has the columns of `kept`. */
    bool keeps;
    range kept;
} room_for_b;

INLINE int products_in(const matmul *p) { return !IS_COMPLEX && p->adds_mirror ? 2 : 1; }

/* Whether a block whose terms lie `step` apart repays packing, if each element is used so often.
 * Packing costs a pass over it, and saves misses of the TLB and the L1 cache at each use. */
INLINE bool is_worth_packing(int64_t uses, int64_t depth, int64_t step) {
    enum {
        MOST_USES_IN_PLACE = 2,
        MOST_SHALLOW_USES_IN_PLACE = 10, /* A shallow strip stays in L1 wherever it lies. */
        COMPACT_PAGES = 16,              /* So few pages stay in the TLB. */
    };
    if (uses <= (depth > SHALLOW ? MOST_USES_IN_PLACE : MOST_SHALLOW_USES_IN_PLACE)) return false;
    bool is_like_a_strip = step <= TALLEST_STRIP;
    return !is_like_a_strip && depth * step > COMPACT_PAGES * PAGE_BYTES / SCALAR_BYTES;
}

INLINE bool should_pack_a(const matmul *p, int64_t columns, int64_t depth) {
    if (p->adds_mirror || p->a.structure != GENERAL || p->a.transposed) return true;
    return is_worth_packing(columns / PANEL_COLUMNS, depth, p->a.step);
}

INLINE bool should_pack_b(const matmul_kernels *k, const matmul *p, int64_t rows, int64_t depth) {
    enum { ROWS_THAT_REPAY_ALIASED = 256 };
    if (p->adds_mirror || p->b.structure != GENERAL) return true;
    /* Columns that lie whole pages apart share a few sets of the L1 cache. Only a low strip has too
     * little arithmetic to hide their misses. */
    bool aliases = p->b.step % (PAGE_BYTES / SCALAR_BYTES) == 0;
    if (!p->b.transposed)
        return aliases && k->strip_rows < TALLEST_STRIP && rows >= ROWS_THAT_REPAY_ALIASED;
    /* Each term of a transposed B is in another line. If those miss, packing pays sooner. */
    bool misses = aliases || p->n * p->k > machine()->operands.filling_l2 / SCALAR_BYTES;
    int64_t rows_per_use = misses ? LINE / 2 : TALLEST_STRIP;
    return is_worth_packing(rows / rows_per_use, depth, p->b.step);
}

/* With very few terms, the hardware follows C by itself, and a register block is done before its
 * prefetches are. */
INLINE bool should_prefetch(const matmul *p) {
    int64_t scalars = p->m * p->k + p->k * p->n + p->m * p->n;
    return p->k > PANEL_COLUMNS * PARTS && scalars > scalars_within_l2();
}

/* For a part of C with so many rows and columns. */
INLINE blocking blocking_for(const matmul *p, int64_t rows, int64_t columns) {
    const matmul_kernels *k = active_matmul_kernels();
    int64_t depth = products_in(p) * round_up(min(p->k, DEPTH), LINE);
    int64_t in_whole_vectors = (rows + k->vector_rows - 1) & -k->vector_rows;
    return (blocking){.p = p,
                      .kernels = k,
                      .depth = depth,
                      .strip_height = min(k->strip_rows, in_whole_vectors),
                      .packs_a = should_pack_a(p, columns, depth),
                      .packs_b = should_pack_b(k, p, round_up(rows, LINE), depth),
                      .prefetches = should_prefetch(p)};
}

/* The rows of C that hold something in these columns, and the other way round. */
INLINE range rows_beside(const matmul *p, range rows, range columns) {
    diagonal_range held = diagonals_of_c(p);
    return common_range(rows, (range){columns.begin + held.begin, columns.end - 1 + held.end});
}

INLINE range columns_beside(const matmul *p, range rows, range columns) {
    diagonal_range held = diagonals_of_c(p);
    return common_range(columns, (range){rows.begin + 1 - held.end, rows.end - held.begin});
}

/* Packs a block of op(X), or of its transpose, without conjugating it. */
INLINE void pack_plain(const blocking *how, const matrix *x, bool transposes, range rows,
                       range columns, strips packed) {
    matrix plain = transposes ? transpose_of(*x) : *x;
    plain.conjugated = false;
    how->kernels->pack(&plain, rows, columns, &packed);
}

/* How a block of A lies in `room`. */
INLINE strips strips_of_a(const blocking *how, range terms, scalar *room) {
    int64_t height = how->strip_height;
    int64_t depth = products_in(how->p) * length_of(terms);
    return (strips){room, height, .strip_step = height * depth, .step = height};
}

INLINE void pack_a(const blocking *how, range rows, range terms, scalar *room) {
    strips packed = strips_of_a(how, terms, room);
    pack_plain(how, &how->p->a, false, rows, terms, packed);
    if (products_in(how->p) == 1) return;
    packed.start += packed.height * length_of(terms);
    pack_plain(how, &how->p->b, true, rows, terms, packed);
}

/* Sets up the kernel's arguments for a block of A, which is in `room` if it is packed. */
INLINE void place_a(const blocking *how, range rows, range terms, scalar *room,
                    block_product *product) {
    const matmul *p = how->p;
    product->rows = length_of(rows);
    product->depth = products_in(p) * length_of(terms);
    product->to.ldc = p->ldc;
    product->to.alpha = p->alpha;
    product->to.beta = terms.begin == 0 ? p->beta : &one;
    product->a_conjugated = p->a.conjugated;
    product->b_conjugated = p->b.conjugated;
    product->pauses = false;
    product->resumes = false;
    if (how->packs_a) {
        strips packed = strips_of_a(how, terms, room);
        product->a = room;
        product->a_strip_step = packed.strip_step;
        product->a_step = packed.step;
    } else {
        product->a = p->a.base + rows.begin + terms.begin * p->a.step;
        product->a_strip_step = how->kernels->strip_rows;
        product->a_step = p->a.step;
    }
}

/* Whether this block of B is used where it lies. One of a symmetric B is, if it is all stored. */
INLINE bool stays_in_place(const blocking *how, range terms, range columns) {
    const matrix *b = &how->p->b;
    if (b->structure == GENERAL) return !how->packs_b;
    return b->lower ? terms.begin >= columns.end : terms.end <= columns.begin;
}

/* A packed column of B holds its terms one after another, and starts on a line. */
INLINE int64_t packed_ldb(const matmul *p, range terms) {
    return products_in(p) * round_up(length_of(terms), LINE);
}

INLINE scalar *packed_column(const room_for_b *room, int64_t ldb, int64_t j) {
    return room->keeps ? room->start + (j - room->kept.begin) * ldb : room->start;
}

INLINE void pack_chunk(const blocking *how, range terms, range columns, const room_for_b *room) {
    const matmul *p = how->p;
    int64_t ldb = packed_ldb(p, terms);
    strips packed = {packed_column(room, ldb, columns.begin), .height = DEPTH, .step = ldb};
    pack_plain(how, &p->b, false, terms, columns, packed);
    if (products_in(p) == 1) return;
    packed.start += length_of(terms);
    pack_plain(how, &p->a, true, terms, columns, packed);
}

INLINE void place_b(const blocking *how, range terms, range columns, room_for_b *room,
                    block_product *product) {
    const matmul *p = how->p;
    product->columns = length_of(columns);
    if (stays_in_place(how, terms, columns)) {
        product->b_step = row_step_of(&p->b);
        product->ldb = column_step_of(&p->b);
        product->b = p->b.base + terms.begin * product->b_step + columns.begin * product->ldb;
        return;
    }
    product->b_step = 1;
    product->ldb = packed_ldb(p, terms);
    product->b = packed_column(room, product->ldb, columns.begin);
    if (room->keeps && columns.end <= room->kept.end) return;
    pack_chunk(how, terms, columns, room);
    room->kept.end = columns.end;
}

/* Multiplies the block of A that place_a has set up by these columns of B, a chunk at a time if
 * they are packed. Chunks that meet no element of half a C are passed over. */
INLINE void multiply_columns(const blocking *how, range rows, range terms, range columns,
                             room_for_b *room, block_product *product) {
    const matmul *p = how->p;
    range needed = columns_beside(p, rows, columns);
    range chunk = {columns.begin, columns.begin};
    while (chunk.end < needed.end) {
        chunk = (range){chunk.end, columns.end};
        if (!stays_in_place(how, terms, chunk))
            chunk = piece_at(chunk.begin, room->chunk, columns.end);
        if (chunk.end <= needed.begin) continue;
        place_b(how, terms, chunk, room, product);
        product->to.c = p->c + rows.begin + chunk.begin * p->ldc;
        if (p->c_structure == GENERAL) {
            how->kernels->multiply_block(product);
        } else {
            diagonal_range held = seen_from(diagonals_of_c(p), rows.begin, chunk.begin);
            multiply_half_block(product, held, p->c_structure);
        }
    }
}

/* Has the kernel fetch this block of A during the last of the `elements_before` elements of C that
 * come before it. With half a C, it starts at once, since their number is not known. */
INLINE forecast forecast_of_a(const blocking *how, range rows, range terms,
                              int64_t elements_before) {
    const matmul *p = how->p;
    const matrix *a = &p->a;
    if (a->structure != GENERAL || length_of(terms) <= 0 || p->m * p->k <= scalars_within_l2())
        return (forecast){0};
    int64_t columns = length_of(a->transposed ? rows : terms); /* as they are stored */
    int64_t runs_before = 0;
    if (p->c_structure == GENERAL)
        runs_before = elements_before * RUNS / (how->kernels->strip_rows * PANEL_COLUMNS);
    return (forecast){.first = corner_of(*a, rows.begin, terms.begin).base,
                      .step = a->step,
                      .length = length_of(a->transposed ? terms : rows),
                      .count = columns,
                      .index = min(columns - runs_before, 0)};
}
