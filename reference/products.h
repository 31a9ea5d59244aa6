/* Levels 2 and 3, dot, axpy and geam. Flags are folded into the operands by matrix.h, so a routine
 * that multiplies from the right just has its structured matrix for b.
 *
 * As in BLAS, an operand whose factor is zero is not read, and may be absent. An element outside a
 * band or a triangle is no term at all, so an infinity that it would meet does no harm. */
#pragma once

#include "matrix.h"

/* Element (i, j) of A B. The dot product of vectors is element (0, 0) of x' y. */
struct ref_sum ref_dot(const struct ref_matrix *a, const struct ref_matrix *b, int64_t i,
                       int64_t j);

struct ref_product {
    struct ref_value alpha, beta;
    struct ref_matrix a, b, c; /* c as it was before the call */
};

/* alpha A B + beta C: gemm, symm, trmm, syrk, ger and their like of both levels. */
struct ref_sum ref_product_element(const struct ref_product *p, int64_t i, int64_t j);

/* alpha A B + (alpha A B)' + beta C, with the adjoint if C is Hermitian: syr2k, her2 and so on. */
struct ref_sum ref_rank_2k_element(const struct ref_product *p, int64_t i, int64_t j);

/* A X = alpha B, or X A = alpha B from the right, with a triangle for A. */
struct ref_solve {
    tsr_side side;
    struct ref_value alpha;
    struct ref_matrix a, b, x; /* x is the solution that is being checked */
};

/* The value that would satisfy this element's equation, given the rest of X. To hold each element
 * to that bounds the residual, and follows infinities and NaNs. */
struct ref_sum ref_solution_element(const struct ref_solve *s, int64_t i, int64_t j);

/* alpha A + beta B: geam, axpby, axpy and scal. */
struct ref_sum ref_combined_element(struct ref_value alpha, const struct ref_matrix *a,
                                    struct ref_value beta, const struct ref_matrix *b, int64_t i,
                                    int64_t j);

/* diag(x) A, or A diag(x) from the right: dgmm. */
struct ref_sum ref_diagonal_product_element(tsr_side side, const struct ref_matrix *a,
                                            const struct ref_matrix *x, int64_t i, int64_t j);
