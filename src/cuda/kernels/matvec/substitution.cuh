/* One block solves a triangular system: one of up to THREADS rows, or a narrow band of any length.
 * Rows and columns are counted here in the order of solving, so op(A) is a lower triangle.
 *
 * Thread t has what remains of the right-hand side in row t, and when that is solved, in row
 * t + THREADS. So the block always holds the next THREADS rows. A round takes ROUND_COLUMNS
 * columns:
 *
 *                   first
 *     r = 0           |\           One warp has these rows. It solves for one unknown after
 *      ...            | \          another, and passes each to its lanes by a shuffle.
 *     r = count - 1   |__\
 *      ...            |   |        After a barrier, the other warps subtract these columns times
 *      ...            |   |        the new unknowns from their own rows.
 *     r = THREADS - 1 |___|
 *
 * The round's columns are in shared memory. Meanwhile the next round's are on their way into
 * registers, in the order of their addresses. */
#pragma once

#include "cuda/kernels/core.cuh"
#include "cuda/kernels/matvec/common.cuh"

static_assert(WARP % ROUND_COLUMNS == 0, "the rows that a round solves are in one warp");

/* The row or column of A that comes at this place in the order of solving. */
DEVICE int64_t stored_index(const matvec_arguments *p, int64_t place) {
    bool forwards = p->a.lower != p->a.transposed;
    return forwards ? place : p->n - 1 - place;
}

DEVICE number right_side(const matvec_arguments *p, int64_t row) {
    return row < p->n ? p->z[stored_index(p, row) * p->incz] : zero();
}

/* Where a thread's load k lies in a round's columns. Neighbouring threads go down a column, or if A
 * is transposed, along a row. */

DEVICE int row_loaded(const matvec_arguments *p, int k) {
    int thread = threadIdx.x;
    return p->a.transposed ? (thread + k * THREADS) / ROUND_COLUMNS : thread;
}

DEVICE int column_loaded(const matvec_arguments *p, int k) {
    return p->a.transposed ? (int)threadIdx.x % ROUND_COLUMNS : k;
}

DEVICE int64_t offset_loaded(const matvec_arguments *p, int64_t first, int k) {
    int64_t i = stored_index(p, first + row_loaded(p, k));
    int64_t j = stored_index(p, first + column_loaded(p, k));
    return p->a.transposed ? j + column_offset(p, i, 0) : i + column_offset(p, j, 0);
}

/* Loads this thread's part of the round that starts at column `first`. In any storage the offsets
 * are a quadratic in k, so the first three give the rest by additions alone. */
DEVICE void load_round(const matvec_arguments *p, int64_t first, number *loaded) {
    int rows = (int)least(p->n - first, THREADS);
    int64_t at = offset_loaded(p, first, 0);
    int64_t difference = offset_loaded(p, first, 1) - at;
    int64_t second_difference = offset_loaded(p, first, 2) - at - 2 * difference;
    int nearest = p->a.unit ? 1 : 0; /* a unit diagonal is not read */
    UNROLLED (k, ROUND_COLUMNS) {
        int distance = row_loaded(p, k) - column_loaded(p, k);
        bool held = row_loaded(p, k) < rows && distance >= nearest && distance <= (int)p->reach;
        loaded[k] = held ? first_of(p->a)[at] : zero();
        at += difference;
        difference += second_difference;
    }
}

/* rest - a x, for a stored a. */
DEVICE number minus_term(const matvec_arguments *p, number rest, number a, number x) {
    return multiply_add(real_multiple(-1, conjugated_if(p->a.conjugated, a)), x, rest);
}

/* Solves for the round's `count` unknowns. The whole warp calls it, each lane with its own row r.
 * It returns the unknown of that row if r is below `count`, and otherwise what remains in it. */
DEVICE number substitute(const matvec_arguments *p, const number *row, int r, int count,
                         number rest) {
    int lane = threadIdx.x % WARP;
    number diagonal = conjugated_if(p->a.conjugated, row[r < count ? r : 0]);
    /* A reciprocal need not wait for the earlier unknowns. A real solve divides all the same,
     * because a product by the reciprocal can miss an exact quotient. */
    number reciprocal = number_of(pair_reciprocal(pair_of(diagonal)));
    bool multiplies = IS_COMPLEX && is_safe_divisor(pair_of(diagonal));
    ROLLED (int c = 0; c < count; c++) {
        number a = row[c];
        if (r == c && !p->a.unit)
            rest = multiplies ? product_of(reciprocal, rest) : quotient(rest, diagonal);
        int lane_of_row_c = lane - r + c; /* modulo WARP */
        number x = from_lane_xor(rest, (lane ^ lane_of_row_c) & (WARP - 1));
        if (r > c && r - c <= p->reach) rest = minus_term(p, rest, a, x);
    }
    return rest;
}

KERNEL(solve_panel, matvec_arguments, 1) {
    /* The spare column puts the rows into different banks. */
    __shared__ number columns[THREADS][ROUND_COLUMNS + 1];
    __shared__ number solved[ROUND_COLUMNS];
    number rest = right_side(&p, threadIdx.x);
    number next_rest = right_side(&p, threadIdx.x + THREADS);
    number loaded[ROUND_COLUMNS];
    load_round(&p, 0, loaded);

    for (int64_t first = 0; first < p.n; first += ROUND_COLUMNS) {
        UNROLLED (k, ROUND_COLUMNS) columns[row_loaded(&p, k)][column_loaded(&p, k)] = loaded[k];
        __syncthreads();
        load_round(&p, first + ROUND_COLUMNS, loaded);

        int r = (int)((threadIdx.x - first) & (THREADS - 1)); /* this thread has row first + r */
        int count = (int)least(p.n - first, ROUND_COLUMNS);
        bool in_solving_warp = threadIdx.x / WARP == first / WARP % WARPS;
        if (in_solving_warp) rest = substitute(&p, columns[r], r, count, rest);
        if (r < count) {
            p.z[stored_index(&p, first + r) * p.incz] = rest;
            solved[r] = rest;
            rest = next_rest;
            next_rest = right_side(&p, first + r + 2 * THREADS);
        }
        __syncthreads();

        for (int c = (int)most(r - p.reach, 0); c < count && !in_solving_warp; c++)
            rest = minus_term(&p, rest, columns[r][c], solved[c]);
        __syncthreads();
    }
}
