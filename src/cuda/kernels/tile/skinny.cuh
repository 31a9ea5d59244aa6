/* Tile products with a few rows, which are bound by reading the large right factor. That goes from
 * memory straight to registers, and is decoded there. Only the left factor, the scales and the
 * decoding table are in shared memory. All sums are f32 multiply-adds.
 *
 * An item is one region of C, for one split of the terms. A slice of the right factor is 128 lines
 * of 128 elements, whichever way its lines run. A thread has one run in each of 8 lines:
 *
 *     The warps, each with 32 lines            The lanes of one warp, each with a run
 *     of 64 elements
 *         +-------+-------+                        line 0    |  0 |  1 | ... |  7 |
 *         |   0   |   1   |                        line 1    |  8 |  9 | ... | 15 |
 *         |   2   |   3   |                        line 2    | 16 | 17 | ... | 23 |
 *         |   4   |   5   |                        line 3    | 24 | 25 | ... | 31 |
 *         |   6   |   7   |                        line 4    |  0 |  1 | ... |  7 |
 *         +-------+-------+                         ...
 *
 * So a warp's loads are whole cache lines, even of a strip, and a thread's terms share their scale.
 * Either way round, a thread has 8 terms of 8 columns, and 16 threads have the terms of a column.
 * Those add their sums at the end, through shared memory. */
#pragma once

#include "cuda/kernels/tile/decode.cuh"
#include "cuda/kernels/tile/factors.cuh"
#include "cuda/kernels/tile/results.cuh"

enum {
    SKINNY_TERMS = REGION_COLUMNS, /* in a slice */
    OWN_LINES = RUN,
    LINE_STEP = MX_BLOCK / OWN_LINES, /* from one of a thread's lines to the next */
    LANES_ACROSS = WARP / LINE_STEP,
    WARPS_ACROSS = REGION_COLUMNS / (LANES_ACROSS * RUN),
    SUM_SHARERS = SKINNY_TERMS / RUN,
};
static_assert(THREADS * OWN_LINES * RUN == SKINNY_TERMS * REGION_COLUMNS, "threads cover a slice");
static_assert(SKINNY_TERMS / MX_BLOCK == SKINNY_ROWS, "stage_slice has one loop for both");
static_assert(MOST_SLICE_TERMS % SKINNY_TERMS == 0, "a split is in whole slices");

typedef struct __attribute__((aligned(ACCESS_BYTES))) {
    union {
        /* There is a copy of the table in each bank, so that no lane waits for another. */
        word table[CODES][WARP];
        /* After the last term, its memory takes every thread's sums. */
        float partial_sums[SKINNY_ROWS][SUM_SHARERS][REGION_COLUMNS + 1];
    };
    word rows[SKINNY_ROWS][SUMS_PITCH]; /* of the left slice, and at the end of the sums */
    float scales[SKINNY_TERMS / MX_BLOCK][REGION_COLUMNS]; /* of the right slice */
} skinny_staging;

/* A thread decodes one code. The lanes store their copies in different orders, so that they are
 * always in different banks. */
DEVICE void fill_banked_table(int bits, const tile_factor *f, skinny_staging *shared) {
    if (bits > 8) return;
    if (threadIdx.x >= 1U << bits) return;
    unsigned lane = threadIdx.x % WARP;
    word x = decode(f->elements.view.type, threadIdx.x);
    UNROLLED (copy, WARP) shared->table[threadIdx.x][copy ^ lane] = x;
}

/* Puts the left slice into shared memory, decoded and scaled, and the right slice's scales. For
 * each i, a thread has one term of left row i, and the i-th scale of one column. */
DEVICE void stage_slice(const product_arguments *p, const cursor *c, region r, int rows,
                        int64_t first_term, skinny_staging *shared) {
    const tile_factor *left = &p->left;
    operand elements = in_member(left->elements, r.member * left->stride);
    int at = threadIdx.x % SKINNY_TERMS;
    int64_t term = first_term + at;
    ROLLED (int i = threadIdx.x / SKINNY_TERMS; i < SKINNY_ROWS; i += THREADS / SKINNY_TERMS) {
        word right_scale = scale_at(&p->right, c->scale_row, first_term + i * MX_BLOCK);
        float x = 0;
        if (i < rows && term < left->terms) {
            word scale = scale_at(left, scale_row_of(left, r.top + i), term);
            word code = code_at(&elements, r.top + i, term);
            x = as_floats(decode(elements.view.type, code)) * as_floats(decode_e8m0(scale));
        }
        shared->rows[i][at] = as_word(x);
        shared->scales[i][at] = as_floats(decode_e8m0(right_scale));
    }
}

/* Adds a thread's runs to its sums. If the factor is `transposed`, a run is one term of 8 columns,
 * and otherwise 8 terms of one column. The first three arguments are constants. */
DEVICE void add_runs(int bits, bool transposed, int rows, const tile_factor *f,
                     const run runs[OWN_LINES], position own, const skinny_staging *shared,
                     float sums[SKINNY_ROWS][RUN]) {
    int place = (int)own.j;
    int which_scale = (int)(transposed ? own.i : own.j) / MX_BLOCK;
    UNROLLED (turn, OWN_LINES) {
        int line = (int)own.i + turn * LINE_STEP;
        float x[RUN];
        decode_run(bits, f->elements.view.type, &runs[turn], shared->table[0], WARP, x);
        if (f->scales.data) {
            UNROLLED (e, RUN) x[e] *= shared->scales[which_scale][transposed ? place + e : line];
        }
        UNROLLED (i, rows) {
            UNROLLED (e, RUN) {
                int term = transposed ? line : place + e;
                float *sum = &sums[i][transposed ? e : turn];
                *sum = fmaf(as_floats(shared->rows[i][term]), x[e], *sum);
            }
        }
    }
}

/* Adds up the sums of the threads that share each column, and leaves the totals in shared->rows. */
DEVICE void add_partial_sums(bool transposed, int rows, position own, float sums[SKINNY_ROWS][RUN],
                             skinny_staging *shared) {
    int line = (int)own.i;
    int place = (int)own.j;
    int sharer = transposed ? line / MX_BLOCK * LINE_STEP + line % LINE_STEP : place / RUN;
    __syncthreads();
    UNROLLED (i, SKINNY_ROWS) {
        UNROLLED (e, RUN) {
            int column = transposed ? place + e : line + e * LINE_STEP;
            if (i < rows) shared->partial_sums[i][sharer][column] = sums[i][e];
        }
    }
    __syncthreads();
    for (int i = threadIdx.x / REGION_COLUMNS; i < rows; i += THREADS / REGION_COLUMNS) {
        unsigned column = threadIdx.x % REGION_COLUMNS;
        float sum = 0;
        UNROLLED (k, SUM_SHARERS) sum += shared->partial_sums[i][k][column];
        shared->rows[i][column] = as_word(sum);
    }
    __syncthreads();
}

/* `bits` is the width of the right factor's elements. */
DEVICE void multiply_skinny(int bits, const product_arguments *p) {
    __shared__ skinny_staging shared;
    const tile_factor *f = &p->right;
    bool transposed = f->elements.transposed;
    unsigned warp = threadIdx.x / WARP;
    unsigned lane = threadIdx.x % WARP;
    position own = {.i = warp / WARPS_ACROSS * MX_BLOCK + lane / LANES_ACROSS,
                    .j = (warp % WARPS_ACROSS * LANES_ACROSS + lane % LANES_ACROSS) * RUN};
    EACH_ITEM (*p) {
        region r = region_of(p, SKINNY_ROWS, item);
        int rows = (int)least(p->left.rows - r.top, SKINNY_ROWS);
        fill_banked_table(bits, f, &shared);
        cursor c = cursor_of(f, r.member, r.left, own, threadIdx.x % REGION_COLUMNS);
        float sums[SKINNY_ROWS][RUN] = {{0}};
        for (int64_t term = r.first_term; term < r.end_term; term += SKINNY_TERMS) {
            run runs[OWN_LINES] = {{{0}}};
            bool is_whole = is_whole_slice(f, r.left, REGION_COLUMNS, term, SKINNY_TERMS);
            fetch_runs(bits, RUN, OWN_LINES, f, &c, term, LINE_STEP, is_whole, runs);
            __syncthreads();
            stage_slice(p, &c, r, rows, term, &shared);
            __syncthreads();

            /* A single row has loops of its own, with a quarter of the multiply-adds. */
            if (transposed && rows == 1) add_runs(bits, true, 1, f, runs, own, &shared, sums);
            if (!transposed && rows == 1) add_runs(bits, false, 1, f, runs, own, &shared, sums);
            if (transposed && rows > 1)
                add_runs(bits, true, SKINNY_ROWS, f, runs, own, &shared, sums);
            if (!transposed && rows > 1)
                add_runs(bits, false, SKINNY_ROWS, f, runs, own, &shared, sums);
        }
        add_partial_sums(transposed, rows, own, sums, &shared);
        deliver(false, SKINNY_ROWS, p, r, (const word *)shared.rows);
    }
}

KERNEL(multiply_skinny_4, product_arguments, SKINNY_BLOCKS) { multiply_skinny(4, &p); }
KERNEL(multiply_skinny_8, product_arguments, SKINNY_BLOCKS) { multiply_skinny(8, &p); }
KERNEL(multiply_skinny_16, product_arguments, SKINNY_BLOCKS) { multiply_skinny(16, &p); }
KERNEL(multiply_skinny_32, product_arguments, SKINNY_32_BLOCKS) { multiply_skinny(32, &p); }
