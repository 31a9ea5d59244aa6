/* The three algorithms of the matrix-vector products. Each returns false, having written nothing,
 * if it lacks memory. */
#pragma once

#include "cpu/cpu.h"
#include "kernel/matvec/kernels.h"

KERNEL_FAMILY(matvec_kernels)

#define matvec_by_columns TYPED(matvec_by_columns)
#define matvec_by_rows TYPED(matvec_by_rows)
#define matvec_by_blocks TYPED(matvec_by_blocks)

bool matvec_by_columns(tsr_handle h, const matvec *p);
bool matvec_by_rows(tsr_handle h, const matvec *p);
bool matvec_by_blocks(tsr_handle h, const matvec *p);
