#include "kernel/band_tight.h"
#include "kernel/tile_shape.h"

finish_kernel PER_ISA(finish);
scale_kernel PER_ISA(scale);
columns_kernel PER_ISA(multiply_columns);
small_kernel PER_ISA(multiply_small);
rows_kernel PER_ISA(multiply_band), PER_ISA(multiply_diagonals);
pack_kernel PER_ISA(pack);
block_kernel PER_ISA(multiply_block);
dots_kernel PER_ISA(multiply_dots);

const kernels PER_ISA(kernels) = {
    .finish = PER_ISA(finish),
    .scale = PER_ISA(scale),
    .multiply_columns = PER_ISA(multiply_columns),
    .multiply_small = PER_ISA(multiply_small),
    .multiply_band = PER_ISA(multiply_band),
    .multiply_diagonals = PER_ISA(multiply_diagonals),
    .pack = PER_ISA(pack),
    .multiply_block = PER_ISA(multiply_block),
    .multiply_dots = PER_ISA(multiply_dots),
    .largest_tight_lda = LARGEST_TIGHT_LDA,
    .vector_rows = VEC,
    .tile_rows = TILE_ROWS,
};
