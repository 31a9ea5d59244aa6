/* Holds LAPACK's results to their residuals.
 *
 * Each result claims that two matrices are equal, such as P L U and A, or A X and B. Both are
 * applied to one random vector, in long double, which takes one pass over each operand and shows an
 * error in any element. The difference must be within
 *
 *     MARGIN (4 + sqrt(t)) growth eps scale
 *
 * where t is the number of terms in the longest sum, and the scale is the Frobenius norm to which
 * the method's backward error is relative. Rounding errors of random sign stay well below that. */
#pragma once

#include "lapack_operands.h"

struct inspection {
    const struct problem *problem;
    const struct member *given, *result;
    struct ref_column left, right; /* the two sides of an equation, which share their spare */
    struct label *fault;
};

/* The rows of check_lapack.c's table. Each returns false, with the fault, if the result is wrong.
 */
typedef bool lapack_check(const struct inspection *s);
/* check_elimination.c */
lapack_check check_elimination, check_solution, check_factors_and_solution, check_inverse,
    check_product_of_triangles, check_exchanges;
/* check_reflectors.c */
lapack_check check_qr, check_q, check_reflection, check_reflector, check_block, check_least_squares;

/* ---- Verdicts. Each that is false has set the fault. ---- */

bool require_that(const struct inspection *s, bool holds, const char *otherwise);
bool is_small(const struct inspection *s, long double residual, double scale, const char *what);
bool sides_agree(const struct inspection *s, int64_t length, double scale, const char *what);

/* ---- The two sides ---- */

/* Both start as the same vector. No element of it is so small that it could hide an error. */
void start_sides(const struct inspection *s, int64_t length);
/* v = M v */
void apply(struct ref_matrix m, struct ref_column v);
/* Leaves the difference on the left, and returns its length. */
long double subtract_sides(const struct inspection *s, int64_t length);

/* ---- The operands ---- */

/* A, B or C, as it was given and as it was left. */
struct ref_matrix before(const struct inspection *s, int which);
struct ref_matrix after(const struct inspection *s, int which);
/* An input is known to be unchanged, so these are the result's, whoever wrote them. */
const int32_t *pivots_of(const struct inspection *s);
tsr_op op_of(const struct problem *p);
struct ref_matrix adjoint(struct ref_matrix m);

double modulus(struct ref_value v);
/* Of the stored elements. */
double frobenius_norm(struct ref_matrix m);
/* The root mean square of the singular values. */
double gain_of(struct ref_matrix m);
