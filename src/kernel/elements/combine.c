/* Blocks whose operands all run down the columns. Each column is a head up to the start of a cache
 * line of C, whole cache lines, and a tail. Every element is stored once, so C may be A or B. */
#include "kernel/elements/formulas.h"

/* One column of each matrix. */
typedef struct {
    coefficients k;
    const scalar *a, *b;
    scalar *c;
} column_operands;

INLINE bool reads_b_by_rows(element_formula formula) {
    return formula == SUMMED || formula == BY_ROWS;
}

/* `count` results from row i on. `count` is a constant power of two up to VEC. */
INLINE vec result_at(element_formula formula, const column_operands *column, int64_t i, int count) {
    vec a = formula == ZEROS ? v_zero() : v_load_piece(column->a + i, count);
    vec b = reads_b_by_rows(formula) ? v_load_piece(column->b + i, count) : a;
    return result_of(formula, &column->k, a, b);
}

/* Fewer rows than fill a cache line: whole registers, and then pieces of falling size. */
INLINE void combine_few(element_formula formula, const column_operands *column, int64_t i,
                        int64_t rows) {
    if (rows == 0) return;
    for (; rows >= VEC; rows -= VEC) {
        v_store(column->c + i, result_at(formula, column, i, VEC));
        i += VEC;
    }
    UNROLLED (halving, VEC_LOG2) {
        int count = (VEC / 2) >> halving;
        if (rows & count) {
            v_store_piece(column->c + i, result_at(formula, column, i, count), count);
            i += count;
        }
    }
}

INLINE void combine_cache_lines(element_formula formula, const column_operands *column, range rows,
                                bool streams) {
    for (int64_t i = rows.begin; i < rows.end; i += CACHE_LINE) {
        vec results[VECS_IN_CACHE_LINE];
        UNROLLED (v, VECS_IN_CACHE_LINE) results[v] = result_at(formula, column, i + v * VEC, VEC);
        UNROLLED (v, VECS_IN_CACHE_LINE) {
            if (streams)
                v_stream(column->c + i + v * VEC, results[v]);
            else
                v_store(column->c + i + v * VEC, results[v]);
        }
    }
}

INLINE void combine_as(element_formula formula, const element_block *given) {
    const element_block block = *given; /* a copy that no store can alias */
    column_operands column = {.k = coefficients_of(formula, &block)};
    /* A complex C that is only aligned to its parts never meets the start of a cache line. */
    bool streams = block.streams && (uintptr_t)block.c % SCALAR_BYTES == 0;
    /* Of the shared rows, the block below takes those from the start of a cache line on. That is
     * always at least the last one. */
    int64_t own_rows = block.rows - (block.shares_bottom ? 1 : 0);
    for (int64_t j = 0; j < block.columns; j++) {
        column.c = block.c + j * block.ldc;
        if (formula != ZEROS) column.a = block.a.start + j * block.a.step;
        if (reads_b_by_rows(formula) || formula == BY_COLUMNS)
            column.b = block.b.start + j * block.b.step;
        if (formula == BY_COLUMNS) column.k.of_column = factor_all(column.b, signs_for(false));

        int64_t head = min(scalars_to_cache_line(column.c), block.rows);
        range body = {head, head + ((own_rows - head) & -CACHE_LINE)};
        if (!block.shares_top) combine_few(formula, &column, 0, head);
        if (streams)
            combine_cache_lines(formula, &column, body, true);
        else
            combine_cache_lines(formula, &column, body, false);
        if (!block.shares_bottom) combine_few(formula, &column, body.end, block.rows - body.end);
    }
}

void PER_ISA(combine)(const element_block *block) {
    assert(!block->a.transposed && !block->b.transposed);
    assert(block->rows >= CACHE_LINE || !(block->shares_top || block->shares_bottom));
    switch (block->formula) {
    case ZEROS: combine_as(ZEROS, block); break;
    case COPIED: combine_as(COPIED, block); break;
    case SCALED: combine_as(SCALED, block); break;
    case SUMMED: combine_as(SUMMED, block); break;
    case BY_ROWS: combine_as(BY_ROWS, block); break;
    case BY_COLUMNS: combine_as(BY_COLUMNS, block); break;
    }
}
