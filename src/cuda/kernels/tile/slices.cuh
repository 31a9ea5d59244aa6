/* Bringing a slice of a factor through registers into shared memory, widened on the way. There a
 * slice for the tensor cores keeps its lines, and one of f32 lies term by term. */
#pragma once

#include "cuda/kernels/tile/factors.cuh"
#include "cuda/kernels/tile/tensor_cores.cuh"

enum { MOST_RUNS = 4 };

/* Constants. `bits` are an element's in shared memory. */
typedef struct {
    int bits, rows, terms;
} slice_shape;

/* A thread's share. */
typedef struct {
    run runs[MOST_RUNS];
    word scale;
} slice;

typedef struct {
    word table[CODES];
    float scales[THREADS]; /* block by block, one for each row */
} decoding;

DEVICE int run_length(slice_shape s) { return s.bits == 8 ? 2 * RUN : RUN; }
DEVICE int runs_in(slice_shape s) { return s.rows * s.terms / run_length(s); }
DEVICE int turns_in(slice_shape s) { return (runs_in(s) + THREADS - 1) / THREADS; }
DEVICE bool takes_part(slice_shape s) {
    return runs_in(s) >= THREADS || (int)threadIdx.x < runs_in(s);
}

/* Neighbouring threads take neighbouring runs, and a turn later the same ones of a later line. */
DEVICE int line_step(slice_shape s, bool transposed) {
    return transposed ? THREADS * run_length(s) / s.rows : THREADS * run_length(s) / s.terms;
}

DEVICE position own_run(slice_shape s, bool transposed) {
    unsigned first = threadIdx.x * run_length(s);
    return (position){transposed ? first / s.rows : first / s.terms,
                      transposed ? first % s.rows : first % s.terms};
}

DEVICE cursor cursor_in(slice_shape s, const tile_factor *f, int64_t member, int64_t top) {
    return cursor_of(f, member, top, own_run(s, f->elements.transposed), threadIdx.x % s.rows);
}

/* Lines are padded by 16 bytes to spread them over the banks. A fragment must start on 32 bytes,
 * so i8 lies in strips, each as wide as one. */
DEVICE int pitch_of(slice_shape s, bool transposed) {
    return s.bits == 8 ? FRAGMENT : (transposed ? s.rows : s.terms) + 128 / s.bits;
}

DEVICE int byte_of(slice_shape s, bool transposed, int row, int term) {
    int line = transposed ? term : row, place = transposed ? row : term;
    if (s.bits == 8) return place * ((transposed ? s.terms : s.rows) + 2) + line * FRAGMENT;
    return (line * pitch_of(s, transposed) + place) * (s.bits / 8);
}

/* An f16 takes the high half of its entry, where a bf16 is anyway. */
DEVICE void fill_table(tsr_type held, const tile_factor *f, decoding *d) {
    tsr_type type = f->elements.view.type;
    if (bits_of(type) > 8) return;
    word x = decode(type, threadIdx.x);
    d->table[threadIdx.x] = held == TSR_F16 ? encode(TSR_F16, x, false) << 16 : x;
}

DEVICE bool can_widen(slice_shape s, int bits) { return s.bits == 8 ? bits == 8 : bits <= s.bits; }

DEVICE slice fetch_slice(slice_shape s, const tile_factor *f, const cursor *c, int64_t term) {
    slice fetched = {{{{0}}}, F32_BIAS};
    WITH_BITS (bits, f->elements.view.type)
        if (can_widen(s, bits) && takes_part(s))
            fetch_runs(bits, run_length(s), turns_in(s), f, c, term,
                       line_step(s, f->elements.transposed),
                       is_whole(f, c->top, s.rows, term, s.terms), fetched.runs);
    int block = threadIdx.x / s.rows * MX_BLOCK;
    if (s.bits > 8 && block < s.terms) fetched.scale = scale_at(f, c->scale_row, term + block);
    return fetched;
}

/* Terms past the last are 0, which no code of e8m0 is. */
DEVICE void widen_run(slice_shape s, const tile_factor *f, const decoding *d, const run *r, int row,
                      int term, int64_t terms_left, float x[RUN]) {
    tsr_type type = f->elements.view.type;
    int down = f->elements.transposed;
    WITH_BITS (bits, type)
        if (can_widen(s, bits)) decode_run(bits, type, r, d->table, 1, x);
    if (terms_left < s.terms)
        UNROLLED (e, RUN) x[e] = term + (down ? 0 : e) < (int)terms_left ? x[e] : 0;
    if (f->scales.data)
        UNROLLED (e, RUN) x[e] *= d->scales[term / MX_BLOCK * s.rows + row + e * down];
}

/* Returns whether a number was cut short, as a scaled one can be among bf16's subnormals. */
DEVICE bool store_slice(slice_shape s, const tile_factor *f, const decoding *d, const slice *from,
                        int64_t terms_left, char *shared) {
    bool transposed = f->elements.transposed;
    bool is_ready =
        s.bits == 8 || (s.bits == 16 && bits_of(f->elements.view.type) == 16 && !f->scales.data);
    if (!takes_part(s)) return false;
    word cut = 0;
    UNROLLED (turn, turns_in(s)) {
        position at = own_run(s, transposed);
        at.i += turn * line_step(s, transposed);
        int row = (int)(transposed ? at.j : at.i), term = (int)(transposed ? at.i : at.j);
        char *to = shared + byte_of(s, transposed || s.bits == 32, row, term);
        run r = from->runs[turn];
        if (!is_ready) {
            float x[RUN] = {0};
            widen_run(s, f, d, &r, row, term, terms_left, x);
            UNROLLED (e, RUN) r.words[e] = as_word(x[e]);
            if (s.bits == 16) {
                UNROLLED (e, RUN) cut |= r.words[e];
                UNROLLED (w, RUN / 2)
                    r.words[w] = r.words[2 * w] >> 16 | (r.words[2 * w + 1] & 0xffff0000U);
            }
        }
        if (s.bits == 32 && !transposed)
            UNROLLED (e, RUN) *(word *)(to + byte_of(s, true, 0, e)) = r.words[e];
        else
            store_words(run_length(s) * s.bits / 32, to, r.words);
    }
    return (cut & 0xffff) != 0;
}
