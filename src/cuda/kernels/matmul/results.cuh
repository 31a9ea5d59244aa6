/* From a register block to C, or to a split's matrix in the workspace, a column at a time. */
#pragma once

#include "cuda/kernels/matmul/register_block.cuh"
#include "cuda/kernels/operands.cuh"
#include "cuda/matmul/arguments.h"

DEVICE number alpha_of(const matmul_arguments *p) {
    if (p->gate && equals(*p->gate, 0)) return zero();
    return conjugated_if(p->alpha_conjugated, value_of(p->alpha));
}

/* If this is so, not even a Hermitian diagonal is made real. */
DEVICE bool leaves_c_alone(const matmul_arguments *p) {
    return equals(alpha_of(p), 0) && equals(value_of(p->beta), 1);
}

/* A matrix whose elements become alpha sum + beta old. */
typedef struct {
    number *c;
    int64_t row_step, column_step;
    number alpha, beta;
    bool real_diagonal;
} destination;

DEVICE destination c_of(const matmul_arguments *p, int64_t member) {
    number *c = (number *)member_at(&p->c.first, member);
    bool hermitian = p->c_shape == HERMITIAN;
    return (destination){.c = c,
                         .row_step = p->c.row_step,
                         .column_step = p->c.column_step,
                         .alpha = alpha_of(p),
                         .beta = value_of(p->beta),
                         .real_diagonal = hermitian};
}

/* A split's matrix takes the sums as they are, and has no gaps between its columns. */
DEVICE destination split_of(const matmul_arguments *p, int64_t split) {
    return (destination){.c = p->workspace + split * p->left.rows * p->right.rows,
                         .row_step = 1,
                         .column_step = p->left.rows,
                         .alpha = from_real(1),
                         .beta = zero(),
                         .real_diagonal = false};
}

/* One column of a region. Its rows count from the region's top. */
typedef struct {
    number *top;
    int begin, end; /* the rows that are inside C, and in its stored half */
    int real_row;   /* the row that lies on a Hermitian diagonal, if any does */
} region_column;

DEVICE region_column column_of(const matmul_arguments *p, const destination *d, int64_t top,
                               int64_t j) {
    /* The diagonal's row, or one just outside the region. */
    int diagonal = (int)most(least(j - top, REGION_ROWS), -1);
    region_column c = {.top = d->c + top * d->row_step + j * d->column_step,
                       .begin = 0,
                       .end = (int)least(p->left.rows - top, REGION_ROWS),
                       .real_row = d->real_diagonal ? diagonal : -1};
    bool is_half = p->c_shape != GENERAL;
    if (is_half && p->c_lower) c.begin = diagonal;
    if (is_half && !p->c_lower && diagonal < c.end) c.end = diagonal + 1;
    return c;
}

DEVICE bool has_row(region_column c, int i) { return i >= c.begin && i < c.end; }

/* Updates the thread's rows of a column. With the constant `by_packs`, the column must have them
 * all, and each run must be an aligned pack. */
DEVICE void update_column(bool by_packs, const destination *d, region_column c, share down,
                          const number *sums) {
    int run = by_packs ? PACK : 1;
    pack held[MOST_OWN];
    UNROLLED (k, down.own / run) {
        int i = position_of(down, k * run);
        UNROLLED (e, run) held[k].e[e] = zero();
        if (equals(d->beta, 0)) continue;
        if (by_packs)
            held[k] = *(const pack *)(c.top + i);
        else if (has_row(c, i))
            held[k].e[0] = c.top[i * d->row_step];
    }
    UNROLLED (k, down.own / run) {
        int i = position_of(down, k * run);
        UNROLLED (e, run) {
            bool is_real = i + e == c.real_row;
            number old = is_real ? real_part(held[k].e[e]) : held[k].e[e];
            number result = updated(d->alpha, sums[k * run + e], d->beta, &old, 0);
            held[k].e[e] = is_real ? real_part(result) : result;
        }
        if (by_packs)
            *(pack *)(c.top + i) = held[k];
        else if (has_row(c, i))
            c.top[i * d->row_step] = held[k].e[0];
    }
}

/* Updates the thread's part of the region whose corner is (top, left), and spoils the sums. The
 * loop is rolled, and so cannot index registers: it always takes column 0 of the sums, and then
 * moves the others up. */
DEVICE void store_sums(const matmul_arguments *p, const destination *d, share down, share across,
                       int64_t top, int64_t left, register_block sums) {
    bool runs_are_packs =
        PACK > 1 && down.run == PACK && d->row_step == 1 && packs_are_aligned(d->c, d->column_step);
    ROLLED (int k = 0; k < across.own; k++) {
        down.thread = (int)opaque_32(down.thread);
        int64_t column = left + position_of(across, k);
        if (column >= p->right.rows) return;
        region_column c = column_of(p, d, top, column);
        bool by_packs = runs_are_packs && has_row(c, position_of(down, 0)) &&
                        has_row(c, position_of(down, down.own - 1));
        if (by_packs)
            update_column(true, d, c, down, sums[0]);
        else
            update_column(false, d, c, down, sums[0]);
        UNROLLED (j, across.own - 1)
            UNROLLED (i, down.own) sums[j][i] = sums[j + 1][i];
    }
}
