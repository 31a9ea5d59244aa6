/* Batches of small products. Each thread sums a tile of its own, and a block goes on from one
 * member into the next. Threads share the factors through the L1 cache. */
#pragma once

#include "cuda/kernels/sums.cuh"

/* Rows beyond the factor repeat its last one, and their sums are dropped. */
DEVICE void load_term(bool general, const factor *f, const number *base, share s, int64_t term,
                      number *own) {
    UNROLLED (k, SMALL_TILE) {
        int row = position_of(s, k) < (int)f->rows ? position_of(s, k) : (int)f->rows - 1;
        int64_t at = row * (f->transposed ? f->step : 1) + term * (f->transposed ? 1 : f->step);
        own[k] = general ? conjugated_if(f->conjugated, base[at]) : element_of(f, base, row, term);
    }
}

DEVICE void sum_small_tile(bool general, const matmul_arguments *p, int64_t member, share down,
                           share across, tile_sums sums) {
    const number *left = member_at(&p->left.at, member);
    const number *right = member_at(&p->right.at, member);
    ROLLED (int64_t term = 0; term < p->terms; term++) {
        number a[SMALL_TILE], b[SMALL_TILE];
        load_term(general, &p->left, left, down, term, a);
        load_term(general, &p->right, right, across, term, b);
        EACH_SUM (down, across) sums[j][i] = multiply_add(a[i], b[j], sums[j][i]);
    }
}

KERNEL(multiply_small_tiles, matmul_arguments, REAL_BYTES == 4 ? 3 : 2) {
    if (leaves_c_alone(&p)) return;
    int tiles_down = (int)p.tiles_down;
    int tiles = tiles_down * (int)p.tiles_across;
    EACH_ITEM (p) {
        int64_t member = (item * THREADS + threadIdx.x) / tiles;
        int at = (int)((item * THREADS + threadIdx.x) % tiles);
        if (member >= p.members) continue;
        share down = {tiles_down, SMALL_TILE, 1, at % tiles_down};
        share across = {(int)p.tiles_across, SMALL_TILE, 1, at / tiles_down};
        tile_sums sums;
        EACH_SUM (down, across) sums[j][i] = zero();
        if (!equals(alpha_of(&p), 0)) {
            if (p.left.shape == GENERAL && p.right.shape == GENERAL)
                sum_small_tile(true, &p, member, down, across, sums);
            else
                sum_small_tile(false, &p, member, down, across, sums);
        }
        destination d = c_of(&p, member);
        store_sums(&p, &d, down, across, 0, 0, sums);
    }
}
