#include "kernel/arithmetic.h"
#include "kernel/elements/kernels.h"
#include "simd/pieces.h"

block_kernel PER_ISA(combine), PER_ISA(combine_transposed), PER_ISA(stage);

static void fence(void) { v_stream_fence(); }

const element_kernels PER_ISA(element_kernels) = {
    .combine = PER_ISA(combine),
    .combine_transposed = PER_ISA(combine_transposed),
    .stage = PER_ISA(stage),
    .fence = fence,
};
