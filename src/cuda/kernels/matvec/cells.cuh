/* Products with a triangle, a symmetric matrix or a wide band of either, by cells.
 *
 * The stored half is cut into cells with equal sides, and an item is one cell. A block reads it
 * once, and leaves in the workspace its sums along the rows, down the columns, or both.
 * finish_matvec then adds those in a fixed order, so there are no atomics and runs repeat.
 *
 *     A lower half, with each           One cell that is two panels tall. A warp loads a panel at
 *     cell's distance from the          a time, a patch for each lane, and moves to the right.
 *     diagonal
 *                                       +--------+--------+--------+--------+--------+ - -
 *     +---+                             | warp 0 | warp 2 | warp 4 | warp 6 | warp 0 |
 *     | 0 |                             |        |        |        |        |        |
 *     +---+---+                         +--------+--------+--------+--------+--------+ - -
 *     | 1 | 0 |                         | warp 1 | warp 3 | warp 5 | warp 7 | warp 1 |
 *     +---+---+---+                     |        |        |        |        |        |
 *     | 2 | 1 | 0 |                     +--------+--------+--------+--------+--------+ - -
 *     +---+---+---+                      a panel
 *
 * Sums along rows stay in registers up to the cell's right edge. Sums down a panel's columns are
 * added across the warp by shuffles. Both then go to shared memory, so the warps meet only once.
 *
 * The workspace is in slots of n numbers. The cells in one row of op(A), with those of a mirror
 * image, take one slot each, from left to right. */
#pragma once

#include "cuda/kernels/matvec/folds.cuh"
#include "cuda/kernels/matvec/patch.cuh"

/* Its place among the cells. */
typedef struct {
    int row, column;
} cell;

/* The first cell that op(A) has in a row of cells, and how many it has there. */

DEVICE int first_cell_in(const matvec_arguments *p, int row) {
    return row > p->cells_before ? row - p->cells_before : 0;
}

DEVICE int cells_in(const matvec_arguments *p, int row) {
    return (int)least(row + p->cells_after + 1, p->cells) - first_cell_in(p, row);
}

/* Where the cell of op(A) at this row and column of cells leaves its sum for output i. */
DEVICE number *slot_of(const matvec_arguments *p, int row, int column, int64_t i) {
    return p->workspace + (column - first_cell_in(p, row)) * p->n + i;
}

/* Items go down a long column of cells, and then down the short one that is as far from the other
 * edge. In a full triangle all such pairs are equally long, so hardly an item lacks a cell. Returns
 * whether this one has one. */
DEVICE bool find_cell(const matvec_arguments *p, int64_t item, cell *found) {
    int pair_items = (int)least(p->cells + 1, 2 * p->distances);
    int column = (int)(item / pair_items);
    int distance = (int)(item - (int64_t)column * pair_items);
    int long_length = (int)least(p->cells - column, p->distances);
    if (distance >= long_length) {
        distance -= long_length;
        int partner = p->cells - 1 - column;
        if (partner == column || distance > column || distance >= p->distances) return false;
        column = partner;
    }
    /* An upper half is a lower one turned about its centre. */
    found->column = p->a.lower ? column : p->cells - 1 - column;
    found->row = p->a.lower ? found->column + distance : found->column - distance;
    return true;
}

DEVICE number x_or_zero(const matvec_arguments *p, int64_t i) {
    return i < p->n ? p->x[i * p->incx] : zero();
}

/* Takes the panel at (top, j). Adds its products along the rows to `row_sums`, and returns its sum
 * down column j + lane % PATCH_COLUMNS. A panel that is `whole`, a constant, needs no masks; it
 * never touches the diagonal. An element that is not held is left out, because a zero in its place
 * would turn an infinite x into NaN. */
DEVICE number multiply_panel(bool whole, const matvec_arguments *p, int64_t top, int64_t j,
                             const number *row_x, number *row_sums) {
    int lane = threadIdx.x % WARP;
    patch s = patch_at(top + lane, j, WARP);
    if (!whole) s.held = mask_of_held(p, &s);
    load_patch(p, &s);
    number column_x = p->adds ? x_or_zero(p, j + lane % PATCH_COLUMNS) : zero();
    unsigned diagonal = whole ? 0 : settle_diagonal(p, &s);

    /* Each use of the mask tests its bits anew, which costs less than keeping 32 predicates. */
    if (p->adds) {
        if (!whole) s.held = opaque_32(s.held);
        UNROLLED (c, PATCH_COLUMNS) {
            number x = from_lane(column_x, c);
            UNROLLED (e, PATCH_ROWS) {
                number a = conjugated_if(p->a.conjugated, s.a[c][e]);
                if (has_bit(s.held, e, c)) row_sums[e] = multiply_add(a, x, row_sums[e]);
            }
        }
        s.held &= ~diagonal; /* which has no mirror image */
    }
    if (!p->dots) return zero();

    if (!whole) s.held = opaque_32(s.held);
    number dots[PATCH_COLUMNS];
    UNROLLED (c, PATCH_COLUMNS) {
        dots[c] = zero();
        UNROLLED (e, PATCH_ROWS) {
            number a = conjugated_if(dots_conjugates(p), s.a[c][e]);
            if (has_bit(s.held, e, c)) dots[c] = multiply_add(a, row_x[e], dots[c]);
        }
    }
    return fold_lanes(trade_sums(PATCH_COLUMNS, dots), PATCH_COLUMNS, WARP);
}

/* The warps' sums, in layers as long as the cell's side: one for each warp that shares a row, and
 * one for each that shares a column. */
typedef struct {
    number along_rows[WARPS * PANEL_ROWS];
    number down_columns[MOST_PANELS_DOWN * MOST_PANELS_DOWN * PANEL_ROWS];
} cell_sums;

DEVICE int panels_down(const matvec_arguments *p) { return (1 << p->side_log2) / PANEL_ROWS; }
DEVICE int panels_across(const matvec_arguments *p) { return WARPS * PANEL_ROWS >> p->side_log2; }

/* Takes this warp's panels of a cell. */
DEVICE void cross_cell(const matvec_arguments *p, cell at, cell_sums *sums) {
    int side = 1 << p->side_log2;
    int lane = threadIdx.x % WARP;
    int rows_before = threadIdx.x / WARP * PANEL_ROWS; /* of the warps before this one */
    int down = (rows_before & (side - 1)) / PANEL_ROWS;
    int across = rows_before >> p->side_log2;
    int64_t top = (int64_t)at.row * side + down * PANEL_ROWS;
    int64_t left = (int64_t)at.column * side;

    number row_x[PATCH_ROWS];
    number row_sums[PATCH_ROWS];
    UNROLLED (e, PATCH_ROWS) {
        row_x[e] = p->dots ? x_or_zero(p, top + lane + e * WARP) : zero();
        row_sums[e] = zero();
    }
    ROLLED (int c = across * PATCH_COLUMNS; c < side; c += panels_across(p) * PATCH_COLUMNS) {
        number dot = zero();
        if (holds_all_of(p, top, PANEL_ROWS, left + c))
            dot = multiply_panel(true, p, top, left + c, row_x, row_sums);
        else if (!holds_none_of(p, top, PANEL_ROWS, left + c))
            dot = multiply_panel(false, p, top, left + c, row_x, row_sums);
        if (lane < PATCH_COLUMNS) sums->down_columns[down * side + c + lane] = dot;
    }
    UNROLLED (e, PATCH_ROWS) sums->along_rows[rows_before + lane + e * WARP] = row_sums[e];
}

DEVICE number add_layers(const number *first, int layers, int side) {
    number sum = *first;
    UNROLLED (layer, WARPS)
        if (layer > 0 && layer < layers) sum = add(sum, first[layer * side]);
    return sum;
}

/* A cell on the diagonal is its own mirror image, so its two sums share a slot. */
DEVICE void store_sums(const matvec_arguments *p, cell at, const cell_sums *sums) {
    int side = 1 << p->side_log2;
    bool on_diagonal = at.row == at.column;
    ROLLED (int k = threadIdx.x; k < side; k += THREADS) {
        number of_row = add_layers(sums->along_rows + k, panels_across(p), side);
        number of_column = add_layers(sums->down_columns + k, panels_down(p), side);
        int64_t i = (int64_t)at.row * side + k;
        int64_t j = (int64_t)at.column * side + k;
        if (on_diagonal) of_row = add(of_row, of_column);
        if ((p->adds || on_diagonal) && i < p->n) *slot_of(p, at.row, at.column, i) = of_row;
        if (p->dots && !on_diagonal && j < p->n) *slot_of(p, at.column, at.row, j) = of_column;
    }
}

KERNEL(multiply_cells, matvec_arguments, CELL_BLOCKS) {
    __shared__ cell_sums sums;
    admit_next_kernel();
    if (!reads_a(&p)) return;
    EACH_ITEM (p) {
        int64_t part = 0;
        matvec_arguments own = member_for(&p, item, &part);
        cell at;
        if (!find_cell(&p, part, &at)) continue;
        cross_cell(&own, at, &sums);
        __syncthreads();
        store_sums(&own, at, &sums);
        __syncthreads();
    }
}
