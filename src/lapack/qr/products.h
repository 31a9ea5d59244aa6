/* Level 3 on oriented matrices, always in an order that does not depend on how they are cut. */
#pragma once

#include "cpu/matmul/matmul.h"
#include "lapack/qr/reflectors.h"

static const scalar minus_one = -1;

INLINE matrix as_adjoint(matrix a) {
    a.conjugated = IS_COMPLEX && !a.conjugated;
    return transpose_of(a);
}

/* The lower or upper triangle of op(A). */
INLINE matrix as_triangle(matrix a, bool lower, bool unit) {
    a.structure = TRIANGULAR;
    a.lower = lower != a.transposed;
    a.unit = unit;
    return a;
}

INLINE matrix head_of(const reflectors *r) {
    return as_triangle(corner_of(r->v, head_rows(r).begin, 0), !r->backward, true);
}

INLINE matrix tail_of(const reflectors *r) { return corner_of(r->v, tail_rows(r).begin, 0); }

/* C = alpha A B + beta C, with k terms in each sum. */
void multiply_matrices(execution *e, const scalar *alpha, matrix a, matrix b, int64_t k,
                       const scalar *beta, oriented c) PER_TYPE(multiply_oriented_matrices);

/* The same with a beta of 1. k may be 0. */
INLINE void add_product(execution *e, const scalar *alpha, matrix a, matrix b, int64_t k,
                        oriented c) {
    if (k > 0) multiply_matrices(e, alpha, a, b, k, &one, c);
}

/* C = alpha T B. C is B itself, or lies apart from it in the same orientation. */
void multiply_by_triangle(execution *e, const scalar *alpha, matrix t, oriented b, oriented c)
    PER_TYPE(multiply_oriented_by_triangle);

/* C = alpha C T */
INLINE void multiply_from_right(execution *e, const scalar *alpha, oriented c, matrix t) {
    multiply_by_triangle(e, alpha, transpose_of(t), turned(c), turned(c));
}

/* C = A + beta C */
void add_matrix(execution *e, matrix a, const scalar *beta, oriented c)
    PER_TYPE(add_oriented_matrix);

/* Fills C with +0. */
INLINE void clear(oriented c) {
    dense stored = storage_of(c);
    for (int64_t j = 0; j < stored.columns && stored.rows > 0; j++)
        memset(stored.base + j * stored.ld, 0, stored.rows * sizeof(scalar));
}

/* Copies the diagonal of a square matrix, and what is above it. */
INLINE void copy_upper(oriented from, oriented to) {
    for (int64_t j = 0; j < to.columns; j++)
        for (int64_t i = 0; i <= j; i++) *entry_of(to, i, j) = *entry_of(from, i, j);
}

/* A square matrix in scratch memory, whose columns start on lines. */
INLINE int64_t scalars_of_square(int64_t order) { return round_up(order, LINE) * order; }

INLINE dense square_at(scalar *room, int64_t order) {
    return (dense){room, order, order, round_up(order, LINE)};
}
