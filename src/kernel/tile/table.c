#include "kernel/tile/kernels.h"

#define KERNELS(_) _(copy_runs) _(convert_runs) _(transpose_runs) _(unscale_blocks) _(scale_blocks)
KERNEL_TABLE(tile_kernels, KERNELS, );
