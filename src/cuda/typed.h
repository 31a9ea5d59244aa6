/* What the launch code that is compiled once per type shares. */
#pragma once

#include "core/backend.h"
#include "cuda/arguments.h"
#include "cuda/visit.h"

EACH_OPERATION(OPERATION_PROTOTYPE, cuda)

/* Declares the names of the kernels that modules/NAME.cu has in this type. A null ends them. */
#define KERNELS_OF(name) const char *const TYPED(kernels_of_##name)[]

/* A call that is no batch is taken for one with a count of 0. */
#define SINGLE_CALL(members_type) (&(const members_type){0})

INLINE visit typed_visit(tsr_handle h, const char *routine) {
    int set = BY_DOMAIN(BY_PRECISION(S_KERNELS, D_KERNELS), BY_PRECISION(C_KERNELS, Z_KERNELS));
    return tsri_visit(h, routine, set);
}

/* The functions below turn the caller's argument `name` into a kernel's. They fail the visit if it
 * is misaligned, because such an access would be a fault that ends the whole context. */

INLINE void *aligned_to(int bytes, visit *v, const char *name, const void *pointer) {
    if ((uintptr_t)pointer % bytes != 0)
        FAIL(v, TSR_INVALID_ARGUMENT, "%s is misaligned, must be aligned to %d bytes on the GPU",
             name, bytes);
    return (void *)pointer;
}

INLINE number *numbers_at(visit *v, const char *name, const scalar *first) {
    return aligned_to(SCALAR_BYTES, v, name, first);
}

/* For a matrix whose view goes to the kernel as it is. */
INLINE void check_matrix(visit *v, const char *name, const matrix *a) {
    aligned_to(SCALAR_BYTES, v, name, a->base);
}

/* The pointers in a list are on the device, and cannot be checked. A spread counts bytes, and a
 * location counts numbers. */
INLINE location location_of(visit *v, const char *name, const scalar *base, spread members) {
    assert(members.stride % SCALAR_BYTES == 0 && members.offset % SCALAR_BYTES == 0);
    return (location){.base = numbers_at(v, name, base),
                      .list = aligned_to(sizeof(void *), v, name, members.list),
                      .stride = members.stride / SCALAR_BYTES,
                      .offset = members.offset / SCALAR_BYTES};
}

/* With `is_real`, `given` points at a real in any type. A factor that the call lacks is null, and
 * counts as 0. */
INLINE multiplier multiplier_of(visit *v, const char *name, const void *given, bool is_real) {
    if (given && !v->handle->scalars_on_device)
        return (multiplier){.value = is_real ? *(const real *)given : *(const scalar *)given};
    int bytes = is_real ? REAL_BYTES : SCALAR_BYTES;
    return (multiplier){.on_device = aligned_to(bytes, v, name, given), .is_real = is_real};
}

/* One that lies on the device may be 0 too, and then the kernels see to it. */
INLINE bool is_known_zero(multiplier m) { return !m.on_device && m.value == 0; }
