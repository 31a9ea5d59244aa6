/* Cholesky's factorisation of a Hermitian positive definite matrix, and what is done with it.
 * bits.h has the order of the sums. */
#pragma once

#include "lapack/triangle/triangle.h"

/* potrf: A = L L^H or U^H U, in the half that is stored. Returns the order of the first leading
 * minor that is not positive, or 0. The factor is right up to the order before that. */
failed_step factor_cholesky(execution *e, const dense *a, bool lower) PER_TYPE(factor_cholesky);

/* potrs: B = A^-1 B, from that factor, which is only read. */
INLINE void solve_cholesky(execution *e, dense cholesky_factor, bool lower, dense b) {
    triangle first = triangle_of(cholesky_factor, lower, false);
    if (!lower) first = adjoint_of(first);
    solve_two_triangles(e, (triangle[]){first, adjoint_of(first)}, b);
}
