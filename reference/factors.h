/* What LAPACK's factorisations stand for. Each function multiplies a vector by the matrix that some
 * stored factors define, in place, so a test can hold either the factors or a solution to it. */
#pragma once

#include "matrix.h"

/* The longer side of the matrix is the length of x, and so of `spare`, which is scratch memory. */
struct ref_column {
    struct ref_sum *x, *spare;
};

/* x = A x */
void ref_apply_matrix(const struct ref_matrix *a, struct ref_column v);

/* x = op(P^T L U) x, from getrf's results. The pivots may be null. */
void ref_apply_lu(tsr_op op, const struct ref_matrix *factors, const int32_t *pivots,
                  struct ref_column v);

/* x = L L^H x or U^H U x, from potrf's result. */
void ref_apply_cholesky(tsr_uplo uplo, const struct ref_matrix *factor, struct ref_column v);

/* x = Q R x, from geqrf's results. A reflector keeps a vector's length, and its rounding errors are
 * relative to that. So that length is the size of every element of the result. */
void ref_apply_qr(const struct ref_matrix *factors, const struct ref_matrix *tau,
                  struct ref_column v);

/* The 2-norm of so many elements. */
long double ref_length(const struct ref_sum *x, int64_t n);
