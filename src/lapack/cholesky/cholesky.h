/* Cholesky's factorisation of a Hermitian positive definite matrix, and what is done with it.
 * bits.h has the order of the sums. */
#pragma once

#include "lapack/triangle/triangle.h"

/* potrf: A = L L^H or U^H U, in the half that is stored. Returns the order of the first leading
 * minor that is not positive, or 0. The factor is right up to the order before that. */
failed_step factor_cholesky(execution *e, const dense *a, bool lower) PER_TYPE(factor_cholesky);

/* That factor, read as it is stored or as its adjoint. */
INLINE triangle factor_read_as(bool adjoint, dense stored, bool lower) {
    return (triangle){.base = stored.base,
                      .order = stored.rows,
                      .ld = stored.ld,
                      .lower = lower,
                      .transposed = adjoint,
                      .conjugated = IS_COMPLEX && adjoint};
}

/* potrs: B = A^-1 B, from that factor, which is only read. */
INLINE void solve_cholesky(execution *e, dense stored, bool lower, dense b) {
    triangle turns[] = {factor_read_as(!lower, stored, lower),
                        factor_read_as(lower, stored, lower)};
    solve_two_triangles(e, turns, b);
}
