#include "kernel/matvec/band_tight.h"

finish_kernel PER_ISA(finish);
scale_kernel PER_ISA(scale);
columns_kernel PER_ISA(multiply_columns);
small_kernel PER_ISA(multiply_small);
rows_kernel PER_ISA(multiply_band), PER_ISA(multiply_diagonals);

const matvec_kernels PER_ISA(matvec_kernels) = {
    .finish = PER_ISA(finish),
    .scale = PER_ISA(scale),
    .multiply_columns = PER_ISA(multiply_columns),
    .multiply_small = PER_ISA(multiply_small),
    .multiply_band = PER_ISA(multiply_band),
    .multiply_diagonals = PER_ISA(multiply_diagonals),
    .largest_tight_lda = LARGEST_TIGHT_LDA,
};
