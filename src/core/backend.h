/* A back end's operations in one type. Each takes an execution context and views, whose arguments
 * have been checked, and returns a status. runtime/handle.h has the back end as a whole. */
#pragma once

#include "core/batch.h"
#include "core/factors.h"
#include "core/vector.h"
#include "runtime/execution.h"

/* Each operation's name, and the types of its views. */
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
    _(side, matvec_batch, const matvec *, const matvec_members *)                                  \
    _(side, matmul_batch, const matmul *, const matmul_members *)                                  \
    _(side, solve_batch, const triangular_matmul *, const solve_members *)                         \
    _(side, matmul_groups, const group_list *)                                                     \
    _(side, add_matrices, const matrix_sum *)                                                      \
    _(side, multiply_diagonal, const diagonal_product *)                                           \
    _(side, copy_triangle, const triangle_copy *)                                                  \
    _(side, factor_batch, const factor_problem *, const factor_members *)

/* EACH_OPERATION(OPERATION_PROTOTYPE, cpu) declares cpu_matvec, cpu_matmul and the others. A back
 * end need only define those that it puts in its table. */
#define OPERATION_PROTOTYPE(side, name, ...)                                                       \
    tsr_status side##_##name(execution *, __VA_ARGS__) PER_TYPE(side##_##name);

/* The table has a pointer for each, which is null if the back end lacks that operation. Its tag is
 * operations_s, operations_d and so on, since one back end points at all four. */
#define OPERATION_MEMBER(side, name, ...) tsr_status (*(name))(execution *, __VA_ARGS__);
typedef struct PASTE(operations_, TYPE_LETTER, , ) {
    EACH_OPERATION(OPERATION_MEMBER, )
} operations;

extern __attribute__((visibility("hidden"))) const operations TYPED(cpu_operations);

INLINE const operations *operations_of(const backend *side) { return side->TYPE_LETTER; }

/* The host cannot see whether a factor on the device is 0, which would allow the inputs that it
 * multiplies to be null. So a null input is taken to say that it is. The factor then goes to the
 * back end as a null pointer, which counts as 0. */
INLINE const void *factor_for_inputs(tsr_handle h, const void *factor, bool are_given) {
    return has_scalars_on_device(h) && !are_given ? NULL : factor;
}

/* Whether alpha or beta is known to have this value. One that lies on the device is not. */
INLINE bool known_to_be(tsr_handle h, const scalar *factor, real value) {
    return has_scalars_on_device(h) ? !factor && value == 0 : *factor == value;
}
