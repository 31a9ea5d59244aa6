/* One type's module. */
#include "cuda/kernels/band.cuh"
#include "cuda/kernels/cells.cuh"
#include "cuda/kernels/diagonals.cuh"
#include "cuda/kernels/small_tiles.cuh"
#include "cuda/kernels/tiles.cuh"
#include "cuda/kernels/triangles.cuh"
