/* The leaves of trmm and trsm. */
#include "cuda/kernels/matmul/triangles.cuh"
