/* geam and dgmm: one thread's part of C. */
#pragma once

#include "cpu/cpu.h"
#include "kernel/elements/kernels.h"

/* Works out all of `part` on this thread. If B is transposed, then so is A. */
void combine_part(const element_block *part) PER_TYPE(combine_part);

INLINE void move_operand(element_operand *x, int64_t i, int64_t j) {
    if (!x->start) return;
    x->start += x->transposed ? j + i * x->step : i + j * x->step;
}

/* The same formula, on some of the rows and columns. */
INLINE element_block block_within(const element_block *whole, range rows, range columns) {
    element_block block = *whole;
    block.rows = length_of(rows);
    block.columns = length_of(columns);
    block.c += rows.begin + columns.begin * block.ldc;
    move_operand(&block.a, rows.begin, columns.begin);
    int64_t row_of_b = block.formula == BY_COLUMNS ? 0 : rows.begin; /* B has only one row then. */
    move_operand(&block.b, row_of_b, columns.begin);
    return block;
}

INLINE bool is_in_place(const element_block *block) {
    return block->a.start == block->c || block->b.start == block->c;
}
