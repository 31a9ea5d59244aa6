/* What LAPACK does with a triangular matrix: solves, the inverse, and the product with its own
 * adjoint. bits.h has the order of the sums. */
#pragma once

#include "lapack/lapack.h"

/* One half of a square matrix, and how an operation is to read it. */
typedef struct {
    const scalar *base;
    int64_t order, ld;
    bool lower;
    bool unit; /* The diagonal is all ones, and is not read. */
    bool transposed, conjugated;
} triangle;

/* That half of `a`, read as it is stored. */
INLINE triangle triangle_of(dense a, bool lower, bool unit) {
    assert(a.rows == a.columns);
    return (triangle){.base = a.base, .order = a.rows, .ld = a.ld, .lower = lower, .unit = unit};
}

INLINE triangle adjoint_of(triangle t) {
    t.transposed = !t.transposed;
    t.conjugated = IS_COMPLEX && !t.conjugated;
    return t;
}

/* The first element of the diagonal that is exactly 0, counting from 1, or 0 if there is none. */
failed_step first_zero_on_diagonal(dense a) PER_TYPE(first_zero_on_diagonal);

/* B = op(T)^-1 B, for any number of columns. It does not look for a zero on the diagonal. */
void solve_triangle(execution *e, const triangle *t, dense b) PER_TYPE(solve_triangle);

/* trtri: A = A^-1. If the diagonal has a zero, this returns its place and leaves A unchanged. */
failed_step invert_triangle(execution *e, dense a, bool lower, bool unit) PER_TYPE(invert_triangle);

/* lauum: that half of U U^H replaces U, or that half of L^H L replaces L. */
void multiply_by_adjoint(execution *e, dense a, bool lower) PER_TYPE(multiply_by_adjoint);
