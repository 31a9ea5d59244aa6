/* A few rows times a large right factor, which goes from memory to registers and is decoded there.
 * A step covers SIDE of its rows and SIDE terms, and a thread has 8 runs of that, on every fourth
 * line: so a warp's loads are whole cache lines of a strip, and a thread's terms share a block. */
#pragma once

#include "cuda/kernels/tile/factors.cuh"
#include "cuda/kernels/tile/results.cuh"

enum {
    LINE_STEP = MX_BLOCK / RUN,
    PARTS = SIDE / RUN, /* threads that add to one sum */
};

typedef struct __attribute__((aligned(16))) {
    union {
        word table[CODES][WARP]; /* a copy in each bank, so that no lane waits for another */
        float parts[SKINNY_ROWS][PARTS][SIDE + 1];
    };
    word rows[SKINNY_ROWS][SUMS_PITCH]; /* of the left factor, and at the end of the sums */
    float scales[SIDE / MX_BLOCK][SIDE];
} skinny_staging;

DEVICE void stage_step(const product_arguments *p, const cursor *c, assignment a, int rows,
                       int64_t first_term, skinny_staging *shared) {
    const tile_factor *left = &p->left;
    operand elements = in_member(left->elements, a.member * left->stride);
    int at = threadIdx.x % SIDE;
    int64_t term = first_term + at;
    ROLLED (int i = threadIdx.x / SIDE; i < SKINNY_ROWS; i += THREADS / SIDE) {
        word right_scale = scale_at(&p->right, c->scale_row, first_term + i * MX_BLOCK);
        float x = 0;
        if (i < rows && term < left->terms) {
            word scale = scale_at(left, scale_row_of(left, a.top + i), term);
            word code = code_at(&elements, a.top + i, term);
            x = as_floats(decode(elements.view.type, code)) * as_floats(decode_e8m0(scale));
        }
        shared->rows[i][at] = as_word(x);
        shared->scales[i][at] = as_floats(decode_e8m0(right_scale));
    }
}

/* Runs that are `transposed` hold one term of 8 sums, and others 8 terms of one. */
DEVICE void add_runs(int bits, bool transposed, int rows, const tile_factor *f, const run runs[RUN],
                     position own, const skinny_staging *shared, float sums[SKINNY_ROWS][RUN]) {
    int place = (int)own.j;
    int block = (int)(transposed ? own.i : own.j) / MX_BLOCK;
    UNROLLED (turn, RUN) {
        int line = (int)own.i + turn * LINE_STEP;
        float x[RUN];
        decode_run(bits, f->elements.view.type, &runs[turn], shared->table[0], WARP, x);
        if (f->scales.data)
            UNROLLED (e, RUN) x[e] *= shared->scales[block][transposed ? place + e : line];
        UNROLLED (i, rows)
            UNROLLED (e, RUN) {
                float *sum = &sums[i][transposed ? e : turn];
                *sum = fmaf(as_floats(shared->rows[i][transposed ? line : place + e]), x[e], *sum);
            }
    }
}

/* Leaves the sums in shared->rows. */
DEVICE void add_parts(bool transposed, int rows, position own, float sums[SKINNY_ROWS][RUN],
                      skinny_staging *shared) {
    int line = (int)own.i, place = (int)own.j;
    int part = transposed ? line / MX_BLOCK * LINE_STEP + line % LINE_STEP : place / RUN;
    __syncthreads();
    UNROLLED (i, SKINNY_ROWS)
        UNROLLED (e, RUN)
            if (i < rows)
                shared->parts[i][part][transposed ? place + e : line + e * LINE_STEP] = sums[i][e];
    __syncthreads();
    for (int i = threadIdx.x / SIDE; i < rows; i += THREADS / SIDE) {
        float sum = 0;
        UNROLLED (k, PARTS) sum += shared->parts[i][k][threadIdx.x % SIDE];
        shared->rows[i][threadIdx.x % SIDE] = as_word(sum);
    }
    __syncthreads();
}

DEVICE void multiply_skinny(int bits, const product_arguments *p) {
    __shared__ skinny_staging shared;
    const tile_factor *f = &p->right;
    bool transposed = f->elements.transposed;
    unsigned warp = threadIdx.x / WARP;
    unsigned lane = threadIdx.x % WARP;
    position own = {warp / 2 * MX_BLOCK + lane / 8, (warp % 2 * 8 + lane % 8) * RUN};
    EACH_ITEM (*p) {
        assignment a = assignment_of(p, SKINNY_ROWS, item);
        int rows = (int)least(p->left.rows - a.top, SKINNY_ROWS);
        if (bits <= 8 && threadIdx.x < (bits == 4 ? 16 : CODES)) {
            word x = decode(f->elements.view.type, threadIdx.x);
            UNROLLED (copy, WARP) shared.table[threadIdx.x][copy ^ lane] = x;
        }
        cursor c = cursor_of(f, a.member, a.left, own, threadIdx.x % SIDE);
        float sums[SKINNY_ROWS][RUN] = {{0}};
        for (int64_t term = a.first_term; term < a.end_term; term += SIDE) {
            run runs[RUN] = {{{0}}};
            fetch_runs(bits, RUN, RUN, f, &c, term, LINE_STEP,
                       is_whole(f, a.left, SIDE, term, SIDE), runs);
            __syncthreads();
            stage_step(p, &c, a, rows, term, &shared);
            __syncthreads();
            if (transposed && rows == 1) add_runs(bits, true, 1, f, runs, own, &shared, sums);
            if (!transposed && rows == 1) add_runs(bits, false, 1, f, runs, own, &shared, sums);
            if (transposed && rows > 1)
                add_runs(bits, true, SKINNY_ROWS, f, runs, own, &shared, sums);
            if (!transposed && rows > 1)
                add_runs(bits, false, SKINNY_ROWS, f, runs, own, &shared, sums);
        }
        add_parts(transposed, rows, own, sums, &shared);
        deliver(false, SKINNY_ROWS, p, a, (const word *)shared.rows);
    }
}

/* By the right factor's bits. */
KERNEL(multiply_skinny_4, product_arguments, 2) { multiply_skinny(4, &p); }
KERNEL(multiply_skinny_8, product_arguments, 2) { multiply_skinny(8, &p); }
KERNEL(multiply_skinny_16, product_arguments, 2) { multiply_skinny(16, &p); }
KERNEL(multiply_skinny_32, product_arguments, 1) { multiply_skinny(32, &p); }
