/* Large triangles, which are cut up and handed to level 3. */
#pragma once

#include "cpu/matmul/matmul.h"
#include "lapack/triangle/bits.h"
#include "lapack/triangle/triangle.h"

static const scalar minus_one = -1;

/* A triangle that is cut in two has two smaller ones, and a rectangle between them. */
typedef struct {
    dense first, between, last;
} halves;

INLINE halves halves_of(dense a, bool lower) {
    int64_t first = round_up(a.rows / 2, HALVING_GRAIN);
    int64_t last = a.rows - first;
    return (halves){.first = block(a, 0, 0, first, first),
                    .between =
                        lower ? block(a, first, 0, last, first) : block(a, 0, first, first, last),
                    .last = block(a, first, first, last, last)};
}

INLINE matrix adjoint_input(dense a) {
    return (matrix){.base = a.base, .step = a.ld, .transposed = true, .conjugated = IS_COMPLEX};
}

/* Level 3's view of B = alpha op(T) B, or alpha B op(T), and of the solves. Their bits follow the
 * batch-invariant setting unless there are more than FEW_COLUMNS sides. */
INLINE triangular_matmul applied_in_place(triangle t, bool from_right, const scalar *alpha,
                                          dense b) {
    assert((from_right ? b.rows : b.columns) > FEW_COLUMNS);
    return (triangular_matmul){.m = b.rows,
                               .n = b.columns,
                               .a = {.base = t.base,
                                     .step = t.ld,
                                     .structure = TRIANGULAR,
                                     .lower = t.lower,
                                     .unit = t.unit,
                                     .transposed = t.transposed,
                                     .conjugated = t.conjugated},
                               .from_right = from_right,
                               .b = b.base,
                               .c = b.base,
                               .ldb = b.ld,
                               .ldc = b.ld,
                               .alpha = alpha};
}

INLINE void clear_imaginary_diagonal(dense a) {
    for (int64_t j = 0; IS_COMPLEX && j < a.columns; j++)
        ((real *)(a.base + j + j * a.ld))[PARTS - 1] = 0;
}
