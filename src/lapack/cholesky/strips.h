/* Cholesky's factorisation up to UNBLOCKED_ORDER, for the files of this folder. */
#pragma once

#include "lapack/cholesky/bits.h"
#include "lapack/triangle/strips.h"

/* Factors a lower half, as factor_cholesky does, and leaves the reciprocals of L's diagonal. */
failed_step cholesky_by_strips(execution *e, const stepped *lower, int64_t order,
                               scalar *reciprocals) PER_TYPE(cholesky_by_strips);

/* The adjoint of the first rows of L. */
INLINE upper_triangle leading_adjoint(stepped l, int64_t order, const scalar *reciprocals) {
    return (upper_triangle){
        .at = transposed(l), .order = order, .conjugated = true, .reciprocals = reciprocals};
}
