/* Products of tiles with mma.sync. */
#include "cuda/kernels/tile/by_warps.cuh"
