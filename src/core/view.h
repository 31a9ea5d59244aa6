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

typedef struct {
    int64_t begin, end;
} range;

/* A stored matrix, and how an operation is to read it: op(A) is A, transposed and conjugated as the
 * two flags say. A symmetric or Hermitian A is never `transposed`.
 *
 * Element (i, j) is at base + i + j*step + curve*j*(j-1)/2, or at base + (i-j)*step + j if it is
 * stored by diagonals. In level 2, column j holds rows j-above to j+below, and neither reaches past
 * the matrix's corner. A unit diagonal is not held, so one of the two is then -1. */
typedef struct {
    const scalar *base;
    int64_t step, below, above;
    structure structure;
    int curve;  /* packed storage has +1 if it is upper and -1 if it is lower; any other has 0 */
    bool lower; /* which half is stored, unless the matrix is general */
    bool unit;
    bool by_diagonals, transposed, conjugated;
} matrix;

/* z = alpha op(A) x + beta y; z may be y. A is stored m by n, and is square unless it is general.
 * A triangular A has no alpha, beta or y: z = op(A) x, and z may be x. */
typedef struct {
    int64_t m, n; /* above 0, as all sizes are unless they say otherwise */
    matrix a;
    in_vector x, y;
    out_vector z;
    const scalar *alpha, *beta;
    const char *routine; /* for messages */
} matvec;

/* x = inverse(op(A)) x, with A triangular and of order n. */
typedef struct {
    int64_t n;
    matrix a;
    out_vector x;
    const char *routine;
} vector_solve;

/* A = A + alpha x y^T, on the stored part of A, which is m by n and is written through its base.
 * x and y are first conjugated as their flags say. `adds_mirror` also adds the transpose of
 * alpha x y^T, conjugated if A is Hermitian. A Hermitian A gets a real diagonal, and without
 * `adds_mirror` its alpha points at a real. */
typedef struct {
    int64_t m, n;
    matrix a;
    in_vector x, y;
    bool x_conjugated, y_conjugated, adds_mirror;
    const scalar *alpha;
    const char *routine;
} rank_update;

/* C = alpha op(A) op(B) + beta C, with C m by n and k terms in each sum; k may be 0.
 * One of A and B may be symmetric or Hermitian if C is general.
 *
 * Any other C is square, and only one half of it is touched. `adds_mirror` also adds the transpose
 * of alpha op(A) op(B), conjugated if C is Hermitian. A Hermitian C gets a real diagonal; its beta
 * points at a real, and with `real_alpha` so does its alpha. */
typedef struct {
    int64_t m, n, k;
    matrix a, b;
    scalar *c;
    int64_t ldc;
    structure c_structure;
    bool c_lower, adds_mirror, real_alpha;
    const scalar *alpha, *beta;
    const char *routine;
} matmul;

/* C = alpha op(A) B, or alpha B op(A) from the right, with A triangular and B and C m by n.
 * C is either B itself or apart from it. In a solve, the inverse of op(A) takes its place. */
typedef struct {
    int64_t m, n;
    matrix a;
    bool from_right;
    const scalar *b;
    scalar *c;
    int64_t ldb, ldc;
    const scalar *alpha;
    const char *routine;
} triangular_matmul;

/* C = alpha op(A) + beta op(B), with C m by n. A factor of 0 leaves its matrix unread. C may be
 * either input if that is not transposed and has the same step; otherwise it is apart. */
typedef struct {
    int64_t m, n;
    matrix a, b;
    scalar *c;
    int64_t ldc;
    const scalar *alpha, *beta;
    const char *routine;
} matrix_sum;

/* C = diag(x) A, or A diag(x) from the right, with C m by n. C may be A, and x.inc may be 0. */
typedef struct {
    int64_t m, n;
    matrix a;
    in_vector x;
    bool from_right;
    scalar *c;
    int64_t ldc;
    const char *routine;
} diagonal_product;

/* Copies a triangle of order n between full and packed storage, writing through `to.base`. */
typedef struct {
    int64_t n;
    matrix from, to;
    const char *routine;
} triangle_copy;

INLINE int64_t length_of(range r) { return r.end - r.begin; }

INLINE int64_t diagonals_held(const matrix *a) { return a->below + a->above + 1; }

INLINE const scalar *element_at(const matrix *a, int64_t i, int64_t j) {
    if (a->by_diagonals) return a->base + (i - j) * a->step + j;
    return a->base + i + j * a->step + (a->curve ? a->curve * (j * (j - 1) / 2) : 0);
}

INLINE bool has_mirror(const matrix *a) {
    return a->structure == SYMMETRIC || a->structure == HERMITIAN;
}

/* A product adds up multiples of the stored columns, dots them with x, or does both. */
INLINE bool adds_columns(const matrix *a) { return !a->transposed; }
INLINE bool dots_columns(const matrix *a) { return a->transposed || has_mirror(a); }

/* Row i of op(A) holds the columns from i + begin up to i + end. */
INLINE range offsets_in_row(const matrix *a) {
    return a->transposed ? (range){-a->above, a->below + 1} : (range){-a->below, a->above + 1};
}
