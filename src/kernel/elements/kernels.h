/* The kernels of geam and dgmm. Each element has one formula, so no cut or order changes a bit. */
#pragma once

#include "kernel/family.h"

typedef enum {
    ZEROS,
    COPIED,    /* C = A */
    SCALED,    /* C = alpha A */
    SUMMED,    /* C = alpha A + beta B */
    BY_ROWS,   /* C = diag(x) A, where x is B's one column and B's step is 0 */
    BY_COLUMNS /* C = A diag(x), where x is B's one row */
} formula;

/* One that the formula lacks has no start. */
typedef struct {
    const scalar *start;
    int64_t step;
    const scalar *factor;
    bool transposed, conjugated;
} term;

typedef struct {
    formula formula;
    int64_t rows, columns;
    term a, b;
    scalar *c;
    int64_t ldc;
    bool far;     /* beyond the L2 cache, so a transposed term is prefetched */
    bool streams; /* whole lines of C pass the caches by; the caller ends with the fence */
    /* Whether the first or the last LINE rows are also another block's. In each column, the two
     * blocks then meet where a cache line of C starts. */
    bool shares_top, shares_bottom;
} block;

enum { PATCH_COLUMNS = 4 }; /* by LINE rows */

typedef void block_kernel(const block *b);

typedef struct {
    /* Neither term is transposed, and either may be C. Only this one streams and shares. */
    block_kernel *combine;
    /* A is transposed, B is apart from C, and the block holds at least a patch. */
    block_kernel *combine_transposed;
    /* A plain copy of a transposed A that reads its columns in order, for a C in the L1 cache. */
    block_kernel *stage;
    void (*fence)(void);
} element_kernels;
