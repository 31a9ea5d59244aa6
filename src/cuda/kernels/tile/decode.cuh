/* From a run of codes to floats. Types of 8 and 4 bits are decoded by a table in shared memory. */
#pragma once

#include "cuda/kernels/tile/runs.cuh"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

enum { CODES = 256 }; /* the entries of a table */
static_assert((int)CODES == (int)THREADS, "each thread decodes one code for the table");

/* The table has `copies` of each entry side by side, for different lanes. Wider types need none. */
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
