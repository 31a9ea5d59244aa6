#include "kernel/tile_product/kernels.h"

#define OPERANDS(_) _(pass_over_panels) _(turn_panel) _(scale_rows) _(raise_rows)
#define KERNELS(_) OPERANDS(_) _(add_to_totals) _(end_floats) _(end_integers)
KERNEL_TABLE(tile_product_kernels, KERNELS, );
