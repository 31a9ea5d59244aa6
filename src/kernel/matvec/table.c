#include "kernel/matvec/band.h"

#define ENDINGS(_) _(finish) _(finish_strided) _(scale)
#define BANDS(_) _(multiply_columns) _(multiply_small) _(multiply_band) _(multiply_diagonals)
#define BLOCKS(_) _(add_panels) _(dot_panels) _(add_short) _(dot_short) _(add_blocks) _(add_line)
#define SINGLY(_)                                                                                  \
    _(multiply_singly) _(multiply_runs_singly) _(dot_singly) _(multiply_diagonals_singly)
#define KERNELS(_) ENDINGS(_) BANDS(_) BLOCKS(_) SINGLY(_)
KERNEL_TABLE(matvec_kernels, KERNELS, .largest_tight_lda = LARGEST_TIGHT_LDA);
