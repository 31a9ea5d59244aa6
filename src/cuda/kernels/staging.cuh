/* Bringing a slice of a level-3 factor, `rows` by TILE_TERMS, through registers into shared memory.
 * There it lies term by term, whichever way it was stored. */
#pragma once

#include "cuda/kernels/numbers.cuh"

/* The padding spreads the stores of a mirrored slice over the banks. */
#define SLICE_PITCH(rows) ((rows) + PACK)
#define SLICE_PACKS(rows) (TILE_TERMS * SLICE_PITCH(rows) / PACK)

enum { MOST_PACKS = TILE_ROWS * TILE_TERMS / PACK / THREADS };

/* A thread's share. Its packs follow the memory: down the rows, or if mirrored along the terms. */
typedef struct {
    pack packs[MOST_PACKS];
    bool mirrored;
    bool conjugated; /* when it is stored: any use before that would wait for the loads */
} slice;

typedef struct {
    int row, term;
} place;

DEVICE int packs_of(int rows) { return rows * TILE_TERMS / PACK; }

DEVICE place place_of(int rows, bool mirrored, int turn) {
    int at = (threadIdx.x + turn * THREADS) * PACK;
    place where = {mirrored ? at / TILE_TERMS : at % rows, mirrored ? at % TILE_TERMS : at / rows};
    return where;
}

DEVICE bool takes_turn(int rows, int turn) {
    return (turn + 1) * THREADS <= packs_of(rows) ||
           (int)threadIdx.x + turn * THREADS < packs_of(rows);
}

/* Any element, or 0 beyond the factor's rows or the last term. */
DEVICE number element_of(const factor *f, int64_t row, int term, int end) {
    if (row >= f->rows || term >= end) return zero();
    bool mirrored = f->shape == GENERAL ? f->transposed : f->lower ? row < term : row > term;
    number stored = f->base[mirrored ? term + row * f->step : row + term * f->step];
    if (f->shape == HERMITIAN && row == term) return real_part(stored);
    return conjugated_if(f->conjugated != (mirrored && f->shape == HERMITIAN), stored);
}

/* A whole slice lies inside the factor and on one side of its diagonal, and is loaded by packs. An
 * edge slice goes element by element. */
DEVICE void fetch_slice(int rows, const factor *f, int64_t top, int first, int end, slice *s) {
    bool below = top >= first + TILE_TERMS;
    bool above = top + rows <= first;
    s->mirrored = f->shape == GENERAL ? f->transposed : f->lower ? above : below;
    bool whole = top + rows <= f->rows && first + TILE_TERMS <= end &&
                 (f->shape == GENERAL || below || above);
    bool aligned = packs_are_aligned(f->base, f->step);
    s->conjugated = whole && f->conjugated != (s->mirrored && f->shape == HERMITIAN);
    if (whole) {
        /* A turn later, a thread is at the same place in a later column of the memory. */
        place at = place_of(rows, s->mirrored, 0);
        int64_t column = s->mirrored ? top + at.row : first + at.term;
        const number *from =
            f->base + (s->mirrored ? first + at.term : top + at.row) + column * f->step;
        int64_t turn_step =
            (s->mirrored ? THREADS * PACK / TILE_TERMS : THREADS * PACK / rows) * f->step;
        UNROLLED (turn, MOST_PACKS)
            if (takes_turn(rows, turn))
                s->packs[turn] = load_pack(aligned, from + turn * turn_step);
        return;
    }
    UNROLLED (turn, MOST_PACKS) {
        if (!takes_turn(rows, turn)) continue;
        place at = place_of(rows, s->mirrored, turn);
        UNROLLED (e, PACK)
            s->packs[turn].e[e] = element_of(f, top + at.row + (s->mirrored ? 0 : e),
                                             first + at.term + (s->mirrored ? e : 0), end);
    }
}

DEVICE void store_slice(int rows, const slice *s, number *shared) {
    UNROLLED (turn, MOST_PACKS) {
        if (!takes_turn(rows, turn)) continue;
        place at = place_of(rows, s->mirrored, turn);
        number *to = shared + at.term * SLICE_PITCH(rows) + at.row;
        pack fetched;
        UNROLLED (e, PACK) fetched.e[e] = conjugated_if(s->conjugated, s->packs[turn].e[e]);
        if (s->mirrored)
            UNROLLED (e, PACK) to[e * SLICE_PITCH(rows)] = fetched.e[e];
        else
            *(pack *)to = fetched;
    }
}
