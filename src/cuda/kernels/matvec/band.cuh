/* Products with a narrow band in BLAS band storage.
 *
 * An item is a range of z. Its block walks along the stored columns that reach that range, a stage
 * at a time, while the next stages are on their way into shared memory (band_stages.cuh). With
 * four columns c of three places u, a stage has six rows r = c + u:
 *
 *              c = 0   1   2   3
 *     r = 0       u0                  These two rows go on with the sums that the stage before
 *     r = 1       u1  u0              has carried over.
 *     r = 2       u2  u1  u0
 *     r = 3           u2  u1  u0      Down to here the rows are complete.
 *     r = 4               u2  u1      These two are carried over to the next stage.
 *     r = 5                   u2
 *
 * For A x, a thread follows a row, or several at once in a thin band. Each row is one chain from
 * left to right, wherever the stages end. For the transpose, a thread goes down a column, or
 * COLUMN_SHARERS lanes do if it is long. A symmetric or Hermitian band is summed in both ways from
 * the same stage, and so is read once. These sums are in band_sums.cuh.
 *
 * In place, a block walks in the direction in which it overwrites only what it has done with. Its
 * neighbour may overwrite the border of the x that it needs, so an earlier launch saves all borders
 * in the workspace. */
#pragma once

#include "cuda/instructions/prefetches.cuh"
#include "cuda/kernels/matvec/band_sums.cuh"

/* In each turn a block sums the stage in one room, and then starts to fill that room again. The
 * first BAND_STAGES turns find their rooms empty. */
DEVICE void walk_band(int form, const band_arguments *p) {
    band_factors f = factors_of(p);
    int ahead = BAND_STAGES * p->stage_columns;
    EACH_ITEM (*p) {
        band_item it = find_item(p, f, item);
        int columns = columns_of(form, p, &it);
        unsigned turn = 0;
        for (int done = -ahead; done < columns; done += p->stage_columns) {
            int room = turn % BAND_STAGES;
            if (done >= 0) {
                band_stage s = find_stage(form, p, &it, done, room);
                await_copies(BAND_STAGES - 1);
                __syncthreads();
                sum_stage(form, p, &it, &s, f, turn % 2);
                __syncthreads();
            }
            if (done + ahead < columns) {
                band_stage s = find_stage(form, p, &it, done + ahead, room);
                start_stage(form, p, &it, &s);
            }
            commit_copies();
            turn++;
        }
    }
}

SHAPED_KERNEL(multiply_band, band_arguments, BAND_THREADS, BAND_BLOCKS) { walk_band(ADDS, &p); }

SHAPED_KERNEL(multiply_transposed_band, band_arguments, BAND_THREADS, BAND_BLOCKS) {
    walk_band(DOTS, &p);
}

SHAPED_KERNEL(multiply_mirrored_band, band_arguments, BAND_THREADS, BAND_BLOCKS) {
    walk_band(ADDS | DOTS, &p);
}

/* ---- The launch before, for a product in place ---- */

/* Asks for the first of A that an item will need, so that memory is not idle between the launches.
 * For a wave of items, that is as much as memory delivers in a few microseconds. */
DEVICE void prefetch_start(const band_arguments *p, const band_item *it) {
    enum { AHEAD = 16 * 1024 / SCALAR_BYTES };
    int64_t length = it->outputs.end * p->lda;
    const number *begin = it->a + (p->walks_back ? most(length - AHEAD, 0) : 0);
    const number *end = begin + least(length, AHEAD);
    if (begin < it->a_begin) begin = it->a_begin;
    if (end > it->a_end) end = it->a_end;
    int to_pack = (PACK - shift_of(begin)) % PACK;
    int packs = (int)(end - begin - to_pack) / PACK;
    if (packs > 0) prefetch_stretch(begin + to_pack, packs * ACCESS_BYTES);
}

/* The workspace gets the border of one item after another. A warp copies each. */
KERNEL(save_borders, band_arguments, 4) {
    enum { AT_ONCE = 4 };
    int lane = threadIdx.x % WARP;
    int64_t first = (int64_t)blockIdx.x * WARPS + threadIdx.x / WARP;
    for (int64_t item = first; item < p.items; item += (int64_t)gridDim.x * WARPS) {
        band_item it = find_item(&p, factors_of(&p), item);
        places border = border_of(&p, &it);
        places held = places_within(it.columns, border.begin, p.width - 1);
        ROLLED (int w = held.begin + lane; w < held.end; w += AT_ONCE * WARP) {
            number x[AT_ONCE];
            UNROLLED (k, AT_ONCE) {
                int at = w + k * WARP;
                x[k] = at < held.end ? it.x[(border.begin + at) * p.incx] : zero();
            }
            UNROLLED (k, AT_ONCE)
                if (w + k * WARP < held.end) it.border[w + k * WARP] = x[k];
        }
        bool is_mostly_band = p.lda < p.width + p.width / 2;
        if (lane == 0 && is_mostly_band) prefetch_start(&p, &it);
    }
}
