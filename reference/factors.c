#include "factors.h"

#include <string.h>

/* The part of a stored matrix that a factor takes. A unit lower one has ones on its diagonal. */
enum part { WHOLE, LOWER, UPPER, UNIT_LOWER };

static int64_t steps_of(const struct ref_matrix *a) {
    return a->layout.rows < a->layout.columns ? a->layout.rows : a->layout.columns;
}

static struct ref_sum element_of(const struct ref_matrix *a, int64_t i, int64_t j) {
    return ref_exactly(ref_element(a, i, j));
}

static struct ref_sum conjugate_of(struct ref_sum x) {
    x.im = -x.im;
    return x;
}

static bool has_element(enum part part, int64_t i, int64_t j) {
    return part == WHOLE || (part == UPPER ? i <= j : i >= j);
}

/* x = op(F) x, where F is that part of a. A lower part has min(m, n) columns, and an upper one as
 * many rows. */
static void apply_part(tsr_op op, enum part part, const struct ref_matrix *a, struct ref_column v) {
    const int64_t rows = part == UPPER ? steps_of(a) : a->layout.rows;
    const int64_t columns = part == UPPER || part == WHOLE ? a->layout.columns : steps_of(a);
    const size_t bytes = (op == TSR_NO_TRANS ? rows : columns) * sizeof *v.x;
    memset(v.spare, 0, bytes);
    for (int64_t j = 0; j < columns; j++) {
        for (int64_t i = 0; i < rows; i++) {
            if (!has_element(part, i, j)) continue;
            const bool is_one = part == UNIT_LOWER && i == j;
            struct ref_sum f = is_one ? ref_exactly((struct ref_value){1, 0}) : element_of(a, i, j);
            if (op == TSR_CONJ_TRANS) f = conjugate_of(f);
            const int64_t to = op == TSR_NO_TRANS ? i : j, from = op == TSR_NO_TRANS ? j : i;
            v.spare[to] = ref_plus(v.spare[to], ref_complex_times(f, v.x[from]));
        }
    }
    memcpy(v.x, v.spare, bytes);
}

void ref_apply_matrix(const struct ref_matrix *a, struct ref_column v) {
    apply_part(TSR_NO_TRANS, WHOLE, a, v);
}

static void exchange(struct ref_sum *x, const int32_t *pivots, int64_t k) {
    if (!pivots) return;
    const struct ref_sum kept = x[k];
    x[k] = x[pivots[k] - 1];
    x[pivots[k] - 1] = kept;
}

void ref_apply_lu(tsr_op op, const struct ref_matrix *factors, const int32_t *pivots,
                  struct ref_column v) {
    if (op == TSR_NO_TRANS) {
        apply_part(op, UPPER, factors, v);
        apply_part(op, UNIT_LOWER, factors, v);
        for (int64_t k = steps_of(factors) - 1; k >= 0; k--) exchange(v.x, pivots, k);
    } else {
        for (int64_t k = 0; k < steps_of(factors); k++) exchange(v.x, pivots, k);
        apply_part(op, UNIT_LOWER, factors, v);
        apply_part(op, UPPER, factors, v);
    }
}

void ref_apply_cholesky(tsr_uplo uplo, const struct ref_matrix *factor, struct ref_column v) {
    const bool is_lower = uplo == TSR_LOWER;
    apply_part(is_lower ? TSR_CONJ_TRANS : TSR_NO_TRANS, is_lower ? LOWER : UPPER, factor, v);
    apply_part(is_lower ? TSR_NO_TRANS : TSR_CONJ_TRANS, is_lower ? LOWER : UPPER, factor, v);
}

long double ref_length(const struct ref_sum *x, int64_t n) {
    long double squares = 0;
    for (int64_t i = 0; i < n; i++) squares += x[i].re * x[i].re + x[i].im * x[i].im;
    return sqrtl(squares);
}

/* x = (I - tau v v^H) x, where v is 1 in row k and column k of the factors below that. */
static void reflect(const struct ref_matrix *factors, struct ref_sum tau, int64_t k,
                    struct ref_sum *x) {
    const int64_t m = factors->layout.rows;
    struct ref_sum product = x[k];
    for (int64_t i = k + 1; i < m; i++)
        product =
            ref_plus(product, ref_complex_times(conjugate_of(element_of(factors, i, k)), x[i]));
    product = ref_scaled((struct ref_value){-1, 0}, ref_complex_times(tau, product));
    product.size = 0;
    product.terms = 0;
    x[k] = ref_plus(x[k], product);
    for (int64_t i = k + 1; i < m; i++)
        x[i] = ref_plus(x[i], ref_complex_times(element_of(factors, i, k), product));
}

void ref_apply_qr(const struct ref_matrix *factors, const struct ref_matrix *tau,
                  struct ref_column v) {
    const int64_t m = factors->layout.rows, steps = steps_of(factors);
    apply_part(TSR_NO_TRANS, UPPER, factors, v);
    for (int64_t i = steps; i < m; i++) v.x[i] = (struct ref_sum){0};
    for (int64_t k = steps - 1; k >= 0; k--) reflect(factors, element_of(tau, k, 0), k, v.x);
    const long double length = ref_length(v.x, m);
    for (int64_t i = 0; i < m; i++) v.x[i].size = length;
}
