#include "kernel/lu/kernels.h"

#define LEAVES(_) _(factor_leaf) _(sweep_leaf) _(take_pivot)
#define KERNELS(_) _(factor_tiny) _(solve_tiny) LEAVES(_) _(eliminate) _(exchange)
KERNEL_TABLE(lu_kernels, KERNELS);
