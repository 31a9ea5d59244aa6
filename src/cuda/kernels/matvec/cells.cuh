/* Products with a triangle, a symmetric matrix or a wide band of either, by cells.
 *
 * The stored half is cut into cells with equal sides, and an item is one cell. A block reads it
 * once, and leaves in the workspace its sums along the rows, down the columns, or both.
 * finish_matvec then adds those in a fixed order, so there are no atomics and runs repeat.
 *
 *     A lower half, with each           One cell. The block takes WARP_ROWS rows at a time.
 *     cell's distance from the
 *     diagonal                                    warp 0   warp 1        warp 7   warp 0
 *                                                +--------+--------+ - -+--------+--------+ - -
 *     +---+                             lane 0   | patch  |        |    |        |        |
 *     | 0 |                             lane 1   | patch  |        |    |        |        |
 *     +---+---+                          ...     :        :        :    :        :        :
 *     | 1 | 0 |                         lane 31  | patch  |        |    |        |        |
 *     +---+---+---+                              +--------+--------+ - -+--------+--------+ - -
 *     | 2 | 1 | 0 |                               a panel
 *     +---+---+---+
 *
 * Sums along rows stay in registers until the warps add theirs, at the cell's right edge. Sums down
 * columns are added across the warp by shuffles, and then to the cell's own in shared memory.
 *
 * The workspace is in slots of n numbers. Cells at the same distance have no row or column in
 * common, so they share a slot. The slots for sums along rows come first, if there are any, and
 * then those for sums down columns. */
#pragma once

#include "cuda/kernels/matvec/patch.cuh"

enum {
    PANEL_COLUMNS_LOG2 = 3,
    LANES_PER_COLUMN = WARP / PANEL_COLUMNS,
};
static_assert(1 << PANEL_COLUMNS_LOG2 == PANEL_COLUMNS, "the logarithm follows the width");
static_assert(LANES_PER_COLUMN == 4, "fold_dots ends by adding four lanes");
static_assert(SMALLEST_CELL_SIDE % WARP_ROWS == 0 && SMALLEST_CELL_SIDE % BLOCK_COLUMNS == 0,
              "the warps cover a cell exactly");

/* Returns to each lane the warp's total of dots[lane / LANES_PER_COLUMN]. In each round a lane
 * keeps half of its columns, and trades the other half with a partner that keeps those. So the
 * eight totals take 4 + 2 + 1 + 2 shuffles, and not five each. */
DEVICE number fold_dots(number *dots, int lane) {
    UNROLLED (round, PANEL_COLUMNS_LOG2) {
        int kept = (PANEL_COLUMNS / 2) >> round;
        int partner_bit = (WARP / 2) >> round;
        bool keeps_later = (lane & partner_bit) != 0;
        UNROLLED (c, PANEL_COLUMNS / 2) {
            if (c >= kept) continue;
            number earlier = dots[c];
            number later = dots[c + kept];
            dots[c] = add(keeps_later ? later : earlier,
                          from_lane_xor(keeps_later ? earlier : later, partner_bit));
        }
    }
    number pair = add(dots[0], from_lane_xor(dots[0], 2));
    return add(pair, from_lane_xor(pair, 1));
}

/* Goes across the cell whose first column is `left`, in the WARP_ROWS rows from `top` on. It sets
 * this thread's `row_sums`, and adds to the block's `column_sums`. The same lane always adds to the
 * same one of those, so that takes no barrier. */
DEVICE void cross_cell(const matvec_arguments *p, int64_t top, int64_t left, number *row_sums,
                       number *column_sums) {
    int lane = threadIdx.x % WARP;
    number row_x[PACK];
    UNROLLED (e, PACK) {
        row_sums[e] = zero();
        row_x[e] = zero();
    }
    if (p->dots) load_vector(PACK, PACK, p->x, p->incx, top + lane * PACK, p->n, row_x);

    int first_panel = threadIdx.x / WARP * PANEL_COLUMNS;
    for (int panel = first_panel; panel < p->cell_side; panel += BLOCK_COLUMNS) {
        if (holds_none_of(p, top, WARP_ROWS, left + panel, PANEL_COLUMNS)) continue;
        patch own = patch_at(top + lane * PACK, left + panel, 1);
        number x[PANEL_COLUMNS];
        load_patch(PANEL_COLUMNS, p, &own);
        if (p->adds) load_vector(PANEL_COLUMNS, PACK, p->x, p->incx, own.j, p->n, x);
        unsigned diagonal = settle_diagonal(PANEL_COLUMNS, p, &own);
        if (p->adds) multiply_patch(PANEL_COLUMNS, false, p->a.conjugated, &own, x, row_sums);
        if (!p->dots) continue;

        if (p->adds) own.held &= ~diagonal; /* it has no mirror image, and has been used */
        number dots[PANEL_COLUMNS];
        UNROLLED (c, PANEL_COLUMNS) dots[c] = zero();
        bool conjugated = p->a.conjugated != (p->a.structure == HERMITIAN);
        multiply_patch(PANEL_COLUMNS, true, conjugated, &own, row_x, dots);
        number sum = fold_dots(dots, lane);
        if (lane % LANES_PER_COLUMN == 0) {
            int column = panel + lane / LANES_PER_COLUMN;
            column_sums[column] = add(column_sums[column], sum);
        }
    }
}

/* How many stored cells lie in the same column, or row, as the diagonal's cell number `cell`. */

DEVICE int64_t cells_in_column(const matvec_arguments *p, int64_t cell) {
    return least(p->a.lower ? p->cells - cell : cell + 1, p->distances);
}

DEVICE int64_t cells_in_row(const matvec_arguments *p, int64_t cell) {
    return least(p->a.lower ? cell + 1 : p->cells - cell, p->distances);
}

DEVICE int64_t first_slot_of_columns(const matvec_arguments *p) {
    return p->adds ? p->distances : 0;
}

/* Each column of cells has `distances` items, of which those beyond the matrix do nothing. */
KERNEL(multiply_cells, matvec_arguments, 2) {
    __shared__ number handed_over[PACK][THREADS];
    __shared__ number column_sums[LARGEST_CELL_SIDE];
    if (!reads_a(&p)) return;
    int thread = threadIdx.x;
    EACH_ITEM (p) {
        int64_t part = 0;
        matvec_arguments own = member_for(&p, item, &part);
        int64_t distance = part % p.distances;
        int64_t cell = part / p.distances;
        if (distance >= cells_in_column(&own, cell)) continue;
        int64_t left = cell * p.cell_side;
        int64_t top = (p.a.lower ? cell + distance : cell - distance) * p.cell_side;
        for (int c = thread; c < p.cell_side; c += THREADS) column_sums[c] = zero();
        __syncthreads();

        for (int64_t row = top; row < least(top + p.cell_side, p.n); row += WARP_ROWS) {
            number sums[PACK];
            cross_cell(&own, row, left, sums, column_sums);
            if (!p.adds) continue;
            fold_sums(PACK, sums, thread / WARP, WARPS, WARP, handed_over);
            int64_t i = row + thread * PACK;
            UNROLLED (e, PACK)
                if (thread < WARP && i + e < p.n) own.workspace[distance * p.n + i + e] = sums[e];
        }

        /* Every warp must be done with column_sums. Otherwise fold_sums has seen to that. */
        if (!p.adds) __syncthreads();
        int64_t slot = first_slot_of_columns(&p) + distance;
        for (int c = thread; p.dots && c < p.cell_side && left + c < p.n; c += THREADS)
            own.workspace[slot * p.n + left + c] = column_sums[c];
    }
}
