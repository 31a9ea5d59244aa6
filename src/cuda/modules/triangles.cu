/* The leaves of trmm and trsm. */
#include "cuda/kernels/matmul/tiny_triangles.cuh"
#include "cuda/kernels/matmul/triangles.cuh"
