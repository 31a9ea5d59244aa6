/* The kernels of level 3.
 *
 * Nearly all of level 3's time goes into one register block, BLIS's micro-kernel. For each term it
 * loads a few vectors of a strip of A, and multiplies them by each element of a row of a panel of
 * B:
 *
 *                              panel of B: PANEL_COLUMNS wide, wherever it lies
 *                              +-------------+
 *                       term t | b b b b b b |  each is broadcast
 *                              +-------------+
 *       strip of A    t
 *     +-------------+-+-+      +-------------+
 *     |             |v| |      | s s s s s s |  Each s is a register of sums, and each sum is one
 *     | strip_rows  |v| |      | s s s s s s |  chain over the terms. So the size of the block
 *     |             |v| |      | s s s s s s |  changes no bit, and follows the instruction set.
 *     +-------------+-+-+      +-------------+
 *
 * block.c goes over a block of C in that way, and triangle.c does the same against a small
 * triangle. dots.c has the other order of summation. pack.c and deliver.c move operands in and sums
 * out. */
#pragma once

#include "kernel/family.h"

enum {
    /* BLIS's NR. A register block broadcasts six reals, whatever the instruction set. */
    PANEL_COLUMNS = 6 / PARTS,
    /* No instruction set has a larger MR, and every one's divides this. */
    TALLEST_STRIP = 4 * LINE,
};

/* A block laid out in strips of rows: (i, j) is at
 * start + i / height * strip_step + i % height + j * step. The height is a multiple of a vector. */
typedef struct {
    scalar *start;
    int64_t height, strip_step, step;
} strips;

/* Plain columns that are `ld` apart. */
#define ONE_STRIP(first, ld) ((strips){.start = (first), .height = (ld), .step = (ld)})

/* C = alpha sums + beta C. Without alpha, C = sums. */
typedef struct {
    scalar *c;
    int64_t ldc;
    const scalar *alpha, *beta;
} destination;

/* A register block that prefetches does its terms in this many runs, and a little before each. */
enum { RUNS = 8 };

/* Memory that is wanted next, which the block kernel prefetches as it works: `count` columns of
 * `length` scalars, one in each run. `index` is the next, and starts below 0 to put the first off.
 */
typedef struct {
    const scalar *first;
    int64_t step, length, count, index;
} forecast;

/* A B for one block of terms, with no size 0. A is in strips of `strip_rows` rows, and B(t, j) is
 * at b + t*b_step + j*ldb. Conjugation is applied to the finished sums. */
typedef struct {
    int64_t rows, columns, depth;
    const scalar *a;
    int64_t a_strip_step, a_step;
    const scalar *b;
    int64_t b_step, ldb;
    destination to;
    bool a_conjugated, b_conjugated;
    forecast *far; /* null if the operands are in the caches */
    /* The chains may pause, leaving C alone, and resume in the next call. Meanwhile they take
     * PARTS scalars for each element, with the rows rounded up to whole strips. */
    bool pauses, resumes;
    scalar *paused;
} block_product;

/* The elements (i, j) with i - j from `begin` up to `end`. */
typedef range diagonal_range;
#define EVERY_DIAGONAL ((diagonal_range){INT64_MIN / 2, INT64_MAX / 2})

/* Those of column j, in a matrix of so many rows. The range may have a negative length. */
INLINE range rows_held(diagonal_range held, int64_t j, int64_t rows) {
    return (range){max(j + held.begin, 0), min(j + held.end, rows)};
}

/* C = A^T B, or A^H B, with A `depth` by `rows`. Each element is a dot product as in level 2. */
typedef struct {
    int64_t rows, columns, depth;
    const scalar *a, *b;
    scalar *c;
    int64_t lda, ldb, ldc;
    bool conjugated;
    bool far; /* A may be outside the caches, and goes on beyond these rows. */
} dot_product;

/* C = alpha B T, or the C for which C T = alpha B. T is upper triangular, and T(i, j) is at
 * t + i*row_step + j*column_step. Steps and leading dimensions may be negative, and C may be B.
 * Each sum is one chain over ascending i. */
typedef struct {
    int64_t rows, order;
    const scalar *t;
    int64_t row_step, column_step;
    bool unit, conjugated;
    const scalar *reciprocals; /* of the stored diagonal. Without them a solve divides. */
    const scalar *b;
    scalar *c;
    int64_t ldb, ldc;
    const scalar *alpha;
} triangle_product;

typedef struct {
    /* Copies a block of op(A), completed if it is symmetric, and pads its rows with zeros to whole
     * vectors. A block of a symmetric matrix starts at multiples of the vector length. */
    void (*pack)(const matrix *a, range rows, range columns, const strips *packed);
    /* Writes the transpose of a `rows` by `columns` matrix, and nothing beside it. */
    void (*transpose)(int64_t rows, int64_t columns, const scalar *from, int64_t from_ld,
                      scalar *to, int64_t to_ld);
    void (*multiply_block)(const block_product *product);
    /* Its last step, for sums that were set aside. Only `held` is touched. */
    void (*deliver)(int64_t rows, int64_t columns, const scalar *sums, int64_t ld,
                    diagonal_range held, const destination *to);
    void (*multiply_dots)(const dot_product *product);
    void (*multiply_by_triangle)(const triangle_product *product);
    void (*solve_with_triangle)(const triangle_product *product);
    int vector_rows, strip_rows; /* Both are powers of two. */
} matmul_kernels;
