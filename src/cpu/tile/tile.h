/* What the CPU's tile operations share. They are compiled once, with f32 as the scalar. */
#pragma once

#include "cpu/cpu.h"
#include "tile/operations.h"

tsr_status tsri_cpu_move_tile(execution *e, const tile_move *move);
tsr_status tsri_cpu_fill_tile(execution *e, const tile_fill *fill);
tsr_status tsri_cpu_quantize(execution *e, const block_scaling *scaling);
tsr_status tsri_cpu_dequantize(execution *e, const block_scaling *scaling);
tsr_status tsri_cpu_multiply_tiles(execution *e, const tile_product *product);
tsr_status tsri_cpu_run_vectors(execution *e, const narrow_vectors *vectors);

/* A whole move on this thread, with no scratch memory and at most 16 KiB of stack. To and from an
 * f32 view, it is how the other operations decode and encode. */
void tsri_move_block(const tile_move *move);

/* A row-major buffer, whose rows start `ld` elements apart. */
INLINE tile_view buffer_view(void *data, tsr_type type, int64_t ld) {
    return (tile_view){.data = data,
                       .down = {.step = ld, .group_log2 = UNGROUPED},
                       .across = {.step = 1, .group_log2 = UNGROUPED},
                       .type = type};
}

/* Whether the axis jumps from one group to the next, as it does across the strips of NZ. */
INLINE bool has_groups(const tile_axis *axis) { return axis->group_log2 != UNGROUPED; }
