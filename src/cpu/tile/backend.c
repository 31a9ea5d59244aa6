#include "cpu/tile/tile.h"

const tile_backend tsri_cpu_tiles = {
    .move = tsri_cpu_move_tile,
    .fill = tsri_cpu_fill_tile,
    .quantize = tsri_cpu_quantize,
    .dequantize = tsri_cpu_dequantize,
    .multiply = tsri_cpu_multiply_batch,
    .run_vectors = tsri_cpu_run_vectors,
};
