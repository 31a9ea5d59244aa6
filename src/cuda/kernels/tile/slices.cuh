/* Bringing a slice of a tile factor through registers into shared memory, as f32.
 *
 * A slice has 16 terms, and a thread has one run of it. Neighbouring threads take neighbouring runs
 * of the factor's lines. In shared memory all the rows of a term lie side by side. `rows` is a
 * constant throughout. */
#pragma once

#include "cuda/kernels/tile/decode.cuh"
#include "cuda/kernels/tile/regions.cuh"

enum { F32_SLICE_TERMS = 16 };
static_assert(F32_COLUMNS * F32_SLICE_TERMS == THREADS * RUN, "the threads hold the widest slice");
static_assert(MX_BLOCK % F32_SLICE_TERMS == 0, "a row of a slice has one scale");

/* What a block keeps in shared memory to widen one factor. */
typedef struct {
    word table[CODES];
    uint8_t scales[F32_COLUMNS]; /* of the slice's rows */
} decoding;

/* A thread's place in the slices that a factor has in one region. */
typedef struct {
    int64_t member, top;
    /* Its run of the slice at term 0. It is null unless every run of these rows is whole, in all
     * slices that have all their terms. */
    const char *first_run;
} cursor;

/* What one thread fetches of a slice. */
typedef struct {
    run codes;
    word scale;
} slice_share;

/* A narrow slice has too few runs for every thread. */
DEVICE bool takes_part(int rows) { return (int)threadIdx.x < rows * F32_SLICE_TERMS / RUN; }

/* The line and place of the thread's run, from the slice's corner. */
DEVICE position own_run(int rows, bool transposed) {
    unsigned first = threadIdx.x * RUN;
    if (transposed) return (position){first / rows, first % rows};
    return (position){first / F32_SLICE_TERMS, first % F32_SLICE_TERMS};
}

DEVICE position run_at(int rows, const operand *o, int64_t top, int64_t term) {
    position corner = oriented(o, top, term);
    position own = own_run(rows, o->transposed);
    return (position){corner.i + own.i, corner.j + own.j};
}

DEVICE cursor cursor_in(int rows, const tile_factor *f, int64_t member, int64_t top) {
    operand o = elements_of(f, member);
    int bits = bits_of(o.view.type);
    run_place first = find_run(bits, RUN, &o, run_at(rows, &o, top, 0));
    bool all_whole = first.is_whole && o.view.down.step % RUN == 0 && o.view.across.first == 0;
    return (cursor){member, top, all_whole ? o.view.data + bytes_in(bits, first.index) : NULL};
}

/* Starts to load the thread's run of the slice at `term`, and the scale of one row. */
DEVICE slice_share fetch_slice(int rows, const tile_factor *f, const cursor *c, int64_t term) {
    slice_share fetched = {.codes = {{0}}, .scale = 0};
    if (!takes_part(rows)) return fetched;
    const operand *o = &f->elements;
    if (c->first_run && term + F32_SLICE_TERMS <= f->terms) {
        /* `term` has no set bit in common with the thread's own term in the slice, so the index of
         * their sum is the sum of their indices, even across strips. */
        int64_t index =
            o->transposed ? term * o->view.down.step : index_along(&o->view.across, term);
        WITH_BITS (bits, o->view.type)
            fetched.codes = load_words(words_in(bits, RUN), c->first_run + bytes_in(bits, index));
    } else {
        operand member = elements_of(f, c->member);
        position at = run_at(rows, o, opaque_64(c->top), term);
        WITH_BITS (bits, o->view.type) fetched.codes = load_run(bits, RUN, &member, at);
    }
    int64_t row = c->top + threadIdx.x;
    if (f->scales.data && (int)threadIdx.x < rows && row < f->rows)
        fetched.scale = scale_of(f, row, term);
    return fetched;
}

/* A barrier must follow, since a run may need the scales that other threads have fetched. */
DEVICE void share_scale(int rows, const slice_share *from, decoding *d) {
    if ((int)threadIdx.x < rows) d->scales[threadIdx.x] = (uint8_t)from->scale;
}

/* Terms past the last become `padding`. They have come as code 0, which in e8m0 is no zero. */
DEVICE void store_slice(int rows, const tile_factor *f, const decoding *d, const slice_share *from,
                        int64_t terms_left, float padding, word *slice) {
    if (!takes_part(rows)) return;
    bool transposed = f->elements.transposed;
    position own = own_run(rows, transposed);
    int row = (int)(transposed ? own.j : own.i);
    int term = (int)(transposed ? own.i : own.j);
    float x[RUN] = {0};
    WITH_BITS (bits, f->elements.view.type)
        decode_run(bits, f->elements.view.type, &from->codes, d->table, 1, x);
    if (f->scales.data) {
        UNROLLED (e, RUN) x[e] *= as_floats(decode_e8m0(d->scales[row + (transposed ? e : 0)]));
    }
    if (terms_left < F32_SLICE_TERMS) {
        UNROLLED (e, RUN) x[e] = term + (transposed ? 0 : e) < (int)terms_left ? x[e] : padding;
    }
    word numbers[RUN];
    UNROLLED (e, RUN) numbers[e] = as_word(x[e]);
    word *to = slice + term * rows + row;
    if (transposed) {
        store_words(RUN, to, numbers);
    } else {
        UNROLLED (e, RUN) to[e * rows] = numbers[e];
    }
}
