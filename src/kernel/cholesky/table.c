#include "kernel/cholesky/panel.h"

#define MOVES(_) _(load_strip) _(store_strip)
#define STRIPS(_) _(solve_strip) _(invert_strip) _(gram_strip) _(factor_strip)
#define SINGLY(_) _(solve_singly) _(invert_singly) _(gram_singly) _(factor_rows_singly)
#define KERNELS(_) MOVES(_) STRIPS(_) SINGLY(_) _(cholesky_in_registers)
KERNEL_TABLE(cholesky_kernels, KERNELS, .strip_rows = STRIP_ROWS);
