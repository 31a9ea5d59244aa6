#include "kernel/lanes/kernels.h"

#define KERNELS(_) _(factor_groups)
KERNEL_TABLE(lanes_kernels, KERNELS, .group_size = LANES);
