#include "residuals.h"

#include "bench/random.h"
#include "calls.h"

#include <math.h>
#include <sys/param.h>

#define MARGIN 4

bool require_that(const struct inspection *s, bool holds, const char *otherwise) {
    if (!holds) *s->fault = label_of("gave a wrong result: %s", otherwise);
    return holds;
}

/* ---- Norms and bounds ---- */

double modulus(struct ref_value v) { return sqrt(v.re * v.re + v.im * v.im); }

double frobenius_norm(struct ref_matrix m) {
    if (llabs(m.layout.row_step) > llabs(m.layout.column_step)) m = ref_transposed(m);
    double squares = 0;
    for (int64_t j = 0; j < m.layout.columns; j++) {
        for (int64_t i = ref_first_row(&m.layout, j); i <= ref_last_row(&m.layout, j); i++) {
            const struct ref_value v = ref_element(&m, i, j);
            squares += v.re * v.re + v.im * v.im;
        }
    }
    return sqrt(squares);
}

double gain_of(struct ref_matrix m) {
    return frobenius_norm(m) / sqrt((double)MIN(m.layout.rows, m.layout.columns));
}

/* Elimination makes the elements of a full random matrix grow as the root of the steps taken. */
static double growth_of(const struct problem *p) {
    bool eliminates = factoring_of(p) == BY_LU || factoring_of(p) == BY_LDL;
    bool factors = formula_of(p) == FACTOR || formula_of(p) == FACTOR_AND_SOLVE;
    return eliminates && factors && p->a.storage == FULL ? 1 + sqrt(MIN(p->m, p->n)) / 4 : 1;
}

bool is_small(const struct inspection *s, long double residual, double scale, const char *what) {
    const struct problem *p = s->problem;
    const struct ref_sum longest = {
        .size = scale, .terms = p->a.storage == FULL ? MAX(p->m, p->n) : 2 * reach(&p->a) + 1};
    long double bound = MARGIN * growth_of(p) * ref_likely_error(longest, p->type);
    if (isfinite(bound) && residual <= bound) return true;
    *s->fault = label_of("gave a wrong result: the residual of %s is %.3Lg, and may be %.3Lg", what,
                         residual, bound);
    return false;
}

long double subtract_sides(const struct inspection *s, int64_t length) {
    for (int64_t i = 0; i < length; i++) {
        s->left.x[i].re -= s->right.x[i].re;
        s->left.x[i].im -= s->right.x[i].im;
    }
    return ref_length(s->left.x, length);
}

bool sides_agree(const struct inspection *s, int64_t length, double scale, const char *what) {
    return is_small(s, subtract_sides(s, length), scale, what);
}

/* ---- The operands ---- */

void start_sides(const struct inspection *s, int64_t length) {
    uint64_t state = (uint64_t)length;
    for (int64_t i = 0; i < length; i++)
        s->left.x[i] = s->right.x[i] = ref_exactly((struct ref_value){random_real(&state), 0});
}

void apply(struct ref_matrix m, struct ref_column v) { ref_apply_matrix(&m, v); }

struct ref_matrix adjoint(struct ref_matrix m) {
    return ref_op(TSR_CONJ_TRANS, m);
}

struct ref_matrix before(const struct inspection *s, int which) {
    struct ref_matrix m = view_of(s->problem, s->given, which);
    if (which == MATRIX_A) m.layout.above = given_matrix(s->problem).above;
    return m;
}

struct ref_matrix after(const struct inspection *s, int which) {
    return view_of(s->problem, s->result, which);
}

const int32_t *pivots_of(const struct inspection *s) {
    return (const int32_t *)s->result->of[PIVOTS];
}

tsr_op op_of(const struct problem *p) { return (tsr_op)enumerator('t', p->trans); }
