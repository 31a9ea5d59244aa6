/* Batches of small products. */
#include "cuda/kernels/matmul/small.cuh"
