/* Reading a product's factors. Types of 8 and 4 bits are decoded by a table in shared memory. */
#pragma once

#include "cuda/kernels/tile/runs.cuh"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

enum { CODES = 256 }; /* a thread decodes one for the table */

/* A thread's place in the rows of a factor from `top` on. */
typedef struct {
    int64_t top;
    position own;      /* its first run in a slice */
    int64_t offset;    /* in bytes, of that run in the slice of term 0 of its member */
    int64_t scale_row; /* the index of the scales that it fetches, or -1 if there are none */
} cursor;

DEVICE int64_t scale_row_of(const tile_factor *f, int64_t row) {
    return f->scales.data && row < f->rows ? index_along(&f->scales.down, row) : -1;
}

/* A cursor's offset in the first member. */
DEVICE int64_t first_offset(const operand *o, int64_t top, position own) {
    position corner = oriented(o, top, 0);
    return bytes_in(bits_of(o->view.type), index_of(&o->view, corner.i + own.i, corner.j + own.j));
}

DEVICE cursor cursor_of(const tile_factor *f, int64_t member, int64_t top, position own,
                        int own_scale_row) {
    int64_t offset = opaque(member * f->stride + first_offset(&f->elements, top, own));
    return (cursor){top, own, offset, scale_row_of(f, top + own_scale_row)};
}

/* The code of a block's scale; that of 1 where there is none. */
DEVICE word scale_at(const tile_factor *f, int64_t scale_row, int64_t term) {
    if (scale_row < 0 || term >= f->terms) return F32_BIAS;
    return load_code(8, &f->scales,
                     scale_row + index_along(&f->scales.across, (uint64_t)term / MX_BLOCK));
}

/* Loads `count` runs that are `line_step` lines apart, `term` terms on from the cursor. A `whole`
 * slice is inside an aligned factor. Its `term` has no set bit in common with the cursor's own, so
 * their indices add up. Any other slice takes a rolled loop, which cannot index registers. */
DEVICE void fetch_runs(int bits, int length, int count, const tile_factor *f, const cursor *c,
                       int64_t term, int line_step, bool whole, run *runs) {
    const operand *o = &f->elements;
    if (whole) {
        const char *from =
            o->view.data + c->offset + bytes_in(bits, index_along(&f->along_terms, term));
        int64_t step = (uint64_t)o->view.down.step * line_step * bits / 8;
        UNROLLED (turn, count) runs[turn] = load_words(length * bits / 32, from + turn * step);
        return;
    }
    /* The loop over the terms has no registers to spare for where the member starts. */
    operand member = in_member(*o, c->offset - first_offset(o, opaque(c->top), c->own));
    position corner = oriented(o, c->top, term);
    position at = {corner.i + c->own.i, corner.j + c->own.j};
    ROLLED (int turn = 0; turn < count; turn++, at.i += line_step) {
        UNROLLED (earlier, count - 1) runs[earlier] = runs[earlier + 1];
        runs[count - 1] = load_run(bits, length, &member, at);
    }
}

DEVICE bool is_whole(const tile_factor *f, int64_t top, int rows, int64_t term, int terms) {
    return f->aligned && top + rows <= f->rows && term + terms <= f->terms;
}

/* The table has this many copies of each entry together, for different lanes. */
DEVICE void decode_run(int bits, tsr_type type, const run *r, const word *table, int copies,
                       float x[RUN]) {
    if (bits <= 8)
        UNROLLED (e, RUN)
            x[e] = as_floats(table[code_in(bits, r, e) * copies + threadIdx.x % copies]);
    else if (bits == 16 && type == TSR_F16)
        UNROLLED (e, RUN) x[e] = __half2float(__ushort_as_half((uint16_t)code_in(bits, r, e)));
    else if (bits == 32 && type == TSR_I32)
        UNROLLED (e, RUN) x[e] = floats_of_integer(code_in(bits, r, e));
    else
        UNROLLED (e, RUN) x[e] = as_floats(code_in(bits, r, e) << (32 - bits));
}
