/* Reading a product's factors. Types of 8 and 4 bits are decoded by a table in shared memory. */
#pragma once

#include "cuda/kernels/tile/runs.cuh"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

enum { CODES = 256 }; /* a thread decodes one for the table */

/* The code of a block's scale; that of 1 where there is none. */
DEVICE word scale_at(const tile_factor *f, int64_t row, int64_t term) {
    if (!f->scales.data || row >= f->rows || term >= f->terms) return F32_BIAS;
    return load_code(8, &f->scales, index_of(&f->scales, row, term / MX_BLOCK));
}

/* Whether this part of a factor can be loaded without looking at any run's bounds or address. */
DEVICE bool is_whole(const tile_factor *f, int64_t top, int rows, int64_t term, int terms) {
    return f->aligned && top + rows <= f->rows && term + terms <= f->terms;
}

DEVICE position moved_by(position at, position offset) {
    position sum = {at.i + offset.i, at.j + offset.j};
    return sum;
}

/* The run at corner + step + own, in a whole part. These three have no set bit in common, so their
 * indices add up; and only `own`, which no loop changes, differs within a block. */
DEVICE run load_whole_run(int bits, int length, const tile_view *view, position corner,
                          position step, position own) {
    uint64_t index = index_of(view, corner.i, corner.j) + index_of(view, step.i, step.j) +
                     index_of(view, own.i, own.j);
    return load_words(length * bits / 32, view->data + (bits < 8 ? index / 2 : index * (bits / 8)));
}

/* For a rolled loop, which cannot index registers: the newest of `count` runs comes last. */
DEVICE void push_run(int count, run *runs, run newest) {
    UNROLLED (turn, count - 1) runs[turn] = runs[turn + 1];
    runs[count - 1] = newest;
}

DEVICE void decode_run(int bits, tsr_type type, const run *r, const word *table, int table_step,
                       float x[RUN]) {
    if (bits <= 8)
        UNROLLED (e, RUN) x[e] = as_floats(table[code_in(bits, r, e) * table_step]);
    else if (bits == 16 && type == TSR_F16)
        UNROLLED (e, RUN) x[e] = __half2float(__ushort_as_half((uint16_t)code_in(bits, r, e)));
    else if (bits == 32 && type == TSR_I32)
        UNROLLED (e, RUN) x[e] = floats_of_integer(code_in(bits, r, e));
    else
        UNROLLED (e, RUN) x[e] = as_floats(code_in(bits, r, e) << (32 - bits));
}
