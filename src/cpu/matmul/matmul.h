/* Level 3 on the CPU. matmul.c chooses the order of the sums, from the shape alone:
 *
 *     chains.c    Nearly every product. It chooses how threads share the work, which changes no
 * bit: part.c      one thread, with BLIS's loops round the kernel (and stream.c, for a few columns)
 *         grid.c      a part of C for each task, for calls too short to repay barriers
 *         stages.c    a team that packs each block once, for large calls
 *         deep.c      a block of terms for each task, for a small C
 *     dots.c      A few columns against an operand that is contiguous along the terms
 *     skinny.c    A few columns against a large symmetric matrix
 *     mirror.c    syr2k and her2k with a small C
 *
 * triangular.c builds trmm and trsm from those. In every function here, alpha and beta point at
 * scalars, and a product has `adds_mirror` only if it is real and its terms fill half a chain or
 * less. matmul.c reduces the other calls to that. */
#pragma once

#include "core/dense.h"
#include "cpu/matvec/matvec.h"
#include "kernel/matmul/kernels.h"

KERNEL_FAMILY(matmul_kernels)

/* A product that takes less time than this gains nothing from threads, or from packing. */
enum { BRIEF_NS = 5000 };

static const scalar zero = 0, one = 1;

/* C = beta C, on the part of C that is held. */
void scale_matrix(const matmul *p) PER_TYPE(scale_matrix);

void matmul_by_chains(execution *e, const matmul *p) PER_TYPE(matmul_by_chains);

/* Some of those sums, on this thread. The rows and columns start at multiples of LINE, and the
 * terms at one of DEPTH. Without alpha, there is one block of terms, and C becomes its sums. */
void multiply_part(execution *e, const matmul *p, range rows, range columns, range terms)
    PER_TYPE(multiply_part);

/* The same with all the terms, where that suits a large general operand and a few columns or rows.
 * Returns false, having written nothing, where it does not, or without memory. */
bool multiply_streaming(execution *e, const matmul *p, range rows, range columns)
    PER_TYPE(multiply_streaming);

/* The three ways to share a product that takes `nanoseconds` among `threads`. Two of them return
 * false, having written nothing, if the shape does not suit them or there is no memory. */
void multiply_on_grid(execution *e, const matmul *p, int threads, int64_t nanoseconds)
    PER_TYPE(multiply_on_grid);
bool multiply_in_stages(execution *e, const matmul *p, int threads) PER_TYPE(multiply_in_stages);

typedef enum { BY_CHAINS, BY_DOTS } summation;
bool multiply_deep(execution *e, const matmul *p, summation how, int threads)
    PER_TYPE(multiply_deep);

/* The block kernel, for a block of C that holds only some diagonals. */
void multiply_half_block(const block_product *product, diagonal_range held, structure of_c)
    PER_TYPE(multiply_half_block);

/* Whether op(A) has contiguous rows, and B has few enough columns for dot products. */
INLINE bool dots_rows_of_a(const matmul *p) {
    bool allows_most = !p->b.transposed && p->m >= FEWEST_ROWS_FOR_MOST_DOTTED;
    return p->a.transposed && p->n <= (allows_most ? MOST_DOTTED_COLUMNS : FEW_COLUMNS);
}

/* For that, or for a general op(B) with contiguous columns and at most MOST_DOTTED_ROWS rows of A.
 * Without alpha, there is one block of terms, and C becomes its sums. */
void matmul_by_dots(execution *e, const matmul *p) PER_TYPE(matmul_by_dots);

/* With S = alpha op(A) op(B): C = S + the mirror image of S + beta C, on the half that is held. */
void matmul_with_mirror(execution *e, const matmul *p) PER_TYPE(matmul_with_mirror);

void matmul_skinny(execution *e, const matmul *p) PER_TYPE(matmul_skinny);

/* A block of the stored half of p's A meets B twice: as itself, and as its mirror image. It starts
 * at (i, j), which for a lower half may be negative, and only its columns may be cut short.
 * Writes SKINNY_BLOCK rows of each column of `straight`, which belong to the rows of C from i on,
 * and of `mirrored`, which belong to those from j on. */
void multiply_twice(execution *e, const matmul *p, int64_t i, int64_t j, scalar *straight,
                    scalar *mirrored) PER_TYPE(multiply_twice);

/* The time of a product like p with these sizes. Fewer rows than a line take as long as a line, and
 * one column as long as two, since A must be loaded all the same. */
INLINE int64_t time_of_chains(const matmul *p, int64_t m, int64_t n, int64_t k) {
    enum { TERMS_TO_STORE = 6 }; /* An element of C takes as long as this many of its terms. */
    int64_t nanoseconds = time_to_multiply(max(m, LINE), max(n, 2), k + TERMS_TO_STORE);
    return p->c_structure == GENERAL || p->adds_mirror ? nanoseconds : nanoseconds / 2;
}

/* An operand of no more scalars than this is taken to be in the L2 cache. */
INLINE int64_t scalars_within_l2(void) { return machine()->operands.within_l2 / SCALAR_BYTES; }

/* The rows of A that are packed at once, which BLIS calls MC. They fill half of the cache, and the
 * other half is for B and C to pass through. Shallow blocks are taller, to fill it as well. */
INLINE int64_t rows_for_cache(int64_t l2_bytes, int64_t terms) {
    enum { MOST_STRIPS = 16 }; /* This bounds the scratch memory, whatever the cache claims. */
    int64_t fitting = l2_bytes / 2 / (DEPTH * TALLEST_STRIP * SCALAR_BYTES);
    int64_t rows = clamp(fitting, 1, MOST_STRIPS) * TALLEST_STRIP;
    if (terms <= DEPTH / 4) return 4 * rows;
    return terms <= DEPTH / 2 ? 2 * rows : rows;
}

INLINE int64_t packed_rows(int64_t terms) { return rows_for_cache(machine()->l2_bytes, terms); }

INLINE range whole(int64_t length) { return (range){0, length}; }

INLINE diagonal_range diagonals_of_c(const matmul *p) {
    diagonal_range held = EVERY_DIAGONAL;
    if (p->c_structure == GENERAL) return held;
    return p->c_lower ? (diagonal_range){0, held.end} : (diagonal_range){held.begin, 1};
}

/* The same diagonals, counted from element (i, j). */
INLINE diagonal_range seen_from(diagonal_range held, int64_t i, int64_t j) {
    return (diagonal_range){held.begin + j - i, held.end + j - i};
}

/* The functions below take a general matrix. */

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

/* The product with column j of B alone. C is left as it is, for the caller to place. */
INLINE matmul with_one_column(const matmul *p, int64_t j) {
    matmul part = *p;
    part.n = 1;
    part.b = corner_of(p->b, 0, j);
    return part;
}
