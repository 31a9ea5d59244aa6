/* Batches of small products. */
#include "cuda/kernels/matmul/small.cuh"
#include "cuda/kernels/matmul/staged.cuh"
