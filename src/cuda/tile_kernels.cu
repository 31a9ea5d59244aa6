/* The module of tessera/tile.h and of the narrow types in tessera/mixed.h. It is compiled once, and
 * its kernels learn their types at run time. */
#include "cuda/kernels/tile/finish.cuh"
#include "cuda/kernels/tile/moves.cuh"
#include "cuda/kernels/tile/product.cuh"
#include "cuda/kernels/tile/skinny.cuh"
#include "cuda/kernels/tile/vectors.cuh"
