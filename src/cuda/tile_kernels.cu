/* The module of tessera/tile.h. */
#include "cuda/kernels/tile/moves.cuh"
#include "cuda/kernels/tile/product.cuh"
#include "cuda/kernels/tile/skinny.cuh"
