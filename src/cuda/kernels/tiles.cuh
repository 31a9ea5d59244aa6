/* Level 3. A block sums one tile of C in registers, while the next slices of both factors are on
 * their way into the other half of its shared memory. A skinny product has too few tiles to fill
 * the device, so its terms are split too, and a second stage adds the splits in order. */
#pragma once

#include "cuda/kernels/staging.cuh"

enum { MOST_OWN = 8 }; /* rows or columns that a thread has */

/* How a tile's rows, or its columns, are shared: each of `threads` takes `own`, in runs that are
 * one load from shared memory. */
typedef struct {
    int threads, own, run, thread;
} share;

DEVICE share share_of(int length, int threads, int thread) {
    int own = length / threads;
    share s = {threads, own, own < PACK ? own : PACK, thread};
    return s;
}

DEVICE int position_of(share s, int k) {
    return (k / s.run * s.threads + s.thread) * s.run + k % s.run;
}

DEVICE void load_share(share s, const number *from, number *own) {
    UNROLLED (k, MOST_OWN) {
        if (k >= s.own || k % s.run) continue;
        if (s.run == PACK) {
            pack loaded = *(const pack *)(from + position_of(s, k));
            UNROLLED (e, PACK) own[k + e] = loaded.e[e];
        } else {
            UNROLLED (e, PACK)
                if (e < s.run) own[k + e] = from[position_of(s, k + e)];
        }
    }
}

typedef number tile_sums[MOST_OWN][MOST_OWN];

#define EACH_SUM(down, across)                                                                     \
    UNROLLED (j, MOST_OWN)                                                                         \
        UNROLLED (i, MOST_OWN)                                                                     \
            if (i < (down).own && j < (across).own)

DEVICE void multiply_slices(int columns, share down, share across, const number *left,
                            const number *right, tile_sums sums) {
    UNROLLED (term, TILE_TERMS) {
        number a[MOST_OWN];
        number b[MOST_OWN];
        load_share(down, left + term * SLICE_PITCH(TILE_ROWS), a);
        load_share(across, right + term * SLICE_PITCH(columns), b);
        EACH_SUM (down, across) sums[j][i] = multiply_add(a[i], b[j], sums[j][i]);
    }
}

DEVICE void update_c(const matmul_arguments *p, number alpha, number beta, int64_t i, int64_t j,
                     number sum) {
    int64_t at = i * p->c_row_step + j * p->c_column_step;
    p->c[at] = updated(alpha, sum, beta, p->c, at);
}

DEVICE void store_tile(const matmul_arguments *p, share down, share across, int64_t top,
                       int64_t left, int64_t split, tile_sums sums) {
    number alpha = value_of(p->alpha);
    number beta = value_of(p->beta);
    EACH_SUM (down, across) {
        int64_t row = top + position_of(down, i);
        int64_t column = left + position_of(across, j);
        if (row >= p->left.rows || column >= p->right.rows) continue;
        if (p->splits > 1)
            p->workspace[(split * p->right.rows + column) * p->left.rows + row] = sums[j][i];
        else
            update_c(p, alpha, beta, row, column, sums[j][i]);
    }
}

/* A warp covers 8 by 4 threads of the tile, so that its loads from shared memory are mostly
 * broadcasts. */
DEVICE void multiply_tiles(int columns, int threads_down, const matmul_arguments *p,
                           pack *shared_left, pack *shared_right) {
    int warp = threadIdx.x / WARP;
    int lane = threadIdx.x % WARP;
    share down = share_of(TILE_ROWS, threads_down, warp % (threads_down / 8) * 8 + lane % 8);
    share across =
        share_of(columns, THREADS / threads_down, warp / (threads_down / 8) * 4 + lane / 8);
    EACH_ITEM (*p) {
        int64_t split = item / p->tiles;
        int64_t top = item % p->tiles / p->tiles_across * TILE_ROWS;
        int64_t left = item % p->tiles_across * columns;
        int first = (int)split * p->split_terms;
        int end = equals(value_of(p->alpha), 0)
                      ? first
                      : (int)least((int64_t)first + p->split_terms, p->terms);
        tile_sums sums;
        EACH_SUM (down, across) sums[j][i] = zero();

        /* A turn fetches one pair of slices and multiplies the pair before. */
        int half = 0;
        for (int term = first; term < end + TILE_TERMS && first < end; term += TILE_TERMS) {
            slice a;
            slice b;
            if (term < end) {
                fetch_slice(TILE_ROWS, &p->left, top, term, end, &a);
                fetch_slice(columns, &p->right, left, term, end, &b);
            }
            if (term > first)
                multiply_slices(columns, down, across,
                                (const number *)(shared_left + half * SLICE_PACKS(TILE_ROWS)),
                                (const number *)(shared_right + half * SLICE_PACKS(columns)), sums);
            half ^= 1;
            if (term < end) {
                store_slice(TILE_ROWS, &a, (number *)(shared_left + half * SLICE_PACKS(TILE_ROWS)));
                store_slice(columns, &b, (number *)(shared_right + half * SLICE_PACKS(columns)));
            }
            __syncthreads();
        }
        store_tile(p, down, across, top, left, split, sums);
    }
}

KERNEL(multiply_wide_tiles, matmul_arguments, SCALAR_BYTES == 4 ? 2 : 1) {
    __shared__ pack left[2 * SLICE_PACKS(TILE_ROWS)];
    __shared__ pack right[2 * SLICE_PACKS(WIDE_COLUMNS)];
    multiply_tiles(WIDE_COLUMNS, 16, &p, left, right);
}

KERNEL(multiply_middle_tiles, matmul_arguments, SCALAR_BYTES == 4 ? 2 : 1) {
    __shared__ pack left[2 * SLICE_PACKS(TILE_ROWS)];
    __shared__ pack right[2 * SLICE_PACKS(MIDDLE_COLUMNS)];
    multiply_tiles(MIDDLE_COLUMNS, 16, &p, left, right);
}

KERNEL(multiply_narrow_tiles, matmul_arguments, SCALAR_BYTES == 4 ? 3 : 2) {
    __shared__ pack left[2 * SLICE_PACKS(TILE_ROWS)];
    __shared__ pack right[2 * SLICE_PACKS(NARROW_COLUMNS)];
    multiply_tiles(NARROW_COLUMNS, 32, &p, left, right);
}

/* With no splits, this alone scales C. */
KERNEL(finish_matmul, matmul_arguments, 4) {
    number alpha = value_of(p.alpha);
    number beta = value_of(p.beta);
    int64_t elements = p.left.rows * p.right.rows;
    EACH_ITEM (p) {
        int64_t at = item * THREADS + threadIdx.x;
        if (at >= elements) continue;
        number sum = zero();
        for (int64_t split = 0; split < p.splits; split++)
            sum = add(sum, p.workspace[split * elements + at]);
        update_c(&p, alpha, beta, at % p.left.rows, at / p.left.rows, sum);
    }
}
