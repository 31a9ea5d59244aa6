#include "kernel/matmul/tile_shape.h"

pack_kernel PER_ISA(pack);
block_kernel PER_ISA(multiply_block);
dots_kernel PER_ISA(multiply_dots);

const matmul_kernels PER_ISA(matmul_kernels) = {
    .pack = PER_ISA(pack),
    .multiply_block = PER_ISA(multiply_block),
    .multiply_dots = PER_ISA(multiply_dots),
    .vector_rows = VEC,
    .tile_rows = TILE_ROWS,
};
