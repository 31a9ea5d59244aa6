/* Operands as the back ends see them, with storage order, side and direction already resolved. */
#pragma once

#include "core/scalar.h"

/* Element i is first[i * inc], whatever the sign of inc. */
typedef struct {
    const scalar *first;
    int64_t inc;
} in_vector;

typedef struct {
    scalar *first;
    int64_t inc;
} out_vector;

/* A stored matrix, and how a product is to read it.
 *
 * Element (i, j) is at base + i + j*step, or at base + (i-j)*step + j if it is stored by
 * diagonals. In level 2, column j holds rows j-above to j+below. A unit diagonal is not held, so
 * one of the two is then -1. */
typedef struct {
    const scalar *base;
    int64_t step;
    int64_t below, above;
    structure structure;
    bool lower; /* which half is stored, unless the matrix is general */
    bool unit;
    bool by_diagonals;
    bool transposed, conjugated;
} matrix;

/* z = alpha op(A) x + beta y, with A of order n > 0; z may be y.
 * A triangular A has no alpha, beta or y: z = op(A) x, and z may be x. */
typedef struct {
    int64_t n;
    matrix a;
    in_vector x, y;
    out_vector z;
    const scalar *alpha, *beta;
    const char *routine; /* for messages */
} matvec;

/* C = alpha op(A) op(B) + beta C, with C m by n, k terms in each sum, and all three above 0. */
typedef struct {
    int64_t m, n, k;
    matrix a, b;
    scalar *c;
    int64_t ldc;
    const scalar *alpha, *beta;
    const char *routine; /* for messages */
} matmul;

INLINE int64_t diagonals_held(const matrix *a) { return a->below + a->above + 1; }

INLINE const scalar *element_at(const matrix *a, int64_t i, int64_t j) {
    return a->base + (a->by_diagonals ? (i - j) * a->step + j : i + j * a->step);
}
