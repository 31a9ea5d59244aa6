/* Products of tiles. */
#include "cuda/kernels/tile/finish.cuh"
#include "cuda/kernels/tile/product.cuh"
