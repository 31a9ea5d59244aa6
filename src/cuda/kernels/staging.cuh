/* Bringing a slice of a level-3 factor, `rows` by TILE_TERMS, into shared memory. There it lies
 * term by term, whichever way it was stored. */
#pragma once

#include "cuda/kernels/numbers.cuh"
#include "cuda/matmul_arguments.h"

enum {
    MOST_PACKS = TILE_ROWS * TILE_TERMS / PACK / THREADS, /* of a slice, for one thread */
    /* After each pack of terms, so that the stores of a mirrored slice fall on different banks. */
    SKEW = 128 / SCALAR_BYTES / (TILE_TERMS / PACK),
};

#define TERM_AT(rows, term) ((term) * (rows) + (term) / PACK * SKEW)
#define SLICE_SIZE(rows) TERM_AT(rows, TILE_TERMS)

/* Keeps nvcc from working out ahead of a loop what follows from x, and holding it in registers. */
DEVICE unsigned anew(unsigned x) {
    __asm__ volatile("" : "+r"(x));
    return x;
}

/* Whether the memory runs along the terms there, and not down the rows. */
DEVICE bool is_mirrored(const factor *f, int64_t row, int64_t term) {
    return f->shape == GENERAL ? f->transposed : f->lower ? row < term : row > term;
}

DEVICE bool is_conjugated(const factor *f, bool mirrored) {
    return f->conjugated != (mirrored && f->shape == HERMITIAN);
}

DEVICE const number *address_of(const factor *f, const number *base, bool mirrored, int64_t row,
                                int64_t term) {
    return base + (mirrored ? term : row) + (mirrored ? row : term) * f->step;
}

DEVICE number element_of(const factor *f, const number *base, int64_t row, int64_t term) {
    bool mirrored = is_mirrored(f, row, term);
    number stored = *address_of(f, base, mirrored, row, term);
    if (f->shape == HERMITIAN && row == term) return real_part(stored);
    return conjugated_if(is_conjugated(f, mirrored), stored);
}

typedef struct {
    int row, term;
} place;

/* That of element `at`, counted along the memory. */
DEVICE place place_of(int rows, bool mirrored, unsigned at) {
    return (place){(int)(mirrored ? at / TILE_TERMS : at % rows),
                   (int)(mirrored ? at % TILE_TERMS : at / rows)};
}

/* Any slice, element by element, with 0 beyond the factor's rows or the last term. */
DEVICE void copy_slice(int rows, const factor *f, const number *base, int64_t top, int64_t first,
                       int terms, number *shared) {
    enum { IN_FLIGHT = 4 };
    bool mirrored = is_mirrored(f, top, first);
    int size = rows * TILE_TERMS;
    int turns = size >= IN_FLIGHT * THREADS ? IN_FLIGHT : (size + THREADS - 1) / THREADS;
    ROLLED (int at = (int)anew(threadIdx.x); at < size; at += turns * THREADS) {
        number loaded[IN_FLIGHT];
        UNROLLED (turn, turns) {
            place where = place_of(rows, mirrored, at + turn * THREADS);
            loaded[turn] = top + where.row < f->rows && where.term < terms
                               ? element_of(f, base, top + where.row, first + where.term)
                               : zero();
        }
        UNROLLED (turn, turns) {
            place where = place_of(rows, mirrored, at + turn * THREADS);
            shared[TERM_AT(rows, where.term) + where.row] = loaded[turn];
        }
    }
}

/* How many of the terms from `first` on lie on the same side of the factor's diagonal. */
DEVICE int64_t steady_terms(int rows, const factor *f, int64_t top, int64_t first) {
    return f->shape == GENERAL || first >= top + rows ? INT64_MAX : top - first;
}

enum { WHOLE = INT32_MAX };

/* A thread's share of a run of slices that have all their terms and keep off the diagonal. It goes
 * through registers in packs, which follow the memory. */
typedef struct {
    const number *next;
    number *to;    /* in shared memory */
    int rows_left; /* of the factor, from the thread's first on; WHOLE if every pack is one load */
    bool mirrored;
    bool conjugated; /* when they are stored: any use before that would wait for the loads */
} reader;

DEVICE bool takes_turn(int rows, int turn) {
    int packs = rows * TILE_TERMS / PACK;
    return (turn + 1) * THREADS <= packs || (int)threadIdx.x + turn * THREADS < packs;
}

#define EACH_TURN(rows)                                                                            \
    UNROLLED (turn, MOST_PACKS)                                                                    \
        if (turn * THREADS * PACK < (rows)*TILE_TERMS && takes_turn(rows, turn))

DEVICE void begin_reading(int rows, const factor *f, const number *base, int64_t top, int64_t first,
                          number *shared, reader *r) {
    int inside = (int)least(f->rows - top, rows);
    r->mirrored = is_mirrored(f, top, first);
    r->conjugated = is_conjugated(f, r->mirrored);
    place at = place_of(rows, r->mirrored, anew(threadIdx.x) * PACK);
    r->next = address_of(f, base, r->mirrored, top + at.row, first + at.term);
    r->rows_left = inside == rows && packs_are_aligned(base, f->step) ? WHOLE : inside - at.row;
    r->to = shared + TERM_AT(rows, at.term) + at.row;
}

DEVICE void fetch_packs(int rows, bool mirrored, const factor *f, reader *r, pack *packs) {
    /* A turn later, a thread is at the same place in a later column of the memory. */
    int columns = THREADS * PACK / (mirrored ? TILE_TERMS : rows);
    if (r->rows_left == WHOLE) {
        EACH_TURN (rows) packs[turn] = *(const pack *)(r->next + turn * columns * f->step);
    } else {
        EACH_TURN (rows)
            UNROLLED (e, PACK)
                packs[turn].e[e] = r->rows_left > (mirrored ? turn * columns : e)
                                       ? r->next[turn * columns * f->step + e]
                                       : zero();
    }
    r->next += mirrored ? TILE_TERMS : TILE_TERMS * f->step;
}

DEVICE void fetch_slice(int rows, const factor *f, reader *r, pack *packs) {
    if (r->mirrored)
        fetch_packs(rows, true, f, r, packs);
    else
        fetch_packs(rows, false, f, r, packs);
}

DEVICE void store_slice(int rows, const reader *r, const pack *packs) {
    if (r->mirrored) {
        /* Backwards, or nvcc shares the first store with the other case and splits its pack. */
        EACH_TURN (rows)
            UNROLLED (back, PACK) {
                int e = PACK - 1 - back;
                r->to[turn * (THREADS * PACK / TILE_TERMS) + e * rows] =
                    conjugated_if(r->conjugated, packs[turn].e[e]);
            }
        return;
    }
    EACH_TURN (rows) {
        pack fetched;
        UNROLLED (e, PACK) fetched.e[e] = conjugated_if(r->conjugated, packs[turn].e[e]);
        *(pack *)(r->to + TERM_AT(rows, turn * (THREADS * PACK / rows))) = fetched;
    }
}
