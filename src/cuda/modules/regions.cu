/* The products of level 3. */
#include "cuda/kernels/matmul/finish.cuh"
#include "cuda/kernels/matmul/regions.cuh"
