/* General matrices times vectors, and rank updates. */
#include "cuda/kernels/matvec/general.cuh"
#include "cuda/kernels/matvec/rank.cuh"
