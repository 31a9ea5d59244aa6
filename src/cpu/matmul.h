/* What the level-3 paths share.
 *
 * The packed core sums in one order: an element of C starts as beta C, each block of DEPTH terms is
 * a chain from +0, and the blocks enter in turn as C = fma(alpha, sum, C). So its cuts and block
 * sizes may follow the machine. The skinny path has another order, so the shape alone chooses it.
 */
#pragma once

#include "cpu/matvec.h"
#include "kernel/matmul/kernels.h"

KERNEL_FAMILY(matmul_kernels)

#define multiply_part TYPED(multiply_part)
#define matmul_skinny TYPED(matmul_skinny)
#define multiply_twice TYPED(multiply_twice)

/* One thread's share of a product: these rows and columns of C. They start at multiples of LINE. */
void multiply_part(const matmul *p, range rows, range columns);

/* For a symmetric factor that is far larger than the other. */
void matmul_skinny(tsr_handle h, const matmul *p);

/* The skinny path cuts the symmetric matrix into blocks of this side, and those into slabs. */
enum { SIDE = 256, SLAB = 64 };

/* A block of the stored half of p's A meets B twice: as itself, and as its mirror image. It starts
 * at (i, j), which for a lower half may be negative, and only its columns may be cut short.
 * Writes SIDE rows of each column of `straight`, which belong to the rows of C from i on, and of
 * `mirrored`, which belong to those from j on. */
void multiply_twice(const matmul *p, int64_t i, int64_t j, scalar *straight, scalar *mirrored);

/* The rows of A that are packed at once. They fill half of the L2 cache. */
INLINE int64_t packed_rows(void) {
    int64_t rows = process_settings()->l2_bytes / 2 / (DEPTH * SCALAR_BYTES);
    return clamp(rows / (4 * LINE), 1, 16) * 4 * LINE;
}

/* The columns of B from `first` on, `count` of them. */
INLINE matmul columns_of(const matmul *p, int64_t first, int64_t count) {
    matmul part = *p;
    part.n = count;
    part.b.base += p->b.transposed ? first : first * p->b.step;
    return part;
}
