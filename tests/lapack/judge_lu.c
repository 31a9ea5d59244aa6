/* LAPACK's conventions for elimination with exchanges of rows. */
#include "harness/must.h"
#include "judge.h"

#include <inttypes.h>

void judge_range_of_row_pivots(struct lapack_trial *t) {
    const struct ref_layout *a = &t->slots[SLOT_A].region[ON_RETURN];
    const int32_t *pivots = pivots_in(t, ON_RETURN);
    for (int64_t k = 0; k < t->slots[SLOT_PIVOTS].rows; k++)
        if (pivots[k] <= k || pivots[k] > ref_last_row(a, k) + 1)
            complain(t, "pivot %" PRId64 " is %d, which is out of range", k + 1, pivots[k]);
}

/* A multiplier times its pivot is a candidate that lost, so its |re| + |im| is no larger. */
void judge_lu_conventions(struct lapack_trial *t) {
    const struct ref_matrix lu = matrix_in(t, SLOT_A, ON_RETURN);
    const long double tolerance = tolerance_of(t), least = ref_least_normal(lu.type);
    int64_t first_zero = 0;
    for (int64_t k = 0; k < smaller(t->c.m, t->c.n); k++) {
        const struct ref_sum pivot = ref_exactly(ref_element(&lu, k, k));
        if (pivot.size == 0 && first_zero == 0) first_zero = k + 1;
        const long double bound = pivot.size + tolerance * (pivot.size + least);
        for (int64_t i = k + 1; i <= ref_last_row(&lu.layout, k); i++) {
            const struct ref_sum l = ref_exactly(ref_stored(&lu, ref_position(&lu.layout, i, k)));
            if (magnitude_of(ref_complex_times(l, pivot)) > bound)
                complain(t, "pivot %" PRId64 " is not the largest of its column", k + 1);
        }
    }
    if (t->info != first_zero)
        complain(t, "the info is %" PRId64 ", and the first zero pivot is %" PRId64, t->info,
                 first_zero);
}

/* ---- gtsv ---- */

/* a - (top / pivot) b */
static struct ref_sum eliminated(struct ref_sum a, struct ref_sum top, struct ref_sum pivot,
                                 struct ref_sum b) {
    const long double square = pivot.re * pivot.re + pivot.im * pivot.im;
    const struct ref_sum minus_reciprocal = {-pivot.re / square, pivot.im / square,
                                             pivot.size / square, 0};
    return ref_plus(a, ref_complex_times(ref_complex_times(top, minus_reciprocal), b));
}

/* Three elements of a row, from the diagonal on. */
struct short_row {
    struct ref_sum at[3];
};

static struct ref_sum element_or_zero(const struct ref_matrix *a, bool exists, int64_t i,
                                      int64_t j) {
    return exists ? ref_exactly(ref_element(a, i, j)) : (struct ref_sum){0};
}

/* gtsv keeps neither pivots nor multipliers, so this repeats its elimination, and goes on from each
 * row of U as gtsv left it. It stops at a choice that rounding decides. */
static void judge_tridiagonal_u(struct lapack_trial *t) {
    const struct ref_matrix a = matrix_in(t, SLOT_A, ON_ENTRY), u = matrix_in(t, SLOT_A, ON_RETURN);
    const int64_t n = t->c.n;
    const long double noise = t->c.data == KIND_EXACT ? 0 : tolerance_of(t);
    struct short_row row = {{element_or_zero(&a, n > 0, 0, 0), element_or_zero(&a, n > 1, 0, 1)}};
    for (int64_t k = 0; k < n && passed(&t->verdict); k++) {
        struct short_row next, found;
        for (int64_t j = 0; j < 3; j++) {
            next.at[j] = element_or_zero(&a, k + 1 < n && k + j < n, k + 1, k + j);
            found.at[j] = element_or_zero(&u, k + j < n, j == 2 ? k + 1 : k, j == 2 ? k : k + j);
        }
        const long double lead = magnitude_of(next.at[0]) - magnitude_of(row.at[0]);
        if (fabsl(lead) < noise * row.at[0].size) return;
        memcpy(t->left.x, found.at, sizeof found.at);
        memcpy(t->right.x, lead > 0 ? next.at : row.at, sizeof found.at);
        require_agreement(t, 3, "U = what elimination with partial pivoting leaves");
        const struct short_row other = lead > 0 ? row : next;
        for (int64_t j = 1; j < 3 && k + 1 < n; j++)
            row.at[j - 1] = eliminated(other.at[j], other.at[0], found.at[0], found.at[j]);
    }
}

/* No element grows by more than 2, so the residual is small in norm. */
void judge_tridiagonal_lu(struct lapack_trial *t) {
    draw_probe(t, t->c.nrhs);
    apply_slot(t, SLOT_B, ON_ENTRY, t->left);
    apply_slot(t, SLOT_B, ON_RETURN, t->right);
    apply_slot(t, SLOT_A, ON_ENTRY, t->right);
    require_agreement_in_norm(t, t->c.n, "A X = B");
    judge_tridiagonal_u(t);
}

/* ---- laswp ---- */

void judge_exchanges(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    int64_t *source = must_allocate(c->m, sizeof *source);
    for (int64_t i = 0; i < c->m; i++) source[i] = i;
    for (int64_t step = 0; c->incx != 0 && step <= c->k2 - c->k1; step++) {
        const int64_t k = c->incx > 0 ? c->k1 + step : c->k2 - step;
        const int64_t other = pivots_in(t, ON_ENTRY)[c->k1 - 1 + (k - c->k1) * llabs(c->incx)];
        const int64_t kept = source[k - 1];
        source[k - 1] = source[other - 1];
        source[other - 1] = kept;
    }
    const struct stored *a = &t->slots[SLOT_A];
    EACH_IN_REGION(i, j, &a->region[ON_RETURN]) {
        const char *wanted = element_in(a, ON_ENTRY, source[i], j);
        if (memcmp(element_in(a, ON_RETURN, i, j), wanted, a->element) != 0)
            complain(t, "element (%" PRId64 ", %" PRId64 ") comes from the wrong row", i, j);
    }
    free(source);
}
