/* What the launch code that is compiled once per type shares. */
#pragma once

#include "core/backend.h"
#include "cuda/arguments.h"
#include "cuda/gpu.h"

#include <string.h>

#define cuda_matvec TYPED(cuda_matvec)
#define cuda_matmul TYPED(cuda_matmul)
#define cuda_matmul_batch TYPED(cuda_matmul_batch)
#define cuda_multiply_triangular TYPED(cuda_multiply_triangular)
#define cuda_solve_matrix TYPED(cuda_solve_matrix)
#define cuda_solve_batch TYPED(cuda_solve_batch)

tsr_status cuda_matvec(tsr_handle h, const matvec *p);
tsr_status cuda_matmul(tsr_handle h, const matmul *p);
tsr_status cuda_matmul_batch(tsr_handle h, const matmul *p, const batch *members);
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
