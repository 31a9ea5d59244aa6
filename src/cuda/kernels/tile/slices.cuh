/* Bringing a slice of a tile factor through registers into shared memory, widened on the way.
 *
 * Neighbouring threads take neighbouring runs of the slice's lines, and a turn later the same runs
 * of later lines. In shared memory the slice lies in the way that suits what multiplies it:
 *
 *     16 bits    | line 0 | pad | line 1 | pad | ...      the factor's own lines
 *     f32        | term 0 | pad | term 1 | pad | ...      all rows of each term
 *     i8         | line 0 | line 1 | ... | pad |          the first 16 places of each line,
 *                | line 0 | line 1 | ... | pad |          then the next 16, and so on
 *
 * The padding spreads the lines over the banks. A fragment must start on 32 bytes, and is only 16
 * bytes wide in i8, so there the fragments of a line cannot lie side by side. */
#pragma once

#include "cuda/kernels/tile/decode.cuh"
#include "cuda/kernels/tile/factors.cuh"
#include "cuda/kernels/tile/tensor_cores.cuh"

enum {
    MOST_RUNS = 4,    /* that a thread has of a slice */
    I8_PAD_LINES = 2, /* 32 bytes */
    HIGH_HALF_SHIFT = 16,
};

/* All of these are constants. */
typedef struct {
    int bits; /* of an element in shared memory */
    int rows, terms;
} slice_shape;

/* What one thread fetches of a slice. */
typedef struct {
    run runs[MOST_RUNS];
    word scale;
} slice_share;

/* What a block keeps in shared memory to widen one factor. */
typedef struct {
    word table[CODES];
    float scales[THREADS]; /* those of the slice's rows for MX_BLOCK terms, and then for the next */
} decoding;

/* ---- Which thread has what ---- */

/* A run of i8 is twice as long as usual, which makes it one access. */
DEVICE int run_length(slice_shape s) { return s.bits == 8 ? 2 * RUN : RUN; }
DEVICE int runs_in(slice_shape s) { return s.rows * s.terms / run_length(s); }
DEVICE int turns_in(slice_shape s) { return (runs_in(s) + THREADS - 1) / THREADS; }

/* A narrow slice has too few runs for every thread. */
DEVICE bool takes_part(slice_shape s) {
    return runs_in(s) >= THREADS || (int)threadIdx.x < runs_in(s);
}

/* The lines that the block covers in one turn. */
DEVICE int line_step(slice_shape s, bool transposed) {
    return transposed ? THREADS * run_length(s) / s.rows : THREADS * run_length(s) / s.terms;
}

/* The line and place of the thread's first run. Each branch divides by a constant. */
DEVICE position own_run(slice_shape s, bool transposed) {
    unsigned first = threadIdx.x * run_length(s);
    return (position){transposed ? first / s.rows : first / s.terms,
                      transposed ? first % s.rows : first % s.terms};
}

DEVICE cursor cursor_in(slice_shape s, const tile_factor *f, int64_t member, int64_t top) {
    return cursor_of(f, member, top, own_run(s, f->elements.transposed), threadIdx.x % s.rows);
}

/* ---- Shared memory. In these two, `by_terms` says that a line there is one term. ---- */

/* In elements, from one line to the next. */
DEVICE int pitch_of(slice_shape s, bool by_terms) {
    if (s.bits == 8) return FRAGMENT;
    return (by_terms ? s.rows : s.terms) + ACCESS_BITS / s.bits;
}

/* In i8, the place must be a multiple of FRAGMENT. */
DEVICE int byte_of(slice_shape s, bool by_terms, int row, int term) {
    int line = by_terms ? term : row;
    int place = by_terms ? row : term;
    if (s.bits == 8) {
        int lines = by_terms ? s.terms : s.rows;
        return place * (lines + I8_PAD_LINES) + line * FRAGMENT;
    }
    return (line * pitch_of(s, by_terms) + place) * (s.bits / 8);
}

/* ---- Fetching and widening ---- */

/* An entry is an f32, whose high half is its bf16. If the factor is held as f16, the high half is
 * that instead, so that one path cuts out either. */
DEVICE void fill_table(tsr_type held, const tile_factor *f, decoding *d) {
    tsr_type type = f->elements.view.type;
    if (bits_of(type) > 8) return;
    word x = decode(type, threadIdx.x);
    d->table[threadIdx.x] = held == TSR_F16 ? encode(TSR_F16, x, false) << HIGH_HALF_SHIFT : x;
}

/* Whether a factor of this width can occur. No code is compiled for one that cannot. */
DEVICE bool can_widen(slice_shape s, int bits) { return s.bits == 8 ? bits == 8 : bits <= s.bits; }

/* Starts to load the thread's runs of the slice at `term`, and one of its scales. */
DEVICE slice_share fetch_slice(slice_shape s, const tile_factor *f, const cursor *c, int64_t term) {
    slice_share fetched = {.runs = {{{0}}}, .scale = SCALE_OF_ONE};
    WITH_BITS (bits, f->elements.view.type) {
        if (can_widen(s, bits) && takes_part(s))
            fetch_runs(bits, run_length(s), turns_in(s), f, c, term,
                       line_step(s, f->elements.transposed),
                       is_whole_slice(f, c->top, s.rows, term, s.terms), fetched.runs);
    }
    int scaled_term = threadIdx.x / s.rows * MX_BLOCK;
    if (s.bits > 8 && scaled_term < s.terms)
        fetched.scale = scale_at(f, c->scale_row, term + scaled_term);
    return fetched;
}

/* Decodes and scales the run that starts at this row and term of the slice. */
DEVICE void widen_run(slice_shape s, const tile_factor *f, const decoding *d, const run *r, int row,
                      int term, int64_t terms_left, float x[RUN]) {
    tsr_type type = f->elements.view.type;
    /* The run goes along the terms, or if the factor is transposed, down the rows. */
    int row_step = (int)f->elements.transposed;
    WITH_BITS (bits, type)
        if (can_widen(s, bits)) decode_run(bits, type, r, d->table, 1, x);
    /* Terms past the last have come as code 0, which in e8m0 is not the number 0. */
    if (terms_left < s.terms) {
        UNROLLED (e, RUN) x[e] = term + (row_step ? 0 : e) < (int)terms_left ? x[e] : 0;
    }
    if (f->scales.data) {
        UNROLLED (e, RUN) x[e] *= d->scales[term / MX_BLOCK * s.rows + row + e * row_step];
    }
}

/* Turns a run of words into one of their high halves. Returns the OR of the words. */
DEVICE word keep_high_halves(run *r) {
    word all = 0;
    UNROLLED (e, RUN) all |= r->words[e];
    UNROLLED (w, RUN / 2)
        r->words[w] = (r->words[2 * w] >> HIGH_HALF_SHIFT) | (r->words[2 * w + 1] & 0xffff0000U);
    return all;
}

/* Widens the thread's runs and stores them. Returns whether 16 bits have cut a number short, which
 * can happen to a scaled one among bf16's subnormals. */
DEVICE bool store_slice(slice_shape s, const tile_factor *f, const decoding *d,
                        const slice_share *from, int64_t terms_left, char *shared) {
    bool transposed = f->elements.transposed;
    bool needs_no_widening =
        s.bits == 8 || (s.bits == 16 && bits_of(f->elements.view.type) == 16 && !f->scales.data);
    if (!takes_part(s)) return false;
    word all_bits = 0;
    UNROLLED (turn, turns_in(s)) {
        position at = own_run(s, transposed);
        at.i += turn * line_step(s, transposed);
        int row = (int)(transposed ? at.j : at.i);
        int term = (int)(transposed ? at.i : at.j);
        char *to = shared + byte_of(s, transposed || s.bits == 32, row, term);
        run r = from->runs[turn];
        if (!needs_no_widening) {
            float x[RUN] = {0};
            widen_run(s, f, d, &r, row, term, terms_left, x);
            UNROLLED (e, RUN) r.words[e] = as_word(x[e]);
            if (s.bits == 16) all_bits |= keep_high_halves(&r);
        }
        if (s.bits == 32 && !transposed) { /* each element goes to the line of its own term */
            UNROLLED (e, RUN) *(word *)(to + byte_of(s, true, 0, e)) = r.words[e];
        } else {
            store_words(words_in(s.bits, run_length(s)), to, r.words);
        }
    }
    return (all_bits & 0xffff) != 0;
}
