#include "cpu/cpu.h"

const backend cpu_backend = {
    .matvec = cpu_matvec,
    .solve_vector = cpu_solve_vector,
    .update_rank = cpu_update_rank,
    .matmul = cpu_matmul,
    .multiply_triangular = cpu_multiply_triangular,
    .solve_matrix = cpu_solve_matrix,
};
