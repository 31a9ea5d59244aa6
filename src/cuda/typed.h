/* What the launch code that is compiled once per type shares. */
#pragma once

#include "core/backend.h"
#include "cuda/gpu.h"
#include "cuda/matmul_arguments.h"

EACH_OPERATION(OPERATION_PROTOTYPE, cuda)

/* Chooses the tiles and splits of a level-3 product. With no terms, it scales C. */
void queue_product(visit *v, matmul_arguments m) PER_TYPE(queue_product);

/* A call that is no batch is taken for one with a count of 0. */
#define SINGLE_CALL(members_type) (&(const members_type){0})

INLINE visit typed_visit(tsr_handle h, const char *routine) {
    return tsri_visit(h, routine, 2 * IS_COMPLEX + (REAL_BYTES == 8)); /* s, d, c, z */
}

/* The functions below give an argument to a kernel, and fail the visit if it is misaligned: such an
 * access would be a fault that ends the whole context. */

INLINE void *aligned_to(int bytes, visit *v, const char *name, const void *pointer) {
    if ((uintptr_t)pointer % bytes)
        FAIL(v, TSR_INVALID_ARGUMENT, "%s is misaligned, must be aligned to %d bytes on the GPU",
             name, bytes);
    return (void *)pointer;
}

INLINE number *numbers_at(visit *v, const char *name, const scalar *first) {
    return aligned_to(SCALAR_BYTES, v, name, first);
}

/* The pointers in a list are on the device, and cannot be checked. A spread counts bytes, and a
 * location counts numbers. */
INLINE location location_of(visit *v, const char *name, const scalar *base, spread members) {
    return (location){numbers_at(v, name, base), aligned_to(sizeof base, v, name, members.list),
                      members.stride / SCALAR_BYTES, members.offset / SCALAR_BYTES};
}

/* A factor that `is_real` is so in any type. One that the call lacks is null, and counts as 0. */
INLINE multiplier multiplier_of(visit *v, const char *name, const void *given, bool is_real) {
    if (given && !v->handle->scalars_on_device)
        return (multiplier){.value = is_real ? *(const real *)given : *(const scalar *)given};
    return (multiplier){0, aligned_to(is_real ? REAL_BYTES : SCALAR_BYTES, v, name, given),
                        is_real};
}

INLINE bool is_known_zero(multiplier m) { return !m.on_device && m.value == 0; }
