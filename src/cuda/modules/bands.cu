/* Narrow bands times vectors. */
#include "cuda/kernels/matvec/band.cuh"
#include "cuda/kernels/matvec/diagonals.cuh"
