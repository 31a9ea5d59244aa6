#include "kernel/arithmetic.h"
#include "kernel/tile/kernels.h"

run_kernel PER_ISA(copy_runs), PER_ISA(convert_runs), PER_ISA(transpose_runs);
unscale_kernel PER_ISA(unscale_blocks);
scale_kernel PER_ISA(scale_blocks);

const tile_kernels PER_ISA(tile_kernels) = {
    .copy = PER_ISA(copy_runs),
    .convert = PER_ISA(convert_runs),
    .transpose = PER_ISA(transpose_runs),
    .unscale = PER_ISA(unscale_blocks),
    .scale = PER_ISA(scale_blocks),
};
