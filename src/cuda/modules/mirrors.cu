/* symm and hemm with few vectors. */
#include "cuda/kernels/matmul/mirror_finish.cuh"
#include "cuda/kernels/matmul/mirrors.cuh"
