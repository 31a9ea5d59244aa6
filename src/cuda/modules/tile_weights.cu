/* Products of a few rows with a tile of weights. */
#include "cuda/kernels/tile/skinny.cuh"
