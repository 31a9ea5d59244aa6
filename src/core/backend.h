/* A back end is a table of operations on views. Its arguments have been checked. */
#pragma once

#include "core/batch.h"
#include "core/extension.h"
#include "core/vector.h"
#include "runtime/handle.h"

typedef struct {
    tsr_status (*update_vectors)(tsr_handle h, const vector_update *update);
    tsr_status (*reduce_vectors)(tsr_handle h, const vector_reduction *reduction);
    tsr_status (*set_up_rotation)(tsr_handle h, const rotation_setup *setup);
    tsr_status (*set_up_transform)(tsr_handle h, const transform_setup *setup);
    tsr_status (*matvec)(tsr_handle h, const matvec *product);
    tsr_status (*solve_vector)(tsr_handle h, const vector_solve *system);
    tsr_status (*update_rank)(tsr_handle h, const rank_update *update);
    tsr_status (*matmul)(tsr_handle h, const matmul *product);
    tsr_status (*multiply_triangular)(tsr_handle h, const triangular_matmul *product);
    tsr_status (*solve_matrix)(tsr_handle h, const triangular_matmul *system);
    tsr_status (*matvec_batch)(tsr_handle h, const matvec *product, const batch *members);
    tsr_status (*matmul_batch)(tsr_handle h, const matmul *product, const batch *members);
    tsr_status (*solve_batch)(tsr_handle h, const triangular_matmul *system, const batch *members);
    /* Without this, the groups run one after another. */
    tsr_status (*matmul_groups)(tsr_handle h, const group_list *groups);
    tsr_status (*add_matrices)(tsr_handle h, const matrix_sum *sum);
    tsr_status (*multiply_diagonal)(tsr_handle h, const diagonal_product *product);
    tsr_status (*copy_triangle)(tsr_handle h, const triangle_copy *copy);
} backend;

#define cpu_backend TYPED(cpu_backend)
#define cuda_backend TYPED(cuda_backend)
extern __attribute__((visibility("hidden"))) const backend cpu_backend, cuda_backend;

/* Whether alpha or beta is known to have this value. One that lies on the device is not. */
INLINE bool known_to_be(tsr_handle h, const scalar *factor, real value) {
    return !(h && h->scalars_on_device) && *factor == value;
}
