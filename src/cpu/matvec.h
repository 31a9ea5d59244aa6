/* The two level-2 algorithms. Each returns false, having written nothing, if it lacks memory. */
#pragma once

#include "cpu/cpu.h"
#include "kernel/matvec/kernels.h"

KERNEL_FAMILY(matvec_kernels)

#define matvec_by_columns TYPED(matvec_by_columns)
#define matvec_by_rows TYPED(matvec_by_rows)

bool matvec_by_columns(tsr_handle h, const matvec *p);
bool matvec_by_rows(tsr_handle h, const matvec *p);

INLINE bool is_contiguous(const matvec *p) {
    return p->x.inc == 1 && p->z.inc == 1 && (!p->beta || p->y.inc == 1);
}
