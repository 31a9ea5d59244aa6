/* Level-3 products. A block sums one tile of C in registers, while the next slices of both factors
 * are on their way into the other half of its shared memory. A skinny product has too few tiles to
 * fill the device, so its terms are split too. Within a split, every kernel here sums an element as
 * one chain from +0 over ascending terms. */
#pragma once

#include "cuda/kernels/sums.cuh"

/* Tiles are taken down a band of this many and then across, so that those which are at work
 * together form a square, and share their slices in the L2 cache. */
enum { BAND_TILES = 16 };

/* A run is one load from shared memory. */
DEVICE share share_of(int length, int threads, int thread) {
    int own = length / threads;
    return (share){threads, own, own < PACK ? own : PACK, thread};
}

/* `from` points at the thread's first. */
DEVICE void load_share(share s, const number *from, number *own) {
    UNROLLED (k, s.own / s.run) {
        const number *run = from + k * s.threads * s.run;
        pack loaded;
        if (s.run == PACK) loaded = *(const pack *)run;
        UNROLLED (e, s.run) own[k * s.run + e] = s.run == PACK ? loaded.e[e] : run[e];
    }
}

/* The first or the second half of the slices' terms. */
DEVICE void add_terms_of(int part, int columns, share down, share across, const number *left,
                         const number *right, tile_sums sums) {
    UNROLLED (k, TILE_TERMS / 2) {
        int term = part * TILE_TERMS / 2 + k;
        number a[MOST_OWN], b[MOST_OWN];
        load_share(down, left + TERM_AT(TILE_ROWS, term), a);
        load_share(across, right + TERM_AT(columns, term), b);
        EACH_SUM (down, across) sums[j][i] = multiply_add(a[i], b[j], sums[j][i]);
    }
}

typedef struct {
    int64_t member, split, top, left;
} tile;

/* A batch has no splits. */
DEVICE tile tile_of(int columns, const matmul_arguments *p, int64_t item) {
    int64_t layer = item / (p->tiles_down * p->tiles_across);
    int64_t at = item - layer * (p->tiles_down * p->tiles_across);
    int64_t band = at / (BAND_TILES * p->tiles_across) * BAND_TILES;
    int64_t height = least(p->tiles_down - band, BAND_TILES);
    at -= band * p->tiles_across;
    return (tile){p->splits > 1 ? 0 : layer, p->splits > 1 ? layer : 0,
                  (band + at % height) * TILE_ROWS, at / height * columns};
}

/* Each half of shared memory holds a slice of the left factor and then one of the right. */
#define HALF_SIZE(columns) (SLICE_SIZE(TILE_ROWS) + SLICE_SIZE(columns))

/* Copies one pair of slices, of whatever kind, and goes on through the steady ones after it. Those
 * are fetched while the pair before is multiplied. Returns how many terms it has passed. */
DEVICE int add_run(int columns, share down, share across, const matmul_arguments *p, tile t,
                   int64_t term, int64_t end, number *shared, tile_sums sums) {
    enum { RIGHT = SLICE_SIZE(TILE_ROWS), LONGEST = 1 << 30 };
    const number *left = member_at(&p->left.at, t.member);
    const number *right = member_at(&p->right.at, t.member);
    int terms = (int)least(end - term, TILE_TERMS);
    copy_slice(TILE_ROWS, &p->left, left, t.top, term, terms, shared);
    copy_slice(columns, &p->right, right, t.left, term, terms, shared + RIGHT);
    term += TILE_TERMS;

    int64_t steady = least(steady_terms(TILE_ROWS, &p->left, t.top, term),
                           steady_terms(columns, &p->right, t.left, term));
    int slices = (int)most(least(least(steady, end - term), LONGEST), 0) / TILE_TERMS;
    reader a, b;
    begin_reading(TILE_ROWS, &p->left, left, t.top, term, shared, &a);
    begin_reading(columns, &p->right, right, t.left, term, shared + RIGHT, &b);
    const number *own_left = shared + position_of(down, 0);
    const number *own_right = shared + RIGHT + position_of(across, 0);
    /* Two blocks of the largest tile have registers for only one factor's packs at a time. */
    bool staggers = SCALAR_BYTES == 4 && columns == WIDE_COLUMNS;
    __syncthreads();
    ROLLED (int ahead = slices, flip = HALF_SIZE(columns); ahead >= 0; ahead--, flip = -flip) {
        pack a_packs[2 * MOST_PACKS];
        pack *b_packs = staggers ? a_packs : a_packs + MOST_PACKS;
        a.to += flip;
        b.to += flip;
        if (ahead) fetch_slice(TILE_ROWS, &p->left, &a, a_packs);
        if (ahead && !staggers) fetch_slice(columns, &p->right, &b, b_packs);
        add_terms_of(0, columns, down, across, own_left, own_right, sums);
        if (ahead && staggers) store_slice(TILE_ROWS, &a, a_packs);
        if (ahead && staggers) fetch_slice(columns, &p->right, &b, b_packs);
        add_terms_of(1, columns, down, across, own_left, own_right, sums);
        if (ahead && !staggers) store_slice(TILE_ROWS, &a, a_packs);
        if (ahead) store_slice(columns, &b, b_packs);
        own_left += flip;
        own_right += flip;
        __syncthreads();
    }
    return (slices + 1) * TILE_TERMS;
}

/* A run leaves no registers for the tile's place, so that is worked out again after each. */
DEVICE void multiply_tile(int columns, share down, share across, const matmul_arguments *p,
                          int64_t item, number *shared) {
    tile_sums sums;
    EACH_SUM (down, across) sums[j][i] = zero();
    for (int64_t done = 0;;) {
        tile t = tile_of(columns, p, item + anew(0));
        if (p->c_shape != GENERAL &&
            (p->c_lower ? t.top + TILE_ROWS <= t.left : t.left + columns <= t.top))
            return;
        int64_t first = t.split * p->split_terms;
        int64_t end = least(first + p->split_terms, p->terms);
        if (first + done >= end || equals(alpha_of(p), 0)) {
            destination d = p->splits > 1 ? split_of(p, t.split) : c_of(p, t.member);
            store_sums(p, &d, down, across, t.top, t.left, sums);
            return;
        }
        done += add_run(columns, down, across, p, t, first + done, end, shared, sums);
    }
}

/* A warp covers 8 by 4 threads of the tile, in squares of four lanes, so that its loads from shared
 * memory are mostly broadcasts. */
DEVICE void multiply_tiles(int columns, int threads_down, const matmul_arguments *p,
                           number *shared) {
    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    share down = share_of(TILE_ROWS, threads_down, warp % (threads_down / 8) * 8 + lane / 2 % 8);
    share across = share_of(columns, THREADS / threads_down,
                            warp / (threads_down / 8) * 4 + lane / 16 * 2 + lane % 2);
    if (leaves_c_alone(p)) return;
    EACH_ITEM (*p) multiply_tile(columns, down, across, p, item, shared);
}

KERNEL(multiply_wide_tiles, matmul_arguments, SCALAR_BYTES == 4 ? 2 : 1) {
    __shared__ pack shared[2 * HALF_SIZE(WIDE_COLUMNS) / PACK];
    multiply_tiles(WIDE_COLUMNS, 16, &p, (number *)shared);
}

KERNEL(multiply_middle_tiles, matmul_arguments, SCALAR_BYTES == 4 ? 2 : 1) {
    __shared__ pack shared[2 * HALF_SIZE(MIDDLE_COLUMNS) / PACK];
    multiply_tiles(MIDDLE_COLUMNS, 16, &p, (number *)shared);
}

KERNEL(multiply_narrow_tiles, matmul_arguments, SCALAR_BYTES == 4 ? 3 : 2) {
    __shared__ pack shared[2 * HALF_SIZE(NARROW_COLUMNS) / PACK];
    multiply_tiles(NARROW_COLUMNS, 32, &p, (number *)shared);
}
