/* Fetching a thread's runs of a product's factor, and their scales, one slice after another. */
#pragma once

#include "cuda/kernels/tile/runs.cuh"

enum {
    NO_SCALES = -1,
    SCALE_OF_ONE = F32_BIAS, /* as a code of e8m0 */
};

/* A thread's place in the slices that a factor has from row `top` on. */
typedef struct {
    int64_t top;
    position own;      /* of its first run, from a slice's corner */
    int64_t offset;    /* in bytes from the data, of that run in its member's first slice */
    int64_t scale_row; /* the index at which its row of the scales starts, or NO_SCALES */
} cursor;

DEVICE int64_t scale_row_of(const tile_factor *f, int64_t row) {
    return f->scales.data && row < f->rows ? index_along(&f->scales.down, row) : NO_SCALES;
}

/* What a cursor's offset is in member 0. */
DEVICE int64_t first_offset(const operand *o, int64_t top, position own) {
    position corner = oriented(o, top, 0);
    return bytes_in(bits_of(o->view.type), index_of(&o->view, corner.i + own.i, corner.j + own.j));
}

DEVICE cursor cursor_of(const tile_factor *f, int64_t member, int64_t top, position own,
                        int own_scale_row) {
    int64_t offset = opaque_64(member * f->stride + first_offset(&f->elements, top, own));
    return (cursor){.top = top,
                    .own = own,
                    .offset = offset,
                    .scale_row = scale_row_of(f, top + own_scale_row)};
}

/* The code of the scale that a row has at this term. */
DEVICE word scale_at(const tile_factor *f, int64_t scale_row, int64_t term) {
    if (scale_row < 0 || term >= f->terms) return SCALE_OF_ONE;
    int64_t scale_column = (uint64_t)term / MX_BLOCK;
    return load_code(8, &f->scales, scale_row + index_along(&f->scales.across, scale_column));
}

/* Whether a slice is all inside an aligned factor, so that every run of it is whole. */
DEVICE bool is_whole_slice(const tile_factor *f, int64_t top, int rows, int64_t term, int terms) {
    return f->aligned && top + rows <= f->rows && term + terms <= f->terms;
}

/* Loads the thread's `count` runs, `line_step` lines apart, of the slice that starts at `term`. */
DEVICE void fetch_runs(int bits, int length, int count, const tile_factor *f, const cursor *c,
                       int64_t term, int line_step, bool is_whole, run *runs) {
    const operand *o = &f->elements;
    if (is_whole) {
        /* `term` has no set bit in common with the thread's own term in the slice, so the index of
         * their sum is the sum of their indices, even across strips. */
        const char *from =
            o->view.data + c->offset + bytes_in(bits, index_along(&f->along_terms, term));
        int64_t step = (uint64_t)o->view.down.step * line_step * bits / 8;
        UNROLLED (turn, count) runs[turn] = load_words(words_in(bits, length), from + turn * step);
        return;
    }

    /* The loop over the terms has no registers to spare for where the member starts. */
    operand member = in_member(*o, c->offset - first_offset(o, opaque_64(c->top), c->own));
    position corner = oriented(o, c->top, term);
    position at = {corner.i + c->own.i, corner.j + c->own.j};
    /* A rolled loop cannot index registers, so each run enters last and the others move up. */
    ROLLED (int turn = 0; turn < count; turn++) {
        UNROLLED (earlier, count - 1) runs[earlier] = runs[earlier + 1];
        runs[count - 1] = load_run(bits, length, &member, at);
        at.i += line_step;
    }
}
