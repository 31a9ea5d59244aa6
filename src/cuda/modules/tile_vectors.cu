/* Level 1 on f16 and bf16. */
#include "cuda/kernels/tile/vectors.cuh"
