/* Kernels come in families, one to a folder. A family's kernels.h is its contract, and ends with
 * the table that its table.c fills for each type and instruction set. Kernels start no thread and
 * allocate nothing. */
#pragma once

#include "core/bits.h"
#include "runtime/machine.h"

#include <assert.h>

/* The scalars in a line of the caches. This is for prefetching and alignment, where LINE is for the
 * order of a sum. */
enum { CACHE_LINE = CACHE_LINE_BYTES / SCALAR_BYTES };

#ifdef ISA /* in a kernel, and not in its caller */
#include "kernel/arithmetic.h"
#endif
