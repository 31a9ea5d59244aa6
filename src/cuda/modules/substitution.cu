/* Triangular solves with one vector. */
#include "cuda/kernels/matvec/substitution.cuh"
