/* The residuals of QR and LQ, and of what is done with reflectors. */
#include "residuals.h"

#include <math.h>

/* geqp3 chooses by norms that it has updated, which keep only a few digits. */
#define SLACK_OF_NORMS 1.05

static void pad_with_zeros(struct ref_column v, int64_t length, int64_t new_length) {
    for (int64_t i = length; i < new_length; i++) v.x[i] = (struct ref_sum){0};
}

static struct ref_matrix first_rows(struct ref_matrix m, int64_t rows) {
    m.layout.rows = rows;
    return m;
}

static struct ref_matrix tau_of(const struct inspection *s) {
    return ref_vector(s->problem->type, s->result->of[TAU], s->problem->tau_count, 1);
}

/* Multiplies the right side by geqp3's P, if that is a permutation. */
static bool permute(const struct inspection *s) {
    const int n = s->problem->n;
    pad_with_zeros(s->right, 0, n);
    for (int j = 0; j < n; j++) {
        int32_t column = pivots_of(s)[j];
        if (!require_that(s, column > 0 && column <= n && s->right.x[column - 1].re == 0,
                          "the pivots are no permutation"))
            return false;
        s->right.x[column - 1] = s->left.x[j];
    }
    return true;
}

static bool has_falling_diagonal(const struct inspection *s, const struct ref_matrix *r) {
    for (int64_t j = 1; j < s->problem->tau_count; j++)
        if (modulus(ref_element(r, j, j)) > SLACK_OF_NORMS * modulus(ref_element(r, j - 1, j - 1)))
            return require_that(s, false, "a pivot is not the longest column");
    return true;
}

static bool keeps_lengths(const struct inspection *s, const struct ref_matrix *reflectors) {
    const struct ref_matrix tau = tau_of(s);
    const int64_t m = reflectors->layout.rows;
    start_sides(s, m);
    ref_apply_q(TSR_NO_TRANS, reflectors, &tau, s->left);
    long double change = fabsl(ref_length(s->left.x, m) - ref_length(s->right.x, m));
    return is_small(s, change, sqrt((double)m), "Q^H Q = I");
}

/* Q R = A P */
bool check_qr(const struct inspection *s) {
    const struct problem *p = s->problem;
    const struct ref_matrix a = as_columns(p, before(s, MATRIX_A));
    const struct ref_matrix qr = as_columns(p, after(s, MATRIX_A)), tau = tau_of(s);
    start_sides(s, a.layout.columns);
    if (factoring_of(p) == BY_PIVOTED_QR && !(permute(s) && has_falling_diagonal(s, &qr)))
        return false;
    ref_apply_qr(&qr, &tau, s->left);
    apply(a, s->right);
    return sides_agree(s, a.layout.rows, frobenius_norm(a), "the factors") && keeps_lengths(s, &qr);
}

bool check_q(const struct inspection *s) {
    const struct problem *p = s->problem;
    const struct ref_matrix v = as_columns(p, before(s, MATRIX_A)), tau = tau_of(s);
    start_sides(s, p->tau_count);
    apply(as_columns(p, after(s, MATRIX_A)), s->left);
    pad_with_zeros(s->right, p->tau_count, v.layout.rows);
    ref_apply_q(TSR_NO_TRANS, &v, &tau, s->right);
    return sides_agree(s, v.layout.rows, sqrt(p->tau_count), "Q");
}

/* Multiplies the right side by op(Q), or by op of larfb's block. gelqf's Q is an adjoint. */
static void reflect(const struct inspection *s) {
    const struct problem *p = s->problem;
    const struct ref_matrix v = as_forward(p, as_columns(p, before(s, MATRIX_A)));
    if (formula_of(p) == APPLY_BLOCK) {
        const struct ref_matrix t = ref_op(op_of(p), as_forward(p, before(s, MATRIX_B)));
        ref_apply_block(&v, &t, s->right);
    } else {
        const struct ref_matrix tau = tau_of(s);
        bool is_adjoint = (p->trans != 'N') != p->rowwise;
        ref_apply_q(is_adjoint ? TSR_CONJ_TRANS : TSR_NO_TRANS, &v, &tau, s->right);
    }
}

bool check_reflection(const struct inspection *s) {
    const struct problem *p = s->problem;
    const struct ref_matrix old_c = as_forward(p, before(s, MATRIX_C));
    const struct ref_matrix new_c = as_forward(p, after(s, MATRIX_C));
    start_sides(s, p->n);
    apply(new_c, s->left);
    if (p->side == 'R') reflect(s);
    apply(old_c, s->right);
    if (p->side == 'L') reflect(s);
    return sides_agree(s, p->m, frobenius_norm(old_c) + frobenius_norm(new_c), "the product");
}

/* H^H takes the vector to beta times the first unit vector, and beta is real. */
bool check_reflector(const struct inspection *s) {
    const struct problem *p = s->problem;
    const struct ref_matrix x = before(s, MATRIX_B), tau = tau_of(s);
    const struct ref_matrix v = after(s, MATRIX_B);
    const struct ref_value beta = ref_element(&v, 0, 0);
    for (int64_t i = 0; i < p->n; i++) s->left.x[i] = ref_exactly(ref_element(&x, i, 0));
    ref_apply_q(TSR_CONJ_TRANS, &v, &tau, s->left);
    s->right.x[0] = ref_exactly(beta);
    pad_with_zeros(s->right, 1, p->n);
    double length = frobenius_norm(x);
    return sides_agree(s, p->n, length, "the reflection") &&
           is_small(s, fabs(fabs(beta.re) - length), length, "beta");
}

bool check_block(const struct inspection *s) {
    const struct problem *p = s->problem;
    const struct ref_matrix v = as_forward(p, as_columns(p, before(s, MATRIX_A)));
    const struct ref_matrix t = as_forward(p, after(s, MATRIX_B)), tau = as_forward(p, tau_of(s));
    start_sides(s, p->n);
    ref_apply_block(&v, &t, s->left);
    ref_apply_q(TSR_NO_TRANS, &v, &tau, s->right);
    return sides_agree(s, p->n, 2 * sqrt(p->k), "the block");
}

/* If op(A) is tall, the residual is orthogonal to its columns, and as long as the rows below X. If
 * it is wide, there is no residual, and X has equal first and last rows, as op(A) has such columns.
 */
bool check_least_squares(const struct inspection *s) {
    const struct problem *p = s->problem;
    const struct ref_matrix a = ref_op(op_of(p), before(s, MATRIX_A));
    const int64_t rows = a.layout.rows, columns = a.layout.columns;
    const struct ref_matrix b = first_rows(before(s, MATRIX_B), rows);
    const struct ref_matrix x = first_rows(after(s, MATRIX_B), columns);
    const double gain = gain_of(a), scale = frobenius_norm(b) + gain * frobenius_norm(x);
    start_sides(s, p->sides);
    apply(after(s, MATRIX_B), s->left);
    const struct ref_sum first = s->left.x[0], last = s->left.x[columns - 1];
    long double below = ref_length(s->left.x + columns, rows - columns);
    apply(a, s->left);
    apply(b, s->right);
    long double residual = subtract_sides(s, rows);
    if (rows < columns)
        return is_small(s, residual, scale, "the solution") &&
               is_small(s, hypotl(first.re - last.re, first.im - last.im), scale, "the least norm");
    apply(adjoint(a), s->left);
    return is_small(s, ref_length(s->left.x, columns), gain * scale, "the normal equations") &&
           is_small(s, fabsl(below - residual), scale, "the rows below the solution");
}
