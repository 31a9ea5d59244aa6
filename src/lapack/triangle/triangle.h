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
INLINE failed_step first_zero_on_diagonal(dense a) {
    for (int64_t j = 0; j < a.columns; j++)
        if (a.base[j + j * a.ld] == 0) return j + 1;
    return 0;
}

/* The functions that are not inlined take their views by address. gcc would copy one with loads
 * that are wider than the stores which made it, and that stall takes as long as a tiny call. */

enum { MOST_TURNS = 2 };

/* B = op(T)^-1 B with each of some triangles in turn, for any number of columns. It has the bits of
 * separate calls, and does not look for a zero on a diagonal. */
void solve_in_turns(execution *e, const triangle *turns, int count, const dense *b)
    PER_TYPE(solve_in_turns);

INLINE void solve_triangle(execution *e, const triangle *t, dense b) {
    solve_in_turns(e, t, 1, &b);
}

INLINE void solve_two_triangles(execution *e, const triangle turns[2], dense b) {
    solve_in_turns(e, turns, 2, &b);
}

/* A = A^-1, if the diagonal has no zero. */
void invert_nonsingular(execution *e, const dense *a, bool lower, bool unit)
    PER_TYPE(invert_nonsingular);

/* trtri. If the diagonal has a zero, this returns its place and leaves A unchanged. */
INLINE failed_step invert_triangle(execution *e, dense a, bool lower, bool unit) {
    failed_step failed = unit ? 0 : first_zero_on_diagonal(a);
    if (!failed) invert_nonsingular(e, &a, lower, unit);
    return failed;
}

/* lauum: that half of U U^H replaces U, or that half of L^H L replaces L. */
void multiply_by_adjoint(execution *e, const dense *a, bool lower) PER_TYPE(multiply_by_adjoint);
