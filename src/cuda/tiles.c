#include "tile/operations.h"

const tile_backend tsri_cuda_tiles = {0};
