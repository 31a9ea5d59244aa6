/* What the level-3 paths share.
 *
 * Most sum by chains: an element of C starts as beta C, each block of DEPTH terms is a chain from
 * +0, and the blocks enter in turn as C = fma(alpha, sum, C). So their cuts and block sizes may
 * follow the machine. The shape alone chooses the paths that have other orders. */
#pragma once

#include "cpu/matvec/matvec.h"
#include "kernel/matmul/kernels.h"

KERNEL_FAMILY(matmul_kernels)

/* An operand of this size is taken to be in the L2 cache. */
enum { NEAR_SCALARS = (512 << 10) / SCALAR_BYTES };

enum { BRIEF_NS = 5000 }; /* too short a time to share, or to gain from packing */

static const scalar zero = 0, one = 1;

/* C = beta C, on the part of C that is held. */
void scale_matrix(const matmul *p) PER_TYPE(scale_matrix);

/* Any product. alpha and beta are scalars here and below, and `adds_mirror` needs a real type and
 * at most half of DEPTH terms. */
void matmul_by_chains(execution *e, const matmul *p) PER_TYPE(matmul_by_chains);

/* One thread's share of that: these rows and columns of C, which start at multiples of LINE.
 * Without alpha, C becomes the sums of the one block of terms. */
void multiply_part(execution *e, const matmul *p, range rows, range columns)
    PER_TYPE(multiply_part);

/* The same for general matrices, where these are a few columns and A is not transposed; or, if
 * `transposed`, a few rows and B is. Returns false, having written nothing, if it lacks memory. */
bool multiply_streaming(execution *e, const matmul *p, range rows, range columns, bool transposed)
    PER_TYPE(multiply_streaming);

/* The block kernel, for a block that only touches the diagonals that are `held`. */
void multiply_half_block(const block_product *block, diagonal_range held, structure of_c)
    PER_TYPE(multiply_half_block);

/* The sums of chains or of dot products, with threads on different blocks of terms. Returns false,
 * having written nothing, unless C is small, the terms are many and there is memory. */
bool matmul_deep(execution *e, const matmul *p, bool dots, int threads) PER_TYPE(matmul_deep);

/* A dot product has up to TERMS terms, so that the few columns fit in the L1 cache. */
enum { FEW = 8, MOST_DOTTED = 2 * FEW / PARTS, TERMS = 4096 / SCALAR_BYTES };

/* Whether op(A) has contiguous rows, and B few columns. There may be more if they need no packing,
 * and if A has rows enough to share among threads. */
INLINE bool dots_rows_of_a(const matmul *p) {
    return p->a.transposed && p->n <= (!p->b.transposed && p->m >= 16 * LINE ? MOST_DOTTED : FEW);
}

/* For that, or for a general op(B) with contiguous columns and at most FEW rows of A. */
void matmul_by_dots(execution *e, const matmul *p) PER_TYPE(matmul_by_dots);

/* C = S + the mirror image of S + beta C, on the half that is held. It repays its pass over S if
 * there are as many terms as rows. S fills at most 128 KiB. */
enum { MOST_MIRRORED = SCALAR_BYTES > 8 ? 88 : 128 };
void matmul_with_mirror(execution *e, const matmul *p) PER_TYPE(matmul_with_mirror);

/* For a symmetric factor that is far larger than the other. */
void matmul_skinny(execution *e, const matmul *p) PER_TYPE(matmul_skinny);

/* The skinny path cuts the symmetric matrix into blocks of this side, and those into slabs. */
enum { SIDE = 256, SLAB = 64 };

/* A block of the stored half of p's A meets B twice: as itself, and as its mirror image. It starts
 * at (i, j), which for a lower half may be negative, and only its columns may be cut short.
 * Writes SIDE rows of each column of `straight`, which belong to the rows of C from i on, and of
 * `mirrored`, which belong to those from j on. */
void multiply_twice(execution *e, const matmul *p, int64_t i, int64_t j, scalar *straight,
                    scalar *mirrored) PER_TYPE(multiply_twice);

/* The rows of A that are packed at once. They fill half of the L2 cache. */
INLINE int64_t packed_rows(int64_t terms) {
    int64_t rows = machine()->l2_bytes / 2 / (DEPTH * SCALAR_BYTES);
    int64_t shallowness = terms > DEPTH / 2 ? 1 : terms > DEPTH / 4 ? 2 : 4;
    return clamp(rows / TALLEST_TILE, 1, 16) * TALLEST_TILE * shallowness;
}

INLINE diagonal_range diagonals_of_c(const matmul *p) {
    diagonal_range held = EVERY_DIAGONAL;
    if (p->c_structure == GENERAL) return held;
    return p->c_lower ? (diagonal_range){0, held.end} : (diagonal_range){held.begin, 1};
}

/* The same diagonals, counted from element (i, j). */
INLINE diagonal_range seen_from(diagonal_range held, int64_t i, int64_t j) {
    return (diagonal_range){held.begin + j - i, held.end + j - i};
}

/* These take a general matrix. */

INLINE int64_t row_step_of(const matrix *a) { return a->transposed ? a->step : 1; }
INLINE int64_t column_step_of(const matrix *a) { return a->transposed ? 1 : a->step; }

/* op(A) from element (i, j) on. */
INLINE matrix corner_of(matrix a, int64_t i, int64_t j) {
    a.base += i * row_step_of(&a) + j * column_step_of(&a);
    return a;
}

INLINE matrix transpose_of(matrix a) {
    a.transposed = !a.transposed;
    return a;
}

/* The columns of B from `first` on, `count` of them. */
INLINE matmul columns_of(const matmul *p, int64_t first, int64_t count) {
    matmul part = *p;
    part.n = count;
    part.b = corner_of(p->b, 0, first);
    return part;
}
