#include "kernel/band/kernels.h"

// clang-format off
#define KERNELS(_) \
    _(cholesky_narrow) _(cholesky_medium) \
    _(cholesky_panel) _(cholesky_update) _(cholesky_without_memory) \
    _(lu_by_columns) _(lu_panel) _(lu_update) _(lu_without_memory) _(clear_fill) _(is_zero_beyond) \
    _(apply_multipliers) _(apply_multipliers_transposed) _(sweep_in_lanes) \
    _(solve_tridiagonal) _(factor_definite_tridiagonal) _(solve_definite_tridiagonal)
// clang-format on
KERNEL_TABLE(band_kernels, KERNELS, );
