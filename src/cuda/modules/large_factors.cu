/* Batches of factorisations and solves, whose members are too large for shared memory. */
#define IS_STAGED 0
#include "cuda/kernels/factor/kernels.cuh"
