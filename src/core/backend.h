/* A back end is a table of operations on views. Its arguments have been checked. */
#pragma once

#include "core/batch.h"
#include "core/vector.h"
#include "runtime/execution.h"

/* Each operation takes an execution context and these, and returns a status. */
#define EACH_OPERATION(_, side)                                                                    \
    _(side, update_vectors, const vector_update *)                                                 \
    _(side, reduce_vectors, const vector_reduction *)                                              \
    _(side, set_up_rotation, const rotation_setup *)                                               \
    _(side, set_up_transform, const transform_setup *)                                             \
    _(side, matvec, const matvec *)                                                                \
    _(side, solve_vector, const vector_solve *)                                                    \
    _(side, update_rank, const rank_update *)                                                      \
    _(side, matmul, const matmul *)                                                                \
    _(side, multiply_triangular, const triangular_matmul *)                                        \
    _(side, solve_matrix, const triangular_matmul *)                                               \
    _(side, matvec_batch, const matvec *, const batch *)                                           \
    _(side, matmul_batch, const matmul *, const batch *)                                           \
    _(side, solve_batch, const triangular_matmul *, const batch *)                                 \
    _(side, matmul_groups, const group_list *)                                                     \
    _(side, add_matrices, const matrix_sum *)                                                      \
    _(side, multiply_diagonal, const diagonal_product *)                                           \
    _(side, copy_triangle, const triangle_copy *)

/* That list declares a back end's functions, such as cpu_matmul, and fills its table. */
#define OPERATION_PROTOTYPE(side, name, ...)                                                       \
    tsr_status side##_##name(execution *, __VA_ARGS__) PER_TYPE(side##_##name);
#define OPERATION_ENTRY(side, name, ...) side##_##name,
#define OPERATION_MEMBER(side, name, ...) tsr_status (*(name))(execution *, __VA_ARGS__);

typedef struct {
    EACH_OPERATION(OPERATION_MEMBER, )
} backend;

extern __attribute__((visibility("hidden"))) const backend cpu_backend PER_TYPE(cpu_backend),
    cuda_backend PER_TYPE(cuda_backend);

/* Whether alpha or beta is known to have this value. One that lies on the device is not. */
INLINE bool known_to_be(tsr_handle h, const scalar *factor, real value) {
    return !(h && h->scalars_on_device) && *factor == value;
}
