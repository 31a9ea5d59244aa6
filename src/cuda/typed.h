/* What the launch code that is compiled once per type shares. */
#pragma once

#include "core/backend.h"
#include "cuda/arguments.h"
#include "cuda/gpu.h"

#include <string.h>

#define cuda_matvec TYPED(cuda_matvec)
#define cuda_matmul TYPED(cuda_matmul)

tsr_status cuda_matvec(tsr_handle h, const matvec *p);
tsr_status cuda_matmul(tsr_handle h, const matmul *p);

enum { MODULE = 2 * IS_COMPLEX + (REAL_BYTES == 8) }; /* s, d, c, z */

INLINE multiplier multiplier_of(tsr_handle h, const scalar *given) {
    multiplier m = {.on_device = h->scalars_on_device ? (const number *)given : NULL};
    if (given && !h->scalars_on_device) memcpy(&m.value, given, sizeof m.value);
    return m;
}

/* A misaligned access would be a fault that ends the whole context. */
INLINE bool check_aligned(const char *routine, const char *name, const void *operand) {
    return (uintptr_t)operand % SCALAR_BYTES == 0 ||
           !tsri_fail(TSR_INVALID_ARGUMENT, routine,
                      "%s is misaligned, must be aligned to %d bytes on the GPU", name,
                      SCALAR_BYTES);
}

INLINE bool check_multipliers(const char *routine, multiplier alpha, multiplier beta) {
    return check_aligned(routine, "alpha", alpha.on_device) &&
           check_aligned(routine, "beta", beta.on_device);
}
