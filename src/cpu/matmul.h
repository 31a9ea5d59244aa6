/* What the level-3 paths share. They all sum in one order: an element of C starts as beta C, each
 * block of DEPTH terms is a chain from +0, and the blocks enter in turn as C = fma(alpha, sum, C).
 * So paths, cuts and block sizes may follow the machine without changing a bit. */
#pragma once

#include "cpu/cpu.h"

#define multiply_part TYPED(multiply_part)
#define matmul_skinny TYPED(matmul_skinny)

/* One thread's share of a product: these rows and columns of C, over these terms. The ranges start
 * at multiples of LINE, the terms at one of DEPTH. Element (i, j) goes to c[i + j*ldc]. */
typedef struct {
    range rows, columns, terms;
    scalar *c;
    int64_t ldc;
    const scalar *alpha, *beta; /* without alpha, one block of terms is stored as it is summed */
} part;

void multiply_part(const matmul *p, const part *share);

/* For a symmetric factor that is far larger than the other. Returns false, having written nothing,
 * if the shape does not suit or it lacks memory. */
bool matmul_skinny(tsr_handle h, const matmul *p);

/* The rows of A that are packed at once. They fill half of the L2 cache. */
INLINE int64_t packed_rows(void) {
    int64_t rows = process_settings()->l2_bytes / 2 / (DEPTH * SCALAR_BYTES);
    return clamp(rows / (4 * LINE), 1, 16) * 4 * LINE;
}
