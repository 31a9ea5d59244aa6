/* Products of tiles with wgmma. */
#include "cuda/kernels/tile/by_groups.cuh"
