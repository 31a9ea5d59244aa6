/* Blocks with a transposed operand, which is turned in registers.
 *
 * The loads put each 16-byte quad in its place, which leaves only shuffles within quads, and those
 * are cheap on every processor. No access is masked: the last patches of a block are moved back, so
 * that they overlap the others. All steps in this file are in bytes. */
#include "kernel/elements/formulas.h"

/* Loads VEC rows of a patch of op(X), with one register for each column. */
INLINE void load_rows(const scalar *corner, int64_t step, bool transposed,
                      vec columns[PATCH_COLUMNS]) {
    if (!transposed) {
        UNROLLED (j, PATCH_COLUMNS) columns[j] = v_load(offset_by(corner, j * step));
        return;
    }
    /* Each QUAD registers take QUAD columns. The r-th of them is loaded with the rows r, r + QUAD
     * and so on, one to a quad. */
    UNROLLED (j, PATCH_COLUMNS) {
        const scalar *first_quad = offset_by(corner + j / QUAD * QUAD, j % QUAD * step);
        columns[j] = v_load_quads(first_quad, QUAD * (step / SCALAR_BYTES));
    }
    UNROLLED (group, PATCH_COLUMNS / QUAD) v_transpose_quads(columns + group * QUAD);
}

INLINE void prefetch_into_l1(const scalar *first, int64_t step, int count) {
    UNROLLED (k, count) __builtin_prefetch(offset_by(first, k * step));
}

INLINE void prefetch_into_l2(const scalar *first, int64_t step, int count) {
    UNROLLED (k, count) __builtin_prefetch(offset_by(first, k * step), 0, 2);
}

/* ---- Straight into C ---- */

/* Goes down the patches in four columns of one matrix. */
typedef struct {
    const scalar *at;
    int64_t step;
    int64_t ahead; /* from `at` to the first of the four cache lines to prefetch */
    bool transposed;
} cursor;

/* A transposed operand is prefetched this far along its rows. */
enum { TRANSPOSED_AHEAD_BYTES = 2 * CACHE_LINE_BYTES };

/* A matrix that runs down the columns is prefetched one patch to the right. In a transposed one,
 * patches side by side share their cache lines, and each prefetches four rows' worth of them. */
INLINE cursor cursor_at(const scalar *start, int64_t ld, bool transposed, int64_t j) {
    int64_t step = ld * SCALAR_BYTES;
    if (!transposed)
        return (cursor){.at = start + j * ld, .step = step, .ahead = PATCH_COLUMNS * step};
    int64_t first_row_prefetched = j & (CACHE_LINE - PATCH_COLUMNS);
    return (cursor){.at = start + j,
                    .step = step,
                    .ahead = TRANSPOSED_AHEAD_BYTES + first_row_prefetched * step,
                    .transposed = true};
}

INLINE void move_down(cursor *x, int64_t rows) {
    x->at = advanced(x->at, rows * (x->transposed ? x->step : SCALAR_BYTES));
}

INLINE void prefetch_for(const cursor *x, bool far) {
    if (!x->transposed)
        prefetch_into_l1(advanced(x->at, x->ahead), x->step, PATCH_COLUMNS);
    else if (far)
        prefetch_into_l2(advanced(x->at, x->ahead), x->step, PATCH_COLUMNS);
}

/* Works out one patch, and moves the cursors on to the one below. */
INLINE void combine_patch(element_formula formula, const coefficients *k, cursor *a, cursor *b,
                          cursor *c) {
    vec results[VECS_IN_CACHE_LINE][PATCH_COLUMNS];
    UNROLLED (v, VECS_IN_CACHE_LINE) {
        vec from_a[PATCH_COLUMNS];
        vec from_b[PATCH_COLUMNS] = {0};
        load_rows(a->at, a->step, true, from_a);
        if (formula == SUMMED) load_rows(b->at, b->step, b->transposed, from_b);
        UNROLLED (j, PATCH_COLUMNS) results[v][j] = result_of(formula, k, from_a[j], from_b[j]);
        move_down(a, VEC);
        if (formula == SUMMED) move_down(b, VEC);
    }
    UNROLLED (j, PATCH_COLUMNS)
        UNROLLED (v, VECS_IN_CACHE_LINE)
            v_store(offset_by(c->at, j * c->step) + v * VEC, results[v][j]);
    move_down(c, PATCH_ROWS);
}

INLINE void combine_as(element_formula formula, bool b_transposed, const element_block *given) {
    const element_block block = *given; /* a copy that no store can alias */
    coefficients k = coefficients_of(formula, &block);
    for (int64_t left = 0; left < block.columns; left += PATCH_COLUMNS) {
        int64_t j = min(left, block.columns - PATCH_COLUMNS);
        cursor a = cursor_at(block.a.start, block.a.step, true, j);
        cursor b = formula == SUMMED ? cursor_at(block.b.start, block.b.step, b_transposed, j) : a;
        cursor c = cursor_at(block.c, block.ldc, false, j);
        for (int64_t rows = block.rows; rows > 0; rows -= PATCH_ROWS) {
            if (__builtin_expect(rows < PATCH_ROWS, false)) {
                int64_t overlap = PATCH_ROWS - rows;
                move_down(&a, -overlap);
                if (formula == SUMMED) move_down(&b, -overlap);
                move_down(&c, -overlap);
            }
            prefetch_for(&a, block.far);
            if (formula == SUMMED) prefetch_for(&b, block.far);
            prefetch_for(&c, block.far);
            combine_patch(formula, &k, &a, &b, &c);
        }
    }
}

void PER_ISA(combine_transposed)(const element_block *block) {
    assert(block->formula == COPIED || block->formula == SCALED || block->formula == SUMMED);
    assert(block->a.transposed && block->b.start != block->c);
    assert(block->rows >= PATCH_ROWS && block->columns >= PATCH_COLUMNS);
    if (block->formula == COPIED)
        combine_as(COPIED, false, block);
    else if (block->formula == SCALED)
        combine_as(SCALED, false, block);
    else if (block->b.transposed)
        combine_as(SUMMED, true, block);
    else
        combine_as(SUMMED, false, block);
}

/* ---- Into a buffer ---- */

INLINE void stage_singly(const element_block *block) {
    for (int64_t j = 0; j < block->columns; j++)
        for (int64_t i = 0; i < block->rows; i++)
            block->c[i + j * block->ldc] = block->a.start[j + i * block->a.step];
}

/* Turns VEC rows of op(A), a cache line of each. */
INLINE void stage_cache_lines(const scalar *a, int64_t a_step, scalar *c, int64_t c_step) {
    UNROLLED (patch, CACHE_LINE / PATCH_COLUMNS) {
        vec columns[PATCH_COLUMNS];
        load_rows(a + patch * PATCH_COLUMNS, a_step, true, columns);
        UNROLLED (j, PATCH_COLUMNS) {
            v_store(c, columns[j]);
            c = advanced(c, c_step);
        }
    }
}

/* Since C is in the L1 cache, this can go in the order that suits A: along a few rows of op(A) to
 * their ends. Meanwhile it prefetches what the next block to the right will read. */
void PER_ISA(stage)(const element_block *given) {
    const element_block block = *given; /* a copy that no store can alias */
    assert(block.a.transposed);
    if (block.rows < VEC || block.columns < CACHE_LINE) {
        stage_singly(&block);
        return;
    }
    int64_t a_step = block.a.step * SCALAR_BYTES;
    for (int64_t top = 0; top < block.rows; top += VEC) {
        int64_t i = min(top, block.rows - VEC);
        for (int64_t left = 0; left < block.columns; left += CACHE_LINE) {
            int64_t j = min(left, block.columns - CACHE_LINE);
            const scalar *a = in_register(block.a.start + j + i * block.a.step);
            scalar *c = block.c + i + j * block.ldc;
            if (block.far) prefetch_into_l2(a + block.columns, a_step, VEC);
            stage_cache_lines(a, a_step, c, block.ldc * SCALAR_BYTES);
        }
    }
}
