#include "kernel/matvec/band.h"

finish_kernel PER_ISA(finish);
results_kernel PER_ISA(finish_results);
scale_kernel PER_ISA(scale);
columns_kernel PER_ISA(multiply_columns);
product_kernel PER_ISA(multiply_small), PER_ISA(add_panels), PER_ISA(dot_panels),
    PER_ISA(add_blocks), PER_ISA(add_line), PER_ISA(add_short), PER_ISA(dot_short);
rows_kernel PER_ISA(multiply_band), PER_ISA(multiply_diagonals);

const matvec_kernels PER_ISA(matvec_kernels) = {
    .finish = PER_ISA(finish),
    .finish_results = PER_ISA(finish_results),
    .scale = PER_ISA(scale),
    .multiply_columns = PER_ISA(multiply_columns),
    .multiply_small = PER_ISA(multiply_small),
    .add_panels = PER_ISA(add_panels),
    .dot_panels = PER_ISA(dot_panels),
    .add_blocks = PER_ISA(add_blocks),
    .add_line = PER_ISA(add_line),
    .add_short = PER_ISA(add_short),
    .dot_short = PER_ISA(dot_short),
    .multiply_band = PER_ISA(multiply_band),
    .multiply_diagonals = PER_ISA(multiply_diagonals),
    .largest_tight_lda = LARGEST_TIGHT_LDA,
};
