#include "cpu/tile/tile.h"

const tile_backend tsri_cpu_tiles = {0};
