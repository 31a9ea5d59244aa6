#include "kernel/arithmetic.h"
#include "kernel/tile_product/kernels.h"

panel_kernel PER_ISA(sweep_panels);
scale_rows_kernel PER_ISA(scale_rows);
raise_kernel PER_ISA(raise_rows);
turn_kernel PER_ISA(turn_panel);
total_kernel PER_ISA(add_to_totals);
ending_kernel PER_ISA(end_floats), PER_ISA(end_integers);

const tile_product_kernels PER_ISA(tile_product_kernels) = {
    .sweep_panels = PER_ISA(sweep_panels),
    .scale_rows = PER_ISA(scale_rows),
    .raise_rows = PER_ISA(raise_rows),
    .turn_panel = PER_ISA(turn_panel),
    .add_to_totals = PER_ISA(add_to_totals),
    .end_floats = PER_ISA(end_floats),
    .end_integers = PER_ISA(end_integers),
};
