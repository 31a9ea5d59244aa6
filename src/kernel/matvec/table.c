#include "kernel/matvec/band.h"

#define ENDINGS(_) _(finish) _(finish_strided) _(scale) _(add_sums)
#define BY_COLUMNS(_) _(multiply_columns) _(multiply_small) _(add_to_lines)
#define RECTANGLES(_)                                                                              \
    _(add_panels) _(dot_panels) _(add_blocks) _(add_line) _(add_short) _(dot_short)
#define BY_ROWS(_) _(multiply_band) _(multiply_diagonals)
#define SINGLY(_)                                                                                  \
    _(multiply_singly) _(dot_singly) _(multiply_diagonals_singly) _(multiply_runs_singly)
#define KERNELS(_) ENDINGS(_) BY_COLUMNS(_) RECTANGLES(_) BY_ROWS(_) SINGLY(_)
KERNEL_TABLE(matvec_kernels, KERNELS, .largest_tight_lda = LARGEST_TIGHT_LDA);
