/* The kernels of level 3. */
#pragma once

#include "kernel/family.h"

enum {
    /* A register tile broadcasts six reals, whatever the instruction set. */
    TILE_COLUMNS = 6 / PARTS,
    /* And has at most this many rows. */
    TALLEST_TILE = 4 * LINE,
};

/* A block laid out in strips of rows: (i, j) is at
 * start + i / height * strip_step + i % height + j * step. */
typedef struct {
    scalar *start;
    int64_t height, strip_step, step;
} strips;

/* C = alpha sums + beta C. Without alpha, C = sums. */
typedef struct {
    scalar *c;
    int64_t ldc;
    const scalar *alpha, *beta;
} destination;

/* Memory that is wanted next, and that the block kernel prefetches as it works: one of `count` runs
 * of `length` scalars for each 1/RUNS of a tile. `index` starts below 0 to put that off. */
typedef struct {
    const scalar *first;
    int64_t step, length, count, index;
} forecast;
enum { RUNS = 8 };

/* A B for one block of terms. A is in strips of `tile_rows` rows, and B(t, j) is at
 * b + t*b_step + j*ldb. Conjugation is applied to the finished sums. */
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

/* C = A^T B, or A^H B, with A `depth` by `rows`. Each element is a dot product as in level 2. */
typedef struct {
    int64_t rows, columns, depth;
    const scalar *a, *b;
    scalar *c;
    int64_t lda, ldb, ldc;
    bool conjugated;
    bool far; /* A may be outside the caches, and goes on beyond these rows */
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
    void (*multiply_block)(const block_product *block);
    /* Its last step, for sums that were set aside. Only `held` is touched. */
    void (*deliver)(int64_t rows, int64_t columns, const scalar *sums, int64_t ld,
                    diagonal_range held, const destination *to);
    void (*multiply_dots)(const dot_product *block);
    void (*multiply_by_triangle)(const triangle_product *block);
    void (*solve_with_triangle)(const triangle_product *block);
    int vector_rows, tile_rows;
} matmul_kernels;
