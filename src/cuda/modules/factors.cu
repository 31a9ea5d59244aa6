/* Batches of factorisations and solves, whose members are staged in shared memory. */
#define IS_STAGED 1
#include "cuda/kernels/factor/kernels.cuh"
