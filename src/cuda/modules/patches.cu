/* General and small symmetric matrices times vectors, and rank updates. */
#include "cuda/kernels/matvec/general.cuh"
#include "cuda/kernels/matvec/rank.cuh"
#include "cuda/kernels/matvec/strips.cuh"
