/* Bringing factors into a form for the tensor cores. */
#include "cuda/kernels/tile/widen.cuh"
