#include "cuda/typed.h"

const backend cuda_backend = {.matvec = cuda_matvec, .matmul = cuda_matmul};
