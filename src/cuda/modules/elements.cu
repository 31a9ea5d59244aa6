/* geam, dgmm and copies of triangles. */
#include "cuda/kernels/elements.cuh"
