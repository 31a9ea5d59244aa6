/* What the launch code that is compiled once per type shares. */
#pragma once

#include "core/backend.h"
#include "cuda/arguments.h"
#include "cuda/gpu.h"

#include <string.h>

#define launch_copy TYPED(launch_copy)
#define cuda_update_vectors TYPED(cuda_update_vectors)
#define cuda_reduce_vectors TYPED(cuda_reduce_vectors)
#define cuda_set_up_rotation TYPED(cuda_set_up_rotation)
#define cuda_set_up_transform TYPED(cuda_set_up_transform)
#define cuda_solve_vector TYPED(cuda_solve_vector)
#define cuda_update_rank TYPED(cuda_update_rank)
#define cuda_matvec_batch TYPED(cuda_matvec_batch)
#define cuda_add_matrices TYPED(cuda_add_matrices)
#define cuda_multiply_diagonal TYPED(cuda_multiply_diagonal)
#define cuda_copy_triangle TYPED(cuda_copy_triangle)
#define cuda_matvec TYPED(cuda_matvec)
#define cuda_matmul TYPED(cuda_matmul)
#define cuda_matmul_batch TYPED(cuda_matmul_batch)
#define cuda_matmul_groups TYPED(cuda_matmul_groups)
#define cuda_multiply_triangular TYPED(cuda_multiply_triangular)
#define cuda_solve_matrix TYPED(cuda_solve_matrix)
#define cuda_solve_batch TYPED(cuda_solve_batch)

void launch_copy(visit *v, int64_t n, out_vector from, out_vector to);

tsr_status cuda_update_vectors(tsr_handle h, const vector_update *u);
tsr_status cuda_reduce_vectors(tsr_handle h, const vector_reduction *r);
tsr_status cuda_set_up_rotation(tsr_handle h, const rotation_setup *g);
tsr_status cuda_set_up_transform(tsr_handle h, const transform_setup *g);
tsr_status cuda_solve_vector(tsr_handle h, const vector_solve *p);
tsr_status cuda_update_rank(tsr_handle h, const rank_update *p);
tsr_status cuda_matvec_batch(tsr_handle h, const matvec *p, const batch *members);
tsr_status cuda_add_matrices(tsr_handle h, const matrix_sum *p);
tsr_status cuda_multiply_diagonal(tsr_handle h, const diagonal_product *p);
tsr_status cuda_copy_triangle(tsr_handle h, const triangle_copy *p);
tsr_status cuda_matvec(tsr_handle h, const matvec *p);
tsr_status cuda_matmul(tsr_handle h, const matmul *p);
tsr_status cuda_matmul_batch(tsr_handle h, const matmul *p, const batch *members);
tsr_status cuda_matmul_groups(tsr_handle h, const group_list *groups);
tsr_status cuda_multiply_triangular(tsr_handle h, const triangular_matmul *p);
tsr_status cuda_solve_matrix(tsr_handle h, const triangular_matmul *p);
tsr_status cuda_solve_batch(tsr_handle h, const triangular_matmul *p, const batch *members);

enum { MODULE = 2 * IS_COMPLEX + (REAL_BYTES == 8) }; /* s, d, c, z */

INLINE multiplier multiplier_of(tsr_handle h, const scalar *given) {
    multiplier m = {.on_device = h->scalars_on_device ? given : NULL};
    if (given && !h->scalars_on_device) memcpy(&m.value, given, sizeof m.value);
    return m;
}

/* For a factor that is a real, whatever the type. */
INLINE multiplier real_multiplier_of(tsr_handle h, const void *given) {
    multiplier m = {.on_device = h->scalars_on_device ? given : NULL, .is_real = true};
    if (!h->scalars_on_device) memcpy(&m.value, given, sizeof(real));
    return m;
}

/* `members` is null in a single call. */
INLINE location location_of(const scalar *base, const spread *members) {
    location l = {.base = (const number *)base};
    if (!members) return l;
    l.list = (const number *const *)members->list;
    l.stride = members->stride;
    l.offset = members->list ? members->offset : 0;
    return l;
}

/* A misaligned access would be a fault that ends the whole context. */
INLINE bool check_alignment(const char *routine, const char *name, const void *pointer, int bytes) {
    return (uintptr_t)pointer % bytes == 0 ||
           !tsri_fail(TSR_INVALID_ARGUMENT, routine,
                      "%s is misaligned, must be aligned to %d bytes on the GPU", name, bytes);
}

INLINE bool check_aligned(const char *routine, const char *name, const void *operand) {
    return check_alignment(routine, name, operand, SCALAR_BYTES);
}

/* The pointers in a list are on the device, and cannot be checked. */
INLINE bool check_location(const char *routine, const char *name, location l) {
    return check_aligned(routine, name, l.base) &&
           check_alignment(routine, name, l.list, sizeof *l.list);
}

INLINE bool check_multiplier(const char *routine, const char *name, multiplier m) {
    return check_alignment(routine, name, m.on_device, m.is_real ? REAL_BYTES : SCALAR_BYTES);
}

INLINE bool check_multipliers(const char *routine, multiplier alpha, multiplier beta) {
    return check_multiplier(routine, "alpha", alpha) && check_multiplier(routine, "beta", beta);
}
