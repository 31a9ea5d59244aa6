#include "kernel/qr/kernels.h"

// clang-format off
#define KERNELS(_) _(factor_small) _(reflect_small) \
                   _(pack_narrow) _(unpack_narrow) _(factor_narrow) _(complete_narrow) \
                   _(complete_head) _(reflect_narrow) _(project_narrow) \
                   _(find_factor) _(largest_part)
// clang-format on
KERNEL_TABLE(qr_kernels, KERNELS, );
