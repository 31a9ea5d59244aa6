#include "kernel/indefinite/kernels.h"

#define KERNELS(_)                                                                                 \
    _(update_column)                                                                               \
    _(row_of_size) _(divide_by_pivot) _(update_half) _(eliminate_in_sides) _(substitute_in_sides)
KERNEL_TABLE(indefinite_kernels, KERNELS);
