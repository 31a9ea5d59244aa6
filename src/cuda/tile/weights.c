/* Products of a few rows with a tile of weights. */
#include "cuda/tile/tiles.h"

KERNELS_OF(tile_weights) = {"multiply_skinny_4", "multiply_skinny_8", "multiply_skinny_16",
                            "multiply_skinny_32", NULL};

bool tsri_queue_weights(visit *v, const tile_product *p, const member_strides *members) {
    (void)v, (void)p, (void)members;
    return false;
}
