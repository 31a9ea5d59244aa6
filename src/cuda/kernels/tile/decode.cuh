/* From a factor's codes to floats. Types of 8 and 4 bits are decoded by a table in shared memory.
 */
#pragma once

#include "cuda/kernels/tile/runs.cuh"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

enum { CODES = 256 }; /* the entries of a table */
static_assert((int)CODES == (int)THREADS, "each thread decodes one code for the table");

/* Wider types need none. */
DEVICE void fill_table(tsr_type type, word *table) {
    if (bits_of(type) <= 8) table[threadIdx.x] = decode(type, threadIdx.x);
}

/* Loads `count` runs, `line_step` lines apart. `bits` and `count` are constants. Where the first
 * and the last are whole and the lines are alike, all are in flight together. */
DEVICE void load_runs(int bits, int count, const operand *o, position at, int line_step,
                      run *runs) {
    run_place first = find_run(bits, RUN, o, at);
    bool lines_are_alike = o->view.down.step % RUN == 0;
    if (first.is_whole && lines_are_alike && at.i + (count - 1) * line_step < o->lines) {
        const char *from = o->view.data + bytes_in(bits, first.index);
        int64_t step = bytes_in(bits, o->view.down.step * line_step);
        UNROLLED (turn, count) runs[turn] = load_words(words_in(bits, RUN), from + turn * step);
        return;
    }
    /* A rolled loop cannot index registers, so each run enters last and the others move up. */
    UNROLLED (turn, count) runs[turn] = (run){{0}};
    ROLLED (int turn = 0; turn < count; turn++) {
        UNROLLED (earlier, count - 1) runs[earlier] = runs[earlier + 1];
        runs[count - 1] = load_run(bits, RUN, o, (position){at.i + turn * line_step, at.j});
    }
}

/* The table has `copies` of each entry side by side, for different lanes. */
DEVICE void decode_run(int bits, tsr_type type, const run *r, const word *table, int copies,
                       float x[RUN]) {
    if (bits <= 8) {
        UNROLLED (e, RUN)
            x[e] = as_floats(table[code_in(bits, r, e) * copies + threadIdx.x % copies]);
    } else if (bits == 16 && type == TSR_F16) {
        UNROLLED (e, RUN) x[e] = __half2float(__ushort_as_half((uint16_t)code_in(bits, r, e)));
    } else if (bits == 32 && type == TSR_I32) {
        UNROLLED (e, RUN) x[e] = floats_of_integer(code_in(bits, r, e));
    } else { /* f32, or bf16, which is its high half */
        UNROLLED (e, RUN) x[e] = as_floats(code_in(bits, r, e) << (WORD_BITS - bits));
    }
}
