#include "cpu/batch.h"
#include "cpu/vector.h"

const backend cpu_backend = {
    .update_vectors = cpu_update_vectors,
    .reduce_vectors = cpu_reduce_vectors,
    .set_up_rotation = cpu_set_up_rotation,
#if !IS_COMPLEX
    .set_up_transform = cpu_set_up_transform,
#endif
    .matvec = cpu_matvec,
    .solve_vector = cpu_solve_vector,
    .update_rank = cpu_update_rank,
    .matmul = cpu_matmul,
    .multiply_triangular = cpu_multiply_triangular,
    .solve_matrix = cpu_solve_matrix,
    .matvec_batch = cpu_matvec_batch,
    .matmul_batch = cpu_matmul_batch,
    .solve_batch = cpu_solve_batch,
    .matmul_groups = cpu_matmul_groups,
    .add_matrices = cpu_add_matrices,
    .multiply_diagonal = cpu_multiply_diagonal,
    .copy_triangle = cpu_copy_triangle,
};
