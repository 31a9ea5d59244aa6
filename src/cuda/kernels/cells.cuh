/* Level 2 for triangles and wide bands, in two stages. A block reads one square cell of the stored
 * half, once, and leaves in the workspace its sums along the rows, down the columns, or both. The
 * second stage adds those in a fixed order, so there are no atomics and runs repeat.
 *
 * The workspace holds n numbers for each distance of a cell from the diagonal: first the sums along
 * rows, if there are any, and then those down columns. */
#pragma once

#include "cuda/kernels/matvec.cuh"

/* A warp's share of a strip of rows: this lane's pack of them. */
typedef struct {
    int64_t top, i; /* the strip's first row, and the lane's */
    pack x, sums;
} strip;

/* The edges' elements are left out one by one: a zero in their place would turn Inf into NaN. */
DEVICE void multiply_edge(const matvec_arguments *p, strip *s, int64_t j, number *dots) {
    bool mirrored = p->shape != TRIANGULAR;
    bool hermitian = p->shape == HERMITIAN;
    pack a[GROUP_COLUMNS];
    UNROLLED (c, GROUP_COLUMNS)
        UNROLLED (e, PACK)
            a[c].e[e] =
                holds(p, s->i + e, j + c) ? p->a[s->i + e + column_offset(p, j, c)] : zero();
    UNROLLED (c, GROUP_COLUMNS) {
        number x = p->adds && j + c < p->n ? p->x[(j + c) * p->incx] : zero();
        UNROLLED (e, PACK) {
            if (!holds(p, s->i + e, j + c)) continue;
            number element = conjugated_if(p->conjugated, a[c].e[e]);
            bool diagonal = mirrored && s->i + e == j + c;
            if (diagonal && hermitian) element = real_part(element);
            if (p->adds) s->sums.e[e] = multiply_add(element, x, s->sums.e[e]);
            if (p->dots && !diagonal)
                dots[c] = multiply_add(conjugated_if(hermitian, element), s->x.e[e], dots[c]);
        }
    }
}

/* All the loads go first, so that they are in flight together. */
DEVICE void multiply_whole(bool aligned, const matvec_arguments *p, strip *s, int64_t j,
                           number *dots) {
    pack a[GROUP_COLUMNS];
    UNROLLED (c, GROUP_COLUMNS) a[c] = load_pack(aligned, p->a + (s->i + column_offset(p, j, c)));
    if (p->adds) {
        UNROLLED (c, GROUP_COLUMNS) {
            number x = p->x[(j + c) * p->incx];
            UNROLLED (e, PACK)
                s->sums.e[e] =
                    multiply_add(conjugated_if(p->conjugated, a[c].e[e]), x, s->sums.e[e]);
        }
    }
    if (p->dots) {
        bool conjugated = p->conjugated != (p->shape == HERMITIAN);
        UNROLLED (c, GROUP_COLUMNS)
            UNROLLED (e, PACK)
                dots[c] = multiply_add(conjugated_if(conjugated, a[c].e[e]), s->x.e[e], dots[c]);
    }
}

/* Lane l gets the sum over the warp of dots[l / 4]. Each round halves the columns that a lane
 * keeps, so the eight sums take nine shuffles. */
DEVICE number fold_dots(number *dots, int lane) {
    UNROLLED (round, 3) {
        int kept = GROUP_COLUMNS / 2 >> round;
        int partner = WARP / 2 >> round;
        bool keeps_later = (lane & partner) != 0;
        UNROLLED (c, GROUP_COLUMNS / 2) {
            if (c >= kept) continue;
            number earlier = dots[c];
            number later = dots[c + kept];
            dots[c] = add(keeps_later ? later : earlier,
                          from_lane_xor(keeps_later ? earlier : later, partner));
        }
    }
    number pair = add(dots[0], from_lane_xor(dots[0], 2));
    return add(pair, from_lane_xor(pair, 1));
}

/* The warps take turns at the cell's groups of columns. Each of `column_sums` has one lane. */
DEVICE void multiply_strip(const matvec_arguments *p, strip *s, int64_t left, number *column_sums) {
    int lane = threadIdx.x % WARP;
    bool aligned = columns_are_aligned(p);
    for (int group = threadIdx.x / WARP * GROUP_COLUMNS; group < p->side;
         group += WARPS * GROUP_COLUMNS) {
        int64_t j = left + group;
        /* The range of i - j. */
        int64_t lowest = s->top - (j + GROUP_COLUMNS - 1);
        int64_t highest = s->top + STRIP_ROWS - 1 - j;
        if (j >= p->n || lowest > p->below || -highest > p->above) continue;
        bool whole = (lowest > 0 || highest < 0) && highest <= p->below && -lowest <= p->above &&
                     s->top + STRIP_ROWS <= p->n && j + GROUP_COLUMNS <= p->n;
        number dots[GROUP_COLUMNS];
        UNROLLED (c, GROUP_COLUMNS) dots[c] = zero();
        if (!whole)
            multiply_edge(p, s, j, dots);
        else if (aligned)
            multiply_whole(true, p, s, j, dots);
        else
            multiply_whole(false, p, s, j, dots);
        if (!p->dots) continue;
        number sum = fold_dots(dots, lane);
        if (lane % 4 == 0) column_sums[group + lane / 4] = add(column_sums[group + lane / 4], sum);
    }
}

/* How many cells of the stored half lie in this one's column, or else in its row. */
DEVICE int64_t cells_in_line(const matvec_arguments *p, int64_t cell, bool in_column) {
    return least(p->lower == in_column ? p->cells - cell : cell + 1, p->distances);
}

KERNEL(multiply_cells, matvec_arguments, 2) {
    __shared__ pack row_sums[WARPS][WARP];
    __shared__ number column_sums[LARGEST_SIDE];
    if (!reads_a(&p)) return;
    int thread = threadIdx.x;
    EACH_ITEM (p) {
        int64_t part = 0;
        matvec_arguments own = member_for(&p, item, &part);
        int64_t distance = part % p.distances;
        int64_t cell = part / p.distances;
        if (distance >= cells_in_line(&own, cell, true)) continue;
        int64_t left = cell * p.side;
        int64_t top = (p.lower ? cell + distance : cell - distance) * p.side;
        for (int c = thread; c < p.side; c += THREADS) column_sums[c] = zero();
        __syncthreads();

        strip s;
        for (s.top = top; s.top < least(top + p.side, p.n); s.top += STRIP_ROWS) {
            s.i = s.top + thread % WARP * PACK;
            UNROLLED (e, PACK) {
                s.x.e[e] = p.dots && s.i + e < p.n ? own.x[(s.i + e) * p.incx] : zero();
                s.sums.e[e] = zero();
            }
            multiply_strip(&own, &s, left, column_sums);
            if (!p.adds) continue;
            row_sums[thread / WARP][thread % WARP] = s.sums;
            __syncthreads();
            if (thread < STRIP_ROWS && s.top + thread < p.n) {
                number sum = zero();
                UNROLLED (warp, WARPS)
                    sum = add(sum, row_sums[warp][thread / PACK].e[thread % PACK]);
                own.workspace[distance * p.n + s.top + thread] = sum;
            }
            __syncthreads();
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
KERNEL(finish_matvec, matvec_arguments, 4) {
    __shared__ number warp_sums[WARPS][WARP];
    int lane = threadIdx.x % WARP;
    int warp = threadIdx.x / WARP;
    bool multiplied = reads_a(&p);
    EACH_ITEM (p) {
        int64_t part = 0;
        matvec_arguments own = member_for(&p, item, &part);
        int64_t i = part * WARP + lane;
        number sum = zero();
        if (multiplied && i < p.outputs && p.shape == GENERAL) {
            sum = add_slots(&own, 0, p.splits, i, sum);
        } else if (multiplied && i < p.outputs) {
            int64_t cell = part * WARP / p.side;
            if (p.adds) sum = add_slots(&own, 0, cells_in_line(&p, cell, false), i, sum);
            if (p.dots)
                sum = add_slots(&own, p.adds ? p.distances : 0, cells_in_line(&p, cell, true), i,
                                sum);
        }
        warp_sums[warp][lane] = sum;
        __syncthreads();
        if (warp == 0 && i < p.outputs) {
            UNROLLED (other, WARPS - 1) sum = add(sum, warp_sums[other + 1][lane]);
            own.z[i * p.incz] = result_of(&own, i, sum);
        }
        __syncthreads();
    }
}
