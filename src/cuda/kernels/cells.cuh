/* Level 2 for triangles and wide bands, in two stages. A block reads one square cell of the stored
 * half, once, and leaves in the workspace its sums along the rows, down the columns, or both. The
 * second stage adds those in a fixed order, so there are no atomics and runs repeat.
 *
 * The workspace holds n numbers for each distance of a cell from the diagonal: first the sums along
 * rows, if there are any, and then those down columns. */
#pragma once

#include "cuda/kernels/patch.cuh"

/* Lane l gets the sum over the warp of dots[l / 4]. Each round halves the columns that a lane
 * keeps, so the eight sums take nine shuffles. */
DEVICE number fold_dots(number *dots, int lane) {
    UNROLLED (round, 3) {
        int kept = GROUP_COLUMNS / 2 >> round, partner = WARP / 2 >> round;
        bool keeps_later = (lane & partner) != 0;
        UNROLLED (c, GROUP_COLUMNS / 2) {
            if (c >= kept) continue;
            number earlier = dots[c], later = dots[c + kept];
            dots[c] = add(keeps_later ? later : earlier,
                          from_lane_xor(keeps_later ? earlier : later, partner));
        }
    }
    number pair = add(dots[0], from_lane_xor(dots[0], 2));
    return add(pair, from_lane_xor(pair, 1));
}

/* Each lane has a pack of the strip's rows, and the warps take turns at the cell's groups of
 * columns. Each of `column_sums` has one lane. */
DEVICE void multiply_strip(const matvec_arguments *p, int64_t top, int64_t left, number *row_sums,
                           number *column_sums) {
    int lane = threadIdx.x % WARP;
    number row_x[PACK];
    UNROLLED (e, PACK) row_x[e] = row_sums[e] = zero();
    if (p->dots) load_vector(PACK, PACK, p->x, p->incx, top + lane * PACK, p->n, row_x);
    for (int group = threadIdx.x / WARP * GROUP_COLUMNS; group < p->side;
         group += WARPS * GROUP_COLUMNS) {
        if (misses(p, top, STRIP_ROWS, left + group, GROUP_COLUMNS)) continue;
        patch own = patch_at(top + lane * PACK, left + group, 1);
        number x[GROUP_COLUMNS];
        load_patch(GROUP_COLUMNS, p, &own);
        if (p->adds) load_vector(GROUP_COLUMNS, PACK, p->x, p->incx, own.j, p->n, x);
        unsigned diagonal = settle_diagonal(GROUP_COLUMNS, p, &own);
        if (p->adds) multiply_patch(GROUP_COLUMNS, false, p->a.conjugated, &own, x, row_sums);
        if (!p->dots) continue;
        if (p->adds) own.held &= ~diagonal; /* it has no mirror image */
        number dots[GROUP_COLUMNS];
        UNROLLED (c, GROUP_COLUMNS) dots[c] = zero();
        bool conjugated = p->a.conjugated != (p->a.structure == HERMITIAN);
        multiply_patch(GROUP_COLUMNS, true, conjugated, &own, row_x, dots);
        number sum = fold_dots(dots, lane);
        if (lane % 4 == 0) column_sums[group + lane / 4] = add(column_sums[group + lane / 4], sum);
    }
}

/* How many cells of the stored half lie in this one's column, or else in its row. */
DEVICE int64_t cells_in_line(const matvec_arguments *p, int64_t cell, bool in_column) {
    return least(p->a.lower == in_column ? p->cells - cell : cell + 1, p->distances);
}

KERNEL(multiply_cells, matvec_arguments, 2) {
    __shared__ number handed_over[PACK][THREADS];
    __shared__ number column_sums[LARGEST_SIDE];
    if (!reads_a(&p)) return;
    int thread = threadIdx.x;
    EACH_ITEM (p) {
        int64_t part = 0;
        matvec_arguments own = member_for(&p, item, &part);
        int64_t distance = part % p.distances, cell = part / p.distances;
        if (distance >= cells_in_line(&own, cell, true)) continue;
        int64_t left = cell * p.side;
        int64_t top = (p.a.lower ? cell + distance : cell - distance) * p.side;
        for (int c = thread; c < p.side; c += THREADS) column_sums[c] = zero();
        __syncthreads();

        for (int64_t row = top; row < least(top + p.side, p.n); row += STRIP_ROWS) {
            number sums[PACK];
            multiply_strip(&own, row, left, sums, column_sums);
            if (!p.adds) continue;
            fold_sums(PACK, sums, thread / WARP, WARPS, WARP, handed_over);
            int64_t i = row + thread * PACK;
            UNROLLED (e, PACK)
                if (thread < WARP && i + e < p.n) own.workspace[distance * p.n + i + e] = sums[e];
        }

        if (!p.adds) __syncthreads();
        int64_t slot = p.adds ? p.distances + distance : distance;
        for (int c = thread; p.dots && c < p.side && left + c < p.n; c += THREADS)
            own.workspace[slot * p.n + left + c] = column_sums[c];
    }
}

/* This warp's share of row i's sums in some slots of the workspace. */
DEVICE number add_slots(const matvec_arguments *p, int64_t first, int64_t count, int64_t i,
                        number sum) {
    for (int64_t slot = first + threadIdx.x / WARP; slot < first + count; slot += WARPS)
        sum = add(sum, p->workspace[slot * p->outputs + i]);
    return sum;
}

/* A block takes a warp's width of rows, and its warps share out their sums, which are those of
 * cells or of patches. With none, this alone scales y or copies x. */
KERNEL(finish_matvec, matvec_arguments, SCALAR_BYTES == 16 ? 3 : 4) {
    __shared__ number handed_over[1][THREADS];
    bool multiplied = reads_a(&p);
    EACH_ITEM (p) {
        int64_t part = 0;
        matvec_arguments own = member_for(&p, item, &part);
        int64_t i = part * WARP + threadIdx.x % WARP;
        number sum = zero();
        if (multiplied && i < p.outputs && p.a.structure == GENERAL) {
            sum = add_slots(&own, 0, p.splits, i, sum);
        } else if (multiplied && i < p.outputs) {
            int64_t cell = part * WARP / p.side;
            if (p.adds) sum = add_slots(&own, 0, cells_in_line(&p, cell, false), i, sum);
            if (p.dots)
                sum = add_slots(&own, p.adds ? p.distances : 0, cells_in_line(&p, cell, true), i,
                                sum);
        }
        fold_sums(1, &sum, threadIdx.x / WARP, WARPS, WARP, handed_over);
        if (threadIdx.x < WARP && i < p.outputs) own.z[i * p.incz] = result_of(&own, i, sum);
    }
}
