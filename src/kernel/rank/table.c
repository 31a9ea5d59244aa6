#include "kernel/rank/kernels.h"

#define KERNELS(_) _(update_rank) _(update_singly)
KERNEL_TABLE(rank_kernels, KERNELS, );
