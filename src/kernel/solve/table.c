#include "kernel/solve/kernels.h"

#define KERNELS(_) _(solve_narrow) _(solve_squares)
KERNEL_TABLE(solve_kernels, KERNELS, );
