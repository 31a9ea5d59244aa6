/* Level 1. */
#include "cuda/kernels/vector/reductions.cuh"
#include "cuda/kernels/vector/rotations.cuh"
#include "cuda/kernels/vector/updates.cuh"
