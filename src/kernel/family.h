/* Kernels come in families, one to a folder. A family's kernels.h is its contract, and ends with
 * the table that its table.c fills for each type and instruction set. Kernels start no thread and
 * allocate nothing. */
#pragma once

#include "core/view.h"
#include "simd/processor.h"

/* Level 2 works on 64-byte lines of rows whatever the register width, and a dot product keeps one
 * running sum for each row of a line. This fixes the order of the sums. */
enum { LINE = 64 / SCALAR_BYTES };

#ifdef ISA /* in a kernel, and not in its caller */
#include "kernel/arithmetic.h"
#endif
