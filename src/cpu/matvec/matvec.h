/* The kernels of the matrix-vector products, for the CPU back end. Level 3 uses some of them too.
 */
#pragma once

#include "cpu/cpu.h"
#include "kernel/matvec/kernels.h"

KERNEL_FAMILY(matvec_kernels)
