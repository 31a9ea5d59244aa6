/* Bringing a slice of a level-3 factor, `rows` by SLICE_TERMS, into shared memory. This is the
 * GPU's packing: there the slice lies term by term, whichever way it was stored. With two numbers
 * in a pack:
 *
 *     | all rows of term 0 | of term 1 | skew | of term 2 | of term 3 | skew | ...
 *
 * Neighbouring threads always load neighbouring addresses, so they go down the rows of a plain
 * slice and along the terms of a mirrored one. There are two ways in:
 *
 * - copy_slice takes any slice, element by element.
 * - A reader takes a stretch of steady slices, which have all their terms and keep off a symmetric
 *   factor's diagonal. It fetches packs into registers and stores them later, so that the block can
 *   multiply in between.
 *
 * Throughout, `rows` is a constant, and `top` is the factor's row at which the slice starts. */
#pragma once

#include "cuda/kernels/matmul/factors.cuh"

enum {
    /* The most packs that one thread has of a slice. */
    MOST_PACKS = REGION_ROWS * SLICE_TERMS / PACK / THREADS,
    /* The threads that have one row of a mirrored slice store it PACK terms apart. This many spare
     * numbers after every PACK terms give each of those threads its own part of the banks. */
    SKEW = BANK_SWEEP_BYTES / SCALAR_BYTES / (SLICE_TERMS / PACK),
};
static_assert(MOST_PACKS * THREADS * PACK == REGION_ROWS * SLICE_TERMS, "turns cover a slice");
static_assert(SLICE_TERMS % PACK == 0 && SKEW % PACK == 0, "every term starts on a pack");

/* These are macros because they also give the sizes of arrays. */
#define TERM_AT(rows, term) ((term) * (rows) + (term) / PACK * SKEW)
#define SLICE_SIZE(rows) TERM_AT(rows, SLICE_TERMS)

typedef struct {
    int row, term;
} slice_place;

/* The place of a slice's element number `at`, counted in the order of the factor's memory. */
DEVICE slice_place place_of(int rows, bool mirrored, unsigned at) {
    return (slice_place){.row = (int)(mirrored ? at / SLICE_TERMS : at % rows),
                         .term = (int)(mirrored ? at % SLICE_TERMS : at / rows)};
}

/* Copies the slice that has `terms` terms from `first` on. Zeros stand in for the other terms, and
 * for rows beyond the factor's. */
DEVICE void copy_slice(int rows, const matmul_factor *f, const number *base, int64_t top,
                       int64_t first, int terms, number *shared) {
    enum { IN_FLIGHT = 4 }; /* loads, for which the sums leave few registers */
    bool mirrored = is_mirrored(f, top, first);
    int size = rows * SLICE_TERMS;
    int turns = size >= IN_FLIGHT * THREADS ? IN_FLIGHT : (size + THREADS - 1) / THREADS;
    ROLLED (int at = (int)opaque_32(threadIdx.x); at < size; at += turns * THREADS) {
        number loaded[IN_FLIGHT];
        UNROLLED (turn, turns) {
            slice_place where = place_of(rows, mirrored, at + turn * THREADS);
            bool inside = top + where.row < f->rows && where.term < terms;
            loaded[turn] =
                inside ? element_of(f, base, top + where.row, first + where.term) : zero();
        }
        UNROLLED (turn, turns) {
            slice_place where = place_of(rows, mirrored, at + turn * THREADS);
            shared[TERM_AT(rows, where.term) + where.row] = loaded[turn];
        }
    }
}

/* ---- Readers ---- */

/* How many of the terms from `first` on come before the factor's diagonal meets these rows. It is
 * not above 0 if the diagonal is there already. */
DEVICE int64_t steady_terms(int rows, const matmul_factor *f, int64_t top, int64_t first) {
    bool never_meets = f->shape == GENERAL || first >= top + rows;
    return never_meets ? INT64_MAX : top - first;
}

/* A reader's rows_left if the factor has all the slice's rows, and its packs are aligned. */
enum { BY_PACKS = INT32_MAX };

/* One thread's place in a stretch of steady slices. */
typedef struct {
    const number *next; /* its first pack of the next slice */
    number *to;         /* where that pack goes in shared memory */
    int rows_left;      /* of the factor, from the row of that pack on; or BY_PACKS */
    bool mirrored;
    bool conjugated; /* this is left until the store, since any use would wait for the loads */
} reader;

/* In each turn the block takes THREADS packs. A narrow slice has too few for every thread. */
DEVICE bool takes_turn(int rows, int turn) {
    int packs = rows * SLICE_TERMS / PACK;
    bool is_full_turn = (turn + 1) * THREADS <= packs;
    return is_full_turn || (int)threadIdx.x + turn * THREADS < packs;
}

/* Runs its statement for each `turn` in which this thread has a pack. */
#define EACH_TURN(rows)                                                                            \
    UNROLLED (turn, MOST_PACKS)                                                                    \
        if (turn * THREADS * PACK < (rows)*SLICE_TERMS && takes_turn(rows, turn))

DEVICE void begin_reading(int rows, const matmul_factor *f, const number *base, int64_t top,
                          int64_t first, number *shared, reader *r) {
    int rows_inside = (int)least(f->rows - top, rows);
    r->mirrored = is_mirrored(f, top, first);
    r->conjugated = is_conjugated(f, r->mirrored);
    slice_place own = place_of(rows, r->mirrored, opaque_32(threadIdx.x) * PACK);
    r->next = address_of(f, base, r->mirrored, top + own.row, first + own.term);
    if (rows_inside == rows && packs_are_aligned(base, f->step))
        r->rows_left = BY_PACKS;
    else
        r->rows_left = rows_inside - own.row;
    r->to = shared + TERM_AT(rows, own.term) + own.row;
}

DEVICE void fetch_packs(int rows, bool mirrored, const matmul_factor *f, reader *r, pack *packs) {
    /* A turn later, a thread is at the same place this many stored columns on. */
    int columns = THREADS * PACK / (mirrored ? SLICE_TERMS : rows);
    if (r->rows_left == BY_PACKS) {
        EACH_TURN (rows) packs[turn] = *(const pack *)(r->next + turn * columns * f->step);
    } else {
        EACH_TURN (rows) {
            UNROLLED (e, PACK) {
                int row = mirrored ? turn * columns : e;
                packs[turn].e[e] =
                    r->rows_left > row ? r->next[turn * columns * f->step + e] : zero();
            }
        }
    }
    r->next += mirrored ? SLICE_TERMS : SLICE_TERMS * f->step;
}

/* Starts to load this thread's packs of the next slice. The branch makes `mirrored` a constant. */
DEVICE void fetch_slice(int rows, const matmul_factor *f, reader *r, pack *packs) {
    if (r->mirrored)
        fetch_packs(rows, true, f, r, packs);
    else
        fetch_packs(rows, false, f, r, packs);
}

/* A mirrored pack has one row of several terms, so its numbers are stored apart. They go last one
 * first. Otherwise nvcc would share the first store with store_plain, and split that one's pack. */
DEVICE void store_mirrored(int rows, const reader *r, const pack *packs) {
    enum { TURN_ROWS = THREADS * PACK / SLICE_TERMS };
    EACH_TURN (rows) {
        UNROLLED (from_end, PACK) {
            int e = PACK - 1 - from_end;
            r->to[turn * TURN_ROWS + e * rows] = conjugated_if(r->conjugated, packs[turn].e[e]);
        }
    }
}

DEVICE void store_plain(int rows, const reader *r, const pack *packs) {
    int turn_terms = THREADS * PACK / rows;
    EACH_TURN (rows) {
        pack fetched;
        UNROLLED (e, PACK) fetched.e[e] = conjugated_if(r->conjugated, packs[turn].e[e]);
        *(pack *)(r->to + TERM_AT(rows, turn * turn_terms)) = fetched;
    }
}

DEVICE void store_slice(int rows, const reader *r, const pack *packs) {
    if (r->mirrored)
        store_mirrored(rows, r, packs);
    else
        store_plain(rows, r, packs);
}
