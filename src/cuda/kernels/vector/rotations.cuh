/* rotg and rotmg. One thread runs the code that the CPU does, and the rest of its block leaves. */
#pragma once

#include "cuda/kernels/core.cuh"
#include "cuda/vector/arguments.h"

KERNEL(set_up_rotation, setup_arguments, 1) {
    if (threadIdx.x > 0) return;
    UNROLLED (k, SETUP_REALS)
        if (p.copy) p.copy[k] = p.given[k];

    real *const *operands = p.operands;
    if (!p.modified) find_rotation(operands[0], operands[1], operands[2], operands[3]);
#if !IS_COMPLEX
    transform_setup setup = {.d1 = operands[0],
                             .d2 = operands[1],
                             .x = operands[2],
                             .y = operands[3],
                             .parameters = operands[4]};
    if (p.modified) find_transform(&setup);
#endif
}
