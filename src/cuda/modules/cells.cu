/* Triangles and symmetric matrices times vectors. */
#include "cuda/kernels/matvec/cells.cuh"
#include "cuda/kernels/matvec/finish.cuh"
