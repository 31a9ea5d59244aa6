/* The residuals of LU, Cholesky and L D L^T, and of what is done with their factors. */
#include "calls.h"
#include "residuals.h"

/* A pivot is the largest by |re| + |im|, so a complex multiplier may exceed 1. */
#define LARGEST_REAL_MULTIPLIER 1.001
#define LARGEST_COMPLEX_MULTIPLIER 1.415

static tsr_uplo uplo_of(const struct problem *p) { return (tsr_uplo)enumerator('u', p->uplo); }

static struct ref_matrix triangle_of(struct ref_matrix m) {
    m.structure = REF_GENERAL;
    return m;
}

/* ptsv's L D L^H */
static void apply_tridiagonal_factors(const struct inspection *s,
                                      const struct ref_matrix *factors) {
    const struct problem *p = s->problem;
    struct ref_matrix l = triangle_of(*factors);
    l.unit_diagonal = true;
    const struct ref_matrix d = {.data = s->result->of[TAU],
                                 .type = real_type_of(p->type),
                                 .layout = ref_band_layout(p->n, p->n, 0, 0, 1)};
    apply(adjoint(l), s->left);
    apply(d, s->left);
    apply(l, s->left);
}

/* Multiplies the left side by op of the matrix that these factors stand for. */
static void apply_factors(const struct inspection *s, struct ref_matrix factors) {
    const struct problem *p = s->problem;
    if (p->a.storage == DIAGONAL_MAJOR)
        apply_tridiagonal_factors(s, &factors);
    else if (factoring_of(p) == BY_LU && p->a.storage == BAND)
        ref_apply_band_lu(op_of(p), &factors, pivots_of(s), s->left);
    else if (factoring_of(p) == BY_LU)
        ref_apply_lu(op_of(p), &factors, pivots_of(s), s->left);
    else if (factoring_of(p) == BY_CHOLESKY)
        ref_apply_cholesky(uplo_of(p), &factors, s->left);
    else if (factoring_of(p) == BY_LDL)
        ref_apply_ldl(uplo_of(p), &factors, pivots_of(s), 0, s->left);
    else
        apply(ref_op(op_of(p), factors), s->left);
}

static bool has_partial_pivoting(const struct inspection *s) {
    const struct ref_matrix lu = after(s, MATRIX_A);
    double largest = ref_is_complex(lu.type) ? LARGEST_COMPLEX_MULTIPLIER : LARGEST_REAL_MULTIPLIER;
    for (int64_t k = 0; k < s->problem->pivot_count; k++) {
        int64_t last = ref_last_row(&lu.layout, k);
        if (!require_that(s, pivots_of(s)[k] > k && pivots_of(s)[k] <= last + 1,
                          "a pivot is out of range"))
            return false;
        for (int64_t i = k + 1; i <= last; i++)
            if (modulus(ref_element(&lu, i, k)) > largest)
                return require_that(s, false, "a pivot is not the largest of its column");
    }
    return true;
}

static bool has_blocks_of_d(const struct inspection *s) {
    const int32_t *pivots = pivots_of(s);
    const int n = s->problem->n;
    for (int k = 0; k < n; k += pivots[k] < 0 ? 2 : 1) {
        bool is_pair = pivots[k] < 0 && k + 1 < n && pivots[k + 1] == pivots[k];
        if (!require_that(s, is_pair ? pivots[k] >= -n : pivots[k] > 0 && pivots[k] <= n,
                          "a pivot is out of range"))
            return false;
    }
    return true;
}

/* gtsv does not keep its L. */
bool check_elimination(const struct inspection *s) {
    const struct problem *p = s->problem;
    if (factoring_of(p) == BY_LU && p->a.storage == DIAGONAL_MAJOR) return true;
    if (factoring_of(p) == BY_LU && !has_partial_pivoting(s)) return false;
    if (factoring_of(p) == BY_LDL && !has_blocks_of_d(s)) return false;
    start_sides(s, p->n);
    apply_factors(s, after(s, MATRIX_A));
    apply(before(s, MATRIX_A), s->right);
    return sides_agree(s, p->m, frobenius_norm(before(s, MATRIX_A)), "the factors");
}

bool check_solution(const struct inspection *s) {
    const struct problem *p = s->problem;
    const struct ref_matrix a = before(s, MATRIX_A), x = after(s, MATRIX_B);
    start_sides(s, p->sides);
    apply(x, s->left);
    if (formula_of(p) == SOLVE_BY_FACTORS)
        apply_factors(s, a);
    else
        apply(a, s->left);
    apply(before(s, MATRIX_B), s->right);
    return sides_agree(s, p->n, gain_of(a) * frobenius_norm(x), "the solution");
}

bool check_factors_and_solution(const struct inspection *s) {
    return check_elimination(s) && check_solution(s);
}

bool check_inverse(const struct inspection *s) {
    const struct problem *p = s->problem;
    const struct ref_matrix inverse = after(s, formula_of(p) == INVERT_INTO ? MATRIX_C : MATRIX_A);
    start_sides(s, p->n);
    apply(inverse, s->left);
    apply_factors(s, before(s, MATRIX_A));
    double gain = gain_of(before(s, MATRIX_A));
    return sides_agree(s, p->n, gain * gain * frobenius_norm(inverse), "the inverse");
}

/* U U^H or L^H L */
bool check_product_of_triangles(const struct inspection *s) {
    const struct problem *p = s->problem;
    const struct ref_matrix a = before(s, MATRIX_A);
    const struct ref_matrix upper = triangle_of(p->uplo == 'U' ? a : adjoint(a));
    start_sides(s, p->n);
    apply(after(s, MATRIX_A), s->left);
    apply(adjoint(upper), s->right);
    apply(upper, s->right);
    return sides_agree(s, p->n, gain_of(a) * frobenius_norm(a), "the product");
}

bool check_exchanges(const struct inspection *s) {
    const struct problem *p = s->problem;
    start_sides(s, p->n);
    apply(after(s, MATRIX_A), s->left);
    apply(before(s, MATRIX_A), s->right);
    for (int64_t k = 0; k < p->m; k++) {
        struct ref_sum *other = &s->right.x[pivots_of(s)[k] - 1];
        const struct ref_sum kept = *other;
        *other = s->right.x[k];
        s->right.x[k] = kept;
    }
    return sides_agree(s, p->m, gain_of(before(s, MATRIX_A)), "the rows");
}
