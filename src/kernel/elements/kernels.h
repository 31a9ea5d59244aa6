/* The kernels of geam and dgmm, which work out a block of C element by element. Each element has
 * one formula, so no cut or order changes a bit, and the only question is how to move the data.
 *
 * If every operand runs down the columns as C does, `combine` takes a column at a time, in whole
 * cache lines of C. A transposed operand runs along the rows. It is turned in registers, a patch at
 * a time. A patch is a cache line of rows by four columns:
 *
 *     op(A), in memory        registers          C, in memory
 *     0  1  2  3 ->           0  1  2  3         0  1  2  3
 *     4  5  6  7 ->    =>     4  5  6  7    =>   4  5  6  7
 *     .  .  .  .              |  |  |  |         |  |  |  |
 *                             v  v  v  v         v  v  v  v
 *
 * `combine_transposed` stores each patch straight into C. Where that would not do, `stage` first
 * turns the operand into a small buffer, from which `combine` then reads it. */
#pragma once

#include "kernel/family.h"

typedef enum {
    ZEROS,     /* C = 0 */
    COPIED,    /* C = op(A) */
    SCALED,    /* C = alpha op(A) */
    SUMMED,    /* C = alpha op(A) + beta op(B) */
    BY_ROWS,   /* C = diag(x) A, where x is B's one column and B's step is 0 */
    BY_COLUMNS /* C = A diag(x), where x is B's one row */
} element_formula;

/* A or B. Element (i, j) is at start + i + j*step, or at start + j + i*step if it is transposed.
 * An operand that the formula lacks has a null start. */
typedef struct {
    const scalar *start;
    int64_t step;
    const scalar *factor; /* alpha or beta */
    bool transposed, conjugated;
} element_operand;

typedef struct {
    element_formula formula;
    int64_t rows, columns;
    element_operand a, b;
    scalar *c;
    int64_t ldc;
    bool far;     /* The operands lie beyond the L2 cache, so a transposed one is prefetched. */
    bool streams; /* Whole cache lines of C pass the caches by. The caller ends with the fence. */
    /* Whether the first or the last CACHE_LINE rows are also another block's. In each column, the
     * two blocks then meet where a cache line of C starts, so that neither stores a part of one. */
    bool shares_top, shares_bottom;
} element_block;

enum { PATCH_ROWS = CACHE_LINE, PATCH_COLUMNS = 4 };

typedef void element_kernel(const element_block *block);

typedef struct {
    /* Neither operand is transposed, and either may be C. Only this kernel streams and shares. */
    element_kernel *combine;
    /* A is transposed, B is apart from C, and the block holds at least a patch. */
    element_kernel *combine_transposed;
    /* C = op(A), for a transposed A and a C in the L1 cache. It neither scales nor conjugates. */
    element_kernel *stage;
    /* Makes the stores that passed the caches by visible to other threads. */
    void (*fence)(void);
} element_kernels;

/* How many scalars lie between p and the start of a cache line. */
INLINE int64_t scalars_to_cache_line(const scalar *p) {
    return (int64_t)(-(uintptr_t)p % CACHE_LINE_BYTES / SCALAR_BYTES);
}
