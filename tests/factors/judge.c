/* Holds a case's results to their definitions in reference/factors.h, and to LAPACK's conventions.
 */
#include "case.h"

#include "harness/random.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>

/* Keeps the first problem. */
static void require(struct factor_trial *t, bool holds, int64_t member, const char *problem) {
    if (!holds && passed(&t->verdict))
        snprintf(t->verdict.problem, PROBLEM_SIZE, "member %" PRId64 ": %s", member, problem);
}

/* What rounding and gradual underflow may cost a sum whose terms have this size. */
static long double tolerance(const struct factor_case *c, long double size) {
    const enum ref_type type = reference_type(c->type);
    const long double roundings = 2 * smaller(c->m, c->n) + sqrtl(larger(c->m, c->n)) + 8;
    return roundings * ref_epsilon(type) * (size + ref_least_normal(type));
}

static long double largest_size(const struct ref_sum *x, int64_t n) {
    long double size = 0;
    for (int64_t i = 0; i < n; i++) size = fmaxl(size, x[i].size);
    return size;
}

static bool is_near(struct ref_sum x, struct ref_value y, long double bound) {
    return isfinite(bound) && fabsl(x.re - y.re) <= bound && fabsl(x.im - y.im) <= bound;
}

static void load_column(const struct factor_trial *t, const struct ref_matrix *a, int64_t j) {
    for (int64_t i = 0; i < a->layout.rows; i++) t->v.x[i] = ref_exactly(ref_element(a, i, j));
}

static void load_unit_vector(const struct factor_trial *t, int64_t n, int64_t j) {
    for (int64_t i = 0; i < n; i++) t->v.x[i] = ref_exactly((struct ref_value){i == j, 0});
}

/* Whether the reference's vector agrees with column j of `a`, or of the identity if that is null.
 */
static bool gives_column(const struct factor_trial *t, int64_t rows, const struct ref_matrix *a,
                         int64_t j) {
    const long double bound = tolerance(t->c, largest_size(t->v.x, rows));
    for (int64_t i = 0; i < rows; i++)
        if (!is_near(t->v.x[i], a ? ref_element(a, i, j) : (struct ref_value){i == j, 0}, bound))
            return false;
    return true;
}

/* Each column costs as much as a solve, so a large member has some judged: its ends and a sample.
 */
static bool is_judged(const struct factor_case *c, int64_t j, int64_t columns) {
    enum { ABOUT = 24 };
    return j == 0 || j == columns - 1 || hash_pair(c->seed, j) % columns < ABOUT;
}

#define EACH_JUDGED(j, columns)                                                                    \
    for (int64_t j = 0; (j) < (columns); (j)++) /* NOLINT(bugprone-macro-parentheses) */           \
        if (is_judged(t->c, j, columns))

/* ---- LU ---- */

/* The first pivot can be foretold exactly. Each later one was no smaller than what it divided. */
static void judge_pivots(struct factor_trial *t, int64_t member, const int32_t *pivots) {
    const struct factor_case *c = t->c;
    const struct ref_matrix a = matrix_of(t, OPERAND_A, BEFORE, member);
    const struct ref_matrix lu = matrix_of(t, OPERAND_A, AFTER, member);
    int64_t first = 0;
    for (int64_t i = 1; i < c->m; i++)
        if (ref_magnitude(ref_element(&a, i, 0)) > ref_magnitude(ref_element(&a, first, 0)))
            first = i;
    require(t, pivots[0] == first + 1, member, "the first pivot is not the first largest element");
    for (int64_t k = 0; k < smaller(c->m, c->n); k++) {
        const struct ref_sum pivot = ref_exactly(ref_element(&lu, k, k));
        for (int64_t i = k + 1; i < c->m; i++) {
            const struct ref_sum x = ref_complex_times(ref_exactly(ref_element(&lu, i, k)), pivot);
            require(t, fabsl(x.re) + fabsl(x.im) <= pivot.size + tolerance(c, pivot.size), member,
                    "a pivot is not the largest of its column");
        }
    }
}

static void judge_getrf(struct factor_trial *t, int64_t member) {
    const struct ref_matrix a = matrix_of(t, OPERAND_A, BEFORE, member);
    const struct ref_matrix lu = matrix_of(t, OPERAND_A, AFTER, member);
    const int32_t *pivots = integers_of(t, OPERAND_PIVOTS, member);
    if (pivots) judge_pivots(t, member, pivots);
    EACH_JUDGED(j, t->c->n) {
        load_unit_vector(t, t->c->n, j);
        ref_apply_lu(TSR_NO_TRANS, &lu, pivots, t->v);
        require(t, gives_column(t, t->c->m, &a, j), member, "P^T L U is not A");
    }
}

static void judge_getri(struct factor_trial *t, int64_t member) {
    const struct ref_matrix lu = matrix_of(t, OPERAND_A, BEFORE, member);
    const struct ref_matrix rows = ref_transposed(matrix_of(t, OPERAND_B, AFTER, member));
    EACH_JUDGED(i, t->c->n) {
        load_column(t, &rows, i);
        ref_apply_lu(TSR_TRANS, &lu, integers_of(t, OPERAND_PIVOTS, member), t->v);
        require(t, gives_column(t, t->c->n, NULL, i), member, "C A is not the identity");
    }
}

/* For getrs and potrs. */
static void judge_solve(struct factor_trial *t, int64_t member) {
    const struct factor_case *c = t->c;
    const struct ref_matrix factors = matrix_of(t, OPERAND_A, BEFORE, member);
    const struct ref_matrix b = matrix_of(t, OPERAND_B, BEFORE, member);
    const struct ref_matrix x = matrix_of(t, OPERAND_B, AFTER, member);
    EACH_JUDGED(j, c->nrhs) {
        load_column(t, &x, j);
        if (c->routine == GETRS)
            ref_apply_lu(c->trans, &factors, integers_of(t, OPERAND_PIVOTS, member), t->v);
        else
            ref_apply_cholesky(c->uplo, &factors, t->v);
        require(t, gives_column(t, c->n, &b, j), member, "op(A) X is not B");
    }
}

/* ---- Cholesky ---- */

/* The factor must be right up to this order. */
static void judge_potrf(struct factor_trial *t, int64_t member, int64_t order) {
    struct ref_matrix a = matrix_of(t, OPERAND_A, BEFORE, member);
    a.layout = ref_triangle(a.layout, t->c->uplo);
    a.structure = REF_HERMITIAN;
    const struct ref_matrix all = matrix_of(t, OPERAND_A, AFTER, member);
    const struct ref_matrix factor =
        ref_general(all.type, all.data, order, order, t->arrays[OPERAND_A].ld);
    for (int64_t k = 0; k < order; k++) {
        const struct ref_value d = ref_element(&factor, k, k);
        require(t, d.re > 0 && d.im == 0, member, "the diagonal is not real and positive");
    }
    EACH_JUDGED(j, order) {
        load_unit_vector(t, order, j);
        ref_apply_cholesky(t->c->uplo, &factor, t->v);
        require(t, gives_column(t, order, &a, j), member, "the factor's square is not A");
    }
}

/* ---- QR ---- */

/* H is unitary if |tau|^2 |v|^2 = 2 re tau. LAPACK's sign of beta is the one with re tau >= 1. */
static void judge_reflector(struct factor_trial *t, int64_t member, const struct ref_matrix *qr,
                            struct ref_value tau, int64_t k) {
    load_column(t, qr, k);
    const long double tail = ref_length(t->v.x + k + 1, t->c->m - k - 1);
    require(t, t->v.x[k].im == 0, member, "R's diagonal is not real");
    if (tail == 0 && tau.im == 0) {
        require(t, tau.re == 0, member, "a column that needs no reflector has one");
        return;
    }
    const long double excess = (tau.re * tau.re + tau.im * tau.im) * (1 + tail * tail) - 2 * tau.re;
    require(t, fabsl(excess) <= tolerance(t->c, 4), member, "a reflector is not unitary");
    require(t, tau.re >= 1, member, "a reflector has the wrong sign");
}

static void judge_geqrf(struct factor_trial *t, int64_t member) {
    const struct ref_matrix a = matrix_of(t, OPERAND_A, BEFORE, member);
    const struct ref_matrix qr = matrix_of(t, OPERAND_A, AFTER, member);
    const struct ref_matrix tau = matrix_of(t, OPERAND_TAU, AFTER, member);
    for (int64_t k = 0; k < tau.layout.rows; k++)
        judge_reflector(t, member, &qr, ref_element(&tau, k, 0), k);
    EACH_JUDGED(j, t->c->n) {
        load_unit_vector(t, t->c->n, j);
        ref_apply_qr(&qr, &tau, t->v);
        require(t, gives_column(t, t->c->m, &a, j), member, "Q R is not A");
    }
}

/* The residual r is least if op(A)^H r = 0. The rows below X must be as long as it. */
static void judge_residual(struct factor_trial *t, int64_t member, int64_t side) {
    const struct ref_matrix op_a = ref_op(t->c->trans, matrix_of(t, OPERAND_A, BEFORE, member));
    const struct ref_matrix adjoint = ref_op(TSR_CONJ_TRANS, op_a);
    const struct ref_matrix b = matrix_of(t, OPERAND_B, BEFORE, member);
    const struct ref_matrix x = matrix_of(t, OPERAND_B, AFTER, member);
    const int64_t rows = op_a.layout.rows, unknowns = op_a.layout.columns;
    load_column(t, &b, side);
    const long double of_b = ref_length(t->v.x, rows);
    load_column(t, &x, side);
    const long double below = ref_length(t->v.x + unknowns, rows - unknowns);
    ref_apply_matrix(&op_a, t->v);
    for (int64_t i = 0; i < rows; i++) {
        const struct ref_sum minus_b =
            ref_scaled((struct ref_value){-1, 0}, ref_exactly(ref_element(&b, i, side)));
        t->v.x[i] = ref_plus(t->v.x[i], minus_b);
        t->v.x[i].size = fmaxl(t->v.x[i].size, of_b);
    }
    require(t, fabsl(ref_length(t->v.x, rows) - below) <= tolerance(t->c, of_b), member,
            "the rows below X do not have the residual's norm");
    ref_apply_matrix(&adjoint, t->v);
    const long double size = largest_size(t->v.x, unknowns);
    for (int64_t i = 0; i < unknowns; i++)
        require(t, is_near(t->v.x[i], (struct ref_value){0, 0}, size * tolerance(t->c, 1)), member,
                "the residual is not the least");
}

/* gels keeps no tau. But if G is the tall one of A and A^H, each column of its triangle must be as
 * long as G's, and its first reflector must be that of G's first column. */
static void judge_kept_factors(struct factor_trial *t, int64_t member) {
    const struct factor_case *c = t->c;
    const tsr_op op = c->m < c->n ? TSR_CONJ_TRANS : TSR_NO_TRANS;
    const struct ref_matrix g = ref_op(op, matrix_of(t, OPERAND_A, BEFORE, member));
    const struct ref_matrix qr = ref_op(op, matrix_of(t, OPERAND_A, AFTER, member));
    for (int64_t j = 0; j < g.layout.columns; j++) {
        load_column(t, &g, j);
        const long double length = ref_length(t->v.x, g.layout.rows);
        load_column(t, &qr, j);
        require(t, fabsl(ref_length(t->v.x, j + 1) - length) <= tolerance(c, length), member,
                "A does not hold the triangle");
    }
    const struct ref_value alpha = ref_element(&g, 0, 0);
    const struct ref_value gap = {alpha.re - ref_element(&qr, 0, 0).re, alpha.im};
    for (int64_t i = 1; i < g.layout.rows; i++) {
        const struct ref_sum x = ref_scaled(gap, ref_exactly(ref_element(&qr, i, 0)));
        require(t, is_near(x, ref_element(&g, i, 0), tolerance(c, x.size)), member,
                "A does not hold the first reflector");
    }
}

static void judge_gels(struct factor_trial *t, int64_t member) {
    const struct factor_case *c = t->c;
    const struct ref_matrix x = matrix_of(t, OPERAND_B, AFTER, member);
    EACH_JUDGED(side, c->nrhs) {
        if (minimises_residual(c)) {
            judge_residual(t, member, side);
        } else {
            least_solution(t, member, side);
            require(t, gives_column(t, x.layout.rows, &x, side), member,
                    "X is not the least solution");
        }
    }
    if (c->nrhs > 0 && c->data != NEAR_OVERFLOW && c->data != NEAR_UNDERFLOW)
        judge_kept_factors(t, member);
}

static void judge_zero_solution(struct factor_trial *t, int64_t member) {
    const struct ref_matrix x = matrix_of(t, OPERAND_B, AFTER, member);
    for (int64_t side = 0; side < t->c->nrhs; side++) {
        load_column(t, &x, side);
        require(t, ref_length(t->v.x, x.layout.rows) == 0, member,
                "a zero A does not give a zero X");
    }
}

/* ---- A member ---- */

static bool is_zero_matrix(const struct factor_case *c, enum factor_data data) {
    const int64_t steps = smaller(c->m, c->n);
    return data == ALL_ZERO || steps == 0 || (data == SINGULAR && steps == 1);
}

static int64_t wanted_info(const struct factor_case *c, enum factor_data data) {
    const bool cannot_fail = c->routine == GETRS || c->routine == POTRS || c->routine == GEQRF;
    if (cannot_fail || smaller(c->m, c->n) == 0) return 0;
    if (c->routine == GELS && (c->nrhs == 0 || is_zero_matrix(c, data))) return 0;
    if (data == ALL_ZERO) return 1;
    return data == SINGULAR ? failing_column(c) + 1 : 0;
}

static void judge_member(struct factor_trial *t, int64_t member) {
    const struct factor_case *c = t->c;
    const enum factor_data data = data_of_member(c, member);
    const int64_t steps = smaller(c->m, c->n);
    const int32_t *pivots = c->routine == GETRF ? integers_of(t, OPERAND_PIVOTS, member) : NULL;
    for (int64_t k = 0; pivots && k < steps; k++)
        require(t, pivots[k] > k && pivots[k] <= c->m, member, "a pivot is out of range");
    const int32_t *info = integers_of(t, OPERAND_INFO, member);
    if (info) require(t, *info >= 0 && *info <= steps, member, "the info is out of range");
    if (data == POISONED || !passed(&t->verdict)) return;

    const int64_t wanted = wanted_info(c, data);
    if (info) require(t, *info == wanted, member, "the info is wrong");
    if (c->routine == GELS && is_zero_matrix(c, data)) judge_zero_solution(t, member);
    if (steps == 0) return;
    if (c->routine == GETRF) judge_getrf(t, member);
    if (c->routine == GEQRF) judge_geqrf(t, member);
    if (c->routine == POTRF) judge_potrf(t, member, wanted ? wanted - 1 : c->n);
    if (data == SINGULAR || data == ALL_ZERO) return;
    if (c->routine == GETRS || c->routine == POTRS) judge_solve(t, member);
    if (c->routine == GETRI) judge_getri(t, member);
    if (c->routine == GELS) judge_gels(t, member);
}

/* ---- What is stored ---- */

static bool is_output(const struct factor_case *c, enum factor_operand which, int64_t i,
                      int64_t j) {
    if (which == OPERAND_PIVOTS) return c->routine == GETRF;
    if (which != OPERAND_A) return true;
    if (c->routine == POTRF) return c->uplo == TSR_LOWER ? i >= j : i <= j;
    return c->routine == GETRF || c->routine == GEQRF || (c->routine == GELS && c->nrhs > 0);
}

/* Hashes each output and puts its old bytes back. Nothing may then differ. */
static void judge_stores(struct factor_trial *t, enum factor_operand which) {
    const struct batch_array *a = &t->arrays[which];
    if (a->bytes == 0) return;
    for (int64_t member = 0; member < t->c->count; member++) {
        for (int64_t e = 0; e < a->rows * a->columns; e++) {
            if (!is_output(t->c, which, e % a->rows, e / a->rows)) continue;
            const int64_t at = bytes_before(a, member, e % a->rows, e / a->rows);
            const struct ref_value x =
                which < OPERAND_PIVOTS ? ref_load(reference_type(t->c->type), a->after + at, 0)
                                       : (struct ref_value){*(const int32_t *)(a->after + at), 0};
            t->verdict.digest =
                hash_pair(hash_pair(t->verdict.digest, bits_of(x.re)), bits_of(x.im));
            memcpy(a->after + at, a->before + at, a->element);
        }
    }
    if (passed(&t->verdict) && memcmp(a->after, a->before, a->bytes) != 0)
        snprintf(t->verdict.problem, PROBLEM_SIZE, "operand %d changed outside the outputs", which);
}

/* The plain solves divide by whatever is on the diagonal. */
static bool is_harmless(const struct factor_case *c) {
    const bool has_zeros = c->data == SINGULAR || c->data == ALL_ZERO;
    return has_zeros ? c->routine != GETRS && c->routine != POTRS : c->data != POISONED;
}

struct verdict try_factor_case(tsr_handle h, const struct factor_case *c) {
    struct factor_trial t = {.c = c};
    make_operands(&t);
    feclearexcept(FE_ALL_EXCEPT);
    if (call_on_copies(h, &t) != TSR_SUCCESS)
        snprintf(t.verdict.problem, PROBLEM_SIZE, "%s", tsr_last_error());
    if (!h && is_harmless(c) && fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO))
        snprintf(t.verdict.problem, PROBLEM_SIZE, "a floating-point flag was raised");
    for (int64_t member = 0; member < c->count && passed(&t.verdict); member++)
        judge_member(&t, member);
    for (int which = 0; which < FACTOR_OPERANDS; which++) judge_stores(&t, which);
    free_operands_of(&t);
    return t.verdict;
}
