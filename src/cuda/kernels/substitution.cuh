/* One block solves a triangular system: one of up to THREADS rows, or a narrow band of any length.
 * Rows and columns are counted here in the order of solving, so op(A) is a lower triangle.
 *
 * Thread t has row t, and when that is solved, row t + THREADS. In each stage, one warp solves for
 * a few columns by shuffles, and the others then subtract those. Meanwhile the next stage's part of
 * A is on its way into registers, in the order of its addresses. */
#pragma once

#include "cuda/kernels/core.cuh"
#include "cuda/kernels/matvec.cuh"

DEVICE int64_t stored_index(const matvec_arguments *p, int64_t turn) {
    return p->a.lower != p->a.transposed ? turn : p->n - 1 - turn;
}

DEVICE number right_side(const matvec_arguments *p, int64_t row) {
    return row < p->n ? p->z[stored_index(p, row) * p->incz] : zero();
}

/* Where a thread's load k lies in a stage. */
DEVICE int row_loaded(const matvec_arguments *p, int k) {
    int thread = threadIdx.x;
    return p->a.transposed ? (thread + k * THREADS) / STAGE_COLUMNS : thread;
}

DEVICE int column_loaded(const matvec_arguments *p, int k) {
    return p->a.transposed ? (int)threadIdx.x % STAGE_COLUMNS : k;
}

DEVICE int64_t offset_loaded(const matvec_arguments *p, int64_t first, int k) {
    int64_t i = stored_index(p, first + row_loaded(p, k));
    int64_t j = stored_index(p, first + column_loaded(p, k));
    return p->a.transposed ? j + column_offset(p, i, 0) : i + column_offset(p, j, 0);
}

/* The offsets are a quadratic in k. */
DEVICE void load_stage(const matvec_arguments *p, int64_t first, number *loaded) {
    int rows = (int)least(p->n - first, THREADS);
    int64_t at = offset_loaded(p, first, 0);
    int64_t step = offset_loaded(p, first, 1) - at;
    int64_t bend = offset_loaded(p, first, 2) - at - 2 * step;
    UNROLLED (k, STAGE_COLUMNS) {
        int distance = row_loaded(p, k) - column_loaded(p, k);
        bool held = row_loaded(p, k) < rows && distance >= p->a.unit && distance <= (int)p->reach;
        loaded[k] = held ? first_of(p->a)[at] : zero();
        at += step;
        step += bend;
    }
}

DEVICE number minus_term(const matvec_arguments *p, number rest, number a, number x) {
    return multiply_add(real_multiple(-1, conjugated_if(p->a.conjugated, a)), x, rest);
}

/* By a whole warp, one of whose lanes has the stage's row r for each r below `count`. */
DEVICE number substitute(const matvec_arguments *p, const number *row, int r, int count,
                         number rest) {
    int lane = threadIdx.x % WARP;
    number diagonal = conjugated_if(p->a.conjugated, row[r < count ? r : 0]);
    number reciprocal = number_of(pair_reciprocal(pair_of(diagonal))); /* need not wait for x */
    /* A real solve divides, because a product by the reciprocal can miss an exact quotient. */
    bool multiplies = IS_COMPLEX && is_safe_divisor(pair_of(diagonal));
    ROLLED (int c = 0; c < count; c++) {
        number a = row[c];
        if (r == c && !p->a.unit)
            rest = multiplies ? product_of(reciprocal, rest) : quotient(rest, diagonal);
        number x = from_lane_xor(rest, (lane ^ (lane - r + c)) & (WARP - 1));
        if (r > c && r - c <= p->reach) rest = minus_term(p, rest, a, x);
    }
    return rest;
}

KERNEL(solve_panel, matvec_arguments, 1) {
    __shared__ number terms[THREADS][STAGE_COLUMNS + 1];
    __shared__ number solved[STAGE_COLUMNS];
    number rest = right_side(&p, threadIdx.x), next = right_side(&p, threadIdx.x + THREADS);
    number loaded[STAGE_COLUMNS];
    load_stage(&p, 0, loaded);
    for (int64_t first = 0; first < p.n; first += STAGE_COLUMNS) {
        UNROLLED (k, STAGE_COLUMNS) terms[row_loaded(&p, k)][column_loaded(&p, k)] = loaded[k];
        __syncthreads();
        load_stage(&p, first + STAGE_COLUMNS, loaded);
        int r = (int)((threadIdx.x - first) & (THREADS - 1));
        int count = (int)least(p.n - first, STAGE_COLUMNS);
        bool solves = threadIdx.x / WARP == first / WARP % WARPS;
        if (solves) rest = substitute(&p, terms[r], r, count, rest);
        if (r < count) {
            solved[r] = p.z[stored_index(&p, first + r) * p.incz] = rest;
            rest = next;
            next = right_side(&p, first + r + 2 * THREADS);
        }
        __syncthreads();
        for (int c = (int)most(r - p.reach, 0); c < count && !solves; c++)
            rest = minus_term(&p, rest, terms[r][c], solved[c]);
        __syncthreads();
    }
}
