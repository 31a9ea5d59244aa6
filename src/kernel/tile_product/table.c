#include "kernel/tile_product/kernels.h"

#define ROWS(_) _(scale_rows) _(raise_rows) _(add_to_totals) _(end_floats) _(end_integers)
#define KERNELS(_) _(sweep_panels) _(turn_panel) ROWS(_)
KERNEL_TABLE(tile_product_kernels, KERNELS, );
