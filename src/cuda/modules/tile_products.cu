/* Products of tiles by multiply-adds in f32. */
#include "cuda/kernels/tile/in_f32.cuh"
