/* The operations that the GPU has in this type. A call of any other is not supported. */
#include "cuda/typed.h"

const operations TYPED(cuda_operations) = {
    .update_vectors = cuda_update_vectors,
    .reduce_vectors = cuda_reduce_vectors,
    .set_up_rotation = cuda_set_up_rotation,
    .set_up_transform = cuda_set_up_transform,
    .matvec = cuda_matvec,
    .solve_vector = cuda_solve_vector,
    .update_rank = cuda_update_rank,
    .matmul = cuda_matmul,
    .multiply_triangular = cuda_multiply_triangular,
    .solve_matrix = cuda_solve_matrix,
    .matvec_batch = cuda_matvec_batch,
    .matmul_batch = cuda_matmul_batch,
    .solve_batch = cuda_solve_batch,
    .matmul_groups = cuda_matmul_groups,
    .factor_batch = cuda_factor_batch,
    .add_matrices = cuda_add_matrices,
    .multiply_diagonal = cuda_multiply_diagonal,
    .copy_triangle = cuda_copy_triangle,
};
