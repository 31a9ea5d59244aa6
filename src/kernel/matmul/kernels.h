/* The kernels of level 3. */
#pragma once

#include "kernel/family.h"

/* Level 3 sums this many terms in one chain before it adds them to C. It fixes the bits. */
enum { DEPTH = 256 };

/* A block laid out in strips of rows: (i, j) is at
 * start + i / height * strip_step + i % height + j * step. */
typedef struct {
    scalar *start;
    int64_t height, strip_step, step;
} strips;

/* Copies a block of op(A), completed if it is symmetric, and pads its rows with zeros to whole
 * vectors. The block starts at multiples of the vector length. */
typedef void pack_kernel(const matrix *a, range rows, range columns, const strips *packed);

/* C = alpha A B + beta C for one block of terms.
 * A's strips are `tile_rows` high and hold whole vectors. B and C are column-major. */
typedef struct {
    int64_t rows, columns, depth;
    const scalar *a;
    int64_t a_strip_step, a_step;
    const scalar *b;
    int64_t ldb;
    scalar *c;
    int64_t ldc;
    const scalar *alpha, *beta;
} block_product;

typedef void block_kernel(const block_product *block);

/* C = A^T B, or A^H B, with A `depth` by `rows` and depth a multiple of LINE. Each element is a dot
 * product as in level 2. */
typedef struct {
    int64_t rows, columns, depth;
    const scalar *a, *b;
    scalar *c;
    int64_t lda, ldb, ldc;
    bool conjugated;
} dot_product;

typedef void dots_kernel(const dot_product *block);

typedef struct {
    pack_kernel *pack;
    block_kernel *multiply_block;
    dots_kernel *multiply_dots;
    int vector_rows, tile_rows;
} matmul_kernels;
