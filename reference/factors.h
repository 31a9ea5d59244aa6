/* What LAPACK's factorisations stand for. Each function multiplies a vector by the matrix that some
 * stored factors define, in place, so a test can hold either the factors or a solution to it. That
 * takes a step for each stored element, so one random vector can check factors of any size. */
#pragma once

#include "matrix.h"

/* The longer side of the matrix is the length of x, and so of `spare`, which is scratch memory. */
struct ref_column {
    struct ref_sum *x, *spare;
};

/* x = A x, for any layout and structure. */
void ref_apply_matrix(const struct ref_matrix *a, struct ref_column v);

/* x = op(P^T L U) x, from getrf's results. The pivots may be null. */
void ref_apply_lu(tsr_op op, const struct ref_matrix *factors, const int32_t *pivots,
                  struct ref_column v);

/* x = op(P(1) L(1) P(2) L(2) ... U) x, from gbtrf's results, in a layout with kl diagonals below
 * the main one and kl + ku above. */
void ref_apply_band_lu(tsr_op op, const struct ref_matrix *factors, const int32_t *pivots,
                       struct ref_column v);

/* x = L L^H x or U^H U x, from potrf's or pbtrf's result. */
void ref_apply_cholesky(tsr_uplo uplo, const struct ref_matrix *factor, struct ref_column v);

/* x = L D L^T x or U D U^T x, from sytrf's results, or from hetrf's if the structure of the factors
 * is REF_HERMITIAN. With some rows `done`, which must end a block of D, the matrix is the Schur
 * complement that their elimination left, and their elements of x stay as they are. */
void ref_apply_ldl(tsr_uplo uplo, const struct ref_matrix *factors, const int32_t *pivots,
                   int64_t done, struct ref_column v);

/* ---- Reflectors ----
 *
 * These take geqrf's storage. That of gelqf, or a rowwise block, is its adjoint with the same tau.
 * A backward block is a forward one once V, tau, T and x are reversed. */

/* x = Q x or Q^H x, where Q has a reflector for each element of tau. A reflector keeps a vector's
 * length, and its rounding errors are relative to that. So that length is the size of every element
 * of the result. */
void ref_apply_q(tsr_op op, const struct ref_matrix *reflectors, const struct ref_matrix *tau,
                 struct ref_column v);

/* x = Q R x, from geqrf's results, with the same sizes. */
void ref_apply_qr(const struct ref_matrix *factors, const struct ref_matrix *tau,
                  struct ref_column v);

/* x = (I - V T V^H) x. The triangle comes with its own layout, so it may be an adjoint. Here
 * `spare` must be twice as long as x. */
void ref_apply_block(const struct ref_matrix *reflectors, const struct ref_matrix *triangle,
                     struct ref_column v);

/* The 2-norm of so many elements. */
long double ref_length(const struct ref_sum *x, int64_t n);
