#include "cuda/typed.h"

const backend cuda_backend = {
    .matvec = cuda_matvec,
    .matmul = cuda_matmul,
    .multiply_triangular = cuda_multiply_triangular,
    .solve_matrix = cuda_solve_matrix,
    .matmul_batch = cuda_matmul_batch,
    .solve_batch = cuda_solve_batch,
};
