#include "kernel/matmul/tile.h"

pack_kernel PER_ISA(pack);
transpose_kernel PER_ISA(transpose);
block_kernel PER_ISA(multiply_block);
deliver_kernel PER_ISA(deliver);
dots_kernel PER_ISA(multiply_dots);
triangle_kernel PER_ISA(multiply_by_triangle), PER_ISA(solve_with_triangle);

const matmul_kernels PER_ISA(matmul_kernels) = {
    .pack = PER_ISA(pack),
    .multiply_block = PER_ISA(multiply_block),
    .multiply_dots = PER_ISA(multiply_dots),
    .transpose = PER_ISA(transpose),
    .deliver = PER_ISA(deliver),
    .multiply_by_triangle = PER_ISA(multiply_by_triangle),
    .solve_with_triangle = PER_ISA(solve_with_triangle),
    .vector_rows = VEC,
    .tile_rows = TILE_ROWS,
};
