#include "kernel/lu/kernels.h"

#define LEAVES(_) _(factor_leaf) _(sweep_leaf) _(take_pivot)
#define TINY(_) _(factor_tiny) _(solve_tiny) _(solve_scalars) _(invert_scalars)
#define KERNELS(_) TINY(_) LEAVES(_) _(eliminate) _(exchange)
KERNEL_TABLE(lu_kernels, KERNELS);
