/* Chooses the check of a result of LAPACK's, and sees that nothing else was written. */
#include "residuals.h"

#include <string.h>

static bool check_factors(const struct inspection *s) {
    return s->problem->tau_count > 0 ? check_qr(s) : check_elimination(s);
}

static lapack_check *const checks[] = {
    [FACTOR] = check_factors,
    [SOLVE_BY_FACTORS] = check_solution,
    [FACTOR_AND_SOLVE] = check_factors_and_solution,
    [INVERT] = check_inverse,
    [INVERT_INTO] = check_inverse,
    [MULTIPLY_TRIANGLES] = check_product_of_triangles,
    [EXCHANGE_ROWS] = check_exchanges,
    [LEAST_SQUARES] = check_least_squares,
    [FORM_Q] = check_q,
    [APPLY_Q] = check_reflection,
    [MAKE_REFLECTOR] = check_reflector,
    [MAKE_BLOCK] = check_block,
    [APPLY_BLOCK] = check_reflection,
};

/* Whether a full matrix's other half or unit diagonal, and what lies before and between its
 * columns, is as it was. A library may use the corners of a band's array, and all of larft's T. */
static bool gaps_are_untouched(const struct inspection *s, int which) {
    const struct problem *p = s->problem;
    const struct matrix *matrix = matrix_of(p, code_of_array(p, which));
    if (!s->given->of[which] || matrix->storage != FULL || formula_of(p) == MAKE_BLOCK) return true;
    struct ref_layout layout = layout_of_matrix(matrix);
    bool has_unit_diagonal = p->diag == 'U' && which == MATRIX_A;
    if (has_unit_diagonal && p->uplo == 'U') layout.below = -1;
    if (has_unit_diagonal && p->uplo == 'L') layout.above = -1;
    const size_t element = bytes_of(p->type);
    size_t start = 0;
    for (int64_t j = 0; j <= layout.columns; j++) {
        size_t end = j < layout.columns
                         ? (size_t)ref_position(&layout, ref_first_row(&layout, j), j) * element
                         : (size_t)elements_allocated(matrix) * element;
        if (memcmp(s->given->of[which] + start, s->result->of[which] + start, end - start) != 0)
            return false;
        start = (size_t)(ref_position(&layout, ref_last_row(&layout, j), j) + 1) * element;
    }
    return true;
}

bool check_lapack(const struct problem *problem, const struct member *given,
                  const struct member *result, struct ref_sum *scratch, struct label *fault) {
    const int64_t length = longest_side(problem);
    const struct inspection s = {.problem = problem,
                                 .given = given,
                                 .result = result,
                                 .left = {scratch, scratch + 2 * length},
                                 .right = {scratch + length, scratch + 2 * length},
                                 .fault = fault};
    if (!checks[formula_of(problem)](&s)) return false;
    for (int which = MATRIX_A; which <= MATRIX_C; which++) {
        if (gaps_are_untouched(&s, which)) continue;
        *fault = label_of("wrote beside the elements of its output");
        return false;
    }
    return true;
}
