#include "kernel/tile/kernels.h"

#define MOVES(_) _(copy_runs) _(convert_runs) _(transpose_runs)
#define KERNELS(_) MOVES(_) _(divide_by_scales) _(multiply_by_scales)
KERNEL_TABLE(tile_kernels, KERNELS, );
