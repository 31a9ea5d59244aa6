/* A narrow block meets C in one of two ways, as C lies in memory. */
#pragma once

#include "kernel/qr/sums.h"

/* For a transposed C: the kernels reflect_narrow and project_narrow. */
void PER_ISA(reflect_across)(const narrow_block *b, const oriented *c);
void PER_ISA(project_across)(const narrow_block *b, const oriented *c, scalar *to, int64_t ld);

void PER_ISA(find_factor)(const factor_recurrence *p);
