/* The module of tessera/tile.h and of the narrow types in tessera/mixed.h. */
#include "cuda/kernels/tile/moves.cuh"
#include "cuda/kernels/tile/product.cuh"
#include "cuda/kernels/tile/skinny.cuh"
#include "cuda/kernels/tile/vectors.cuh"
