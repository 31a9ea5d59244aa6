/* Kernels come in families, one to a folder. A family's kernels.h is its contract, and ends with
 * the type of its table. Its files are compiled once for each type and instruction set, which makes
 * the family's variants, and cpu/variants.h chooses among their tables. Kernels start no thread and
 * allocate nothing. */
#pragma once

#include "core/bits.h"
#include "runtime/machine.h"

#include <assert.h>

/* The scalars in a line of the caches. This is for prefetching and alignment, where LINE is for the
 * order of a sum. */
enum { CACHE_LINE = CACHE_LINE_BYTES / SCALAR_BYTES };

#ifdef ISA /* The rest is for a kernel, and not for its caller. */
#include "kernel/arithmetic.h"

/* The link name of something that exists once per type and instruction set: tsri_NAME_d_avx2. */
#define PER_ISA(name) PASTE(TYPED(name), _, ISA, )

/* Defines this variant's table. Each member f that LIST names is the function PER_ISA(f), which is
 * declared here with the member's type. Initialisers for any other members follow:
 *
 *     #define KERNELS(_) _(pack) _(multiply)
 *     KERNEL_TABLE(my_kernels, KERNELS, .rows = ROWS); */
#define KERNEL_TABLE(family, LIST, ...)                                                            \
    typedef family this_family;                                                                    \
    LIST(KERNEL_PROTOTYPE)                                                                         \
    const this_family PER_ISA(family) = {LIST(KERNEL_ENTRY) __VA_ARGS__}
#define KERNEL_PROTOTYPE(f) __typeof__(*(this_family){0}.f) PER_ISA(f);
#define KERNEL_ENTRY(f) .f = PER_ISA(f),
#endif
