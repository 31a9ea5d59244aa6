#include "factors.h"

#include <string.h>

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }

static int64_t steps_of(const struct ref_matrix *a) {
    return least(a->layout.rows, a->layout.columns);
}

static struct ref_sum element_of(const struct ref_matrix *a, int64_t i, int64_t j) {
    return ref_exactly(ref_element(a, i, j));
}

static struct ref_sum negative_of(struct ref_sum x) {
    return ref_scaled((struct ref_value){-1, 0}, x);
}

static void exchange(struct ref_sum *x, int64_t i, int64_t j) {
    const struct ref_sum kept = x[i];
    x[i] = x[j];
    x[j] = kept;
}

/* ---- Rows, columns and parts of a matrix ---- */

/* The sum of A(i, j) x[j], for each j from first to last at which row i is stored. */
static struct ref_sum row_times(const struct ref_matrix *a, int64_t i, int64_t first, int64_t last,
                                const struct ref_sum *x) {
    first = most(first, i - a->layout.below);
    last = least(last, least(i + a->layout.above, a->layout.columns - 1));
    struct ref_sum sum = {0};
    for (int64_t j = first; j <= last; j++) {
        struct ref_value element = ref_stored(a, ref_position(&a->layout, i, j));
        if (a->conjugated) element.im = -element.im;
        sum = ref_plus(sum, ref_complex_times(ref_exactly(element), x[j]));
    }
    return sum;
}

/* x[i] += A(i, j) factor, for each i from first to last at which column j is stored. */
static void add_column(const struct ref_matrix *a, int64_t j, int64_t first, int64_t last,
                       struct ref_sum factor, struct ref_sum *x) {
    first = most(first, ref_first_row(&a->layout, j));
    last = least(last, ref_last_row(&a->layout, j));
    for (int64_t i = first; i <= last; i++) {
        struct ref_value element = ref_stored(a, ref_position(&a->layout, i, j));
        if (a->conjugated) element.im = -element.im;
        x[i] = ref_plus(x[i], ref_complex_times(ref_exactly(element), factor));
    }
}

/* The transpose of a symmetric matrix, or the adjoint of a Hermitian one. */
static struct ref_matrix mirror_of(const struct ref_matrix *a) {
    return ref_op(a->structure == REF_HERMITIAN ? TSR_CONJ_TRANS : TSR_TRANS, *a);
}

static struct ref_sum row_times_off_diagonal(const struct ref_matrix *a, int64_t i,
                                             const struct ref_sum *x) {
    return ref_plus(row_times(a, i, 0, i - 1, x), row_times(a, i, i + 1, INT64_MAX, x));
}

void ref_apply_matrix(const struct ref_matrix *a, struct ref_column v) {
    const struct ref_matrix mirror = mirror_of(a);
    const bool has_one_half = a->layout.above == 0 || a->layout.below == 0;
    for (int64_t i = 0; i < a->layout.rows; i++) {
        struct ref_sum sum = row_times_off_diagonal(a, i, v.x);
        if (a->structure != REF_GENERAL && has_one_half)
            sum = ref_plus(sum, row_times_off_diagonal(&mirror, i, v.x));
        if (i < a->layout.columns)
            sum = ref_plus(sum, ref_complex_times(element_of(a, i, i), v.x[i]));
        v.spare[i] = sum;
    }
    memcpy(v.x, v.spare, a->layout.rows * sizeof *v.x);
}

/* x = op(F) x, where F is a half of a. A lower half has min(m, n) columns, and an upper one as many
 * rows. */
static void apply_half(tsr_op op, tsr_uplo uplo, tsr_diag diag, const struct ref_matrix *a,
                       struct ref_column v) {
    struct ref_matrix half = *a;
    half.layout = ref_triangle(a->layout, uplo);
    if (uplo == TSR_UPPER)
        half.layout.rows = steps_of(a);
    else
        half.layout.columns = steps_of(a);
    half.structure = REF_GENERAL;
    half.unit_diagonal = diag == TSR_UNIT;
    half = ref_op(op, half);
    ref_apply_matrix(&half, v);
}

static void clear(struct ref_sum *x, int64_t first, int64_t end) {
    for (int64_t i = first; i < end; i++) x[i] = (struct ref_sum){0};
}

/* ---- LU and Cholesky ---- */

void ref_apply_lu(tsr_op op, const struct ref_matrix *factors, const int32_t *pivots,
                  struct ref_column v) {
    const int64_t exchanges = pivots ? steps_of(factors) : 0;
    if (op == TSR_NO_TRANS) {
        apply_half(op, TSR_UPPER, TSR_NON_UNIT, factors, v);
        apply_half(op, TSR_LOWER, TSR_UNIT, factors, v);
        for (int64_t k = exchanges - 1; k >= 0; k--) exchange(v.x, k, pivots[k] - 1);
    } else {
        for (int64_t k = 0; k < exchanges; k++) exchange(v.x, k, pivots[k] - 1);
        apply_half(op, TSR_LOWER, TSR_UNIT, factors, v);
        apply_half(op, TSR_UPPER, TSR_NON_UNIT, factors, v);
    }
}

void ref_apply_band_lu(tsr_op op, const struct ref_matrix *factors, const int32_t *pivots,
                       struct ref_column v) {
    const int64_t m = factors->layout.rows, steps = steps_of(factors);
    if (op == TSR_NO_TRANS) {
        apply_half(op, TSR_UPPER, TSR_NON_UNIT, factors, v);
        clear(v.x, steps, m);
        for (int64_t k = steps - 1; k >= 0; k--) {
            add_column(factors, k, k + 1, m - 1, v.x[k], v.x);
            exchange(v.x, k, pivots[k] - 1);
        }
    } else {
        const struct ref_matrix turned = ref_op(op, *factors);
        for (int64_t k = 0; k < steps; k++) {
            exchange(v.x, k, pivots[k] - 1);
            v.x[k] = ref_plus(v.x[k], row_times(&turned, k, k + 1, m - 1, v.x));
        }
        apply_half(op, TSR_UPPER, TSR_NON_UNIT, factors, v);
    }
}

void ref_apply_cholesky(tsr_uplo uplo, const struct ref_matrix *factor, struct ref_column v) {
    const bool is_lower = uplo == TSR_LOWER;
    apply_half(is_lower ? TSR_CONJ_TRANS : TSR_NO_TRANS, uplo, TSR_NON_UNIT, factor, v);
    apply_half(is_lower ? TSR_NO_TRANS : TSR_CONJ_TRANS, uplo, TSR_NON_UNIT, factor, v);
}

/* ---- L D L^T ---- */

/* A step of the elimination: a block of D, the rows that remain after it, and its exchange. */
struct ldl_step {
    int64_t first, last, first_left, last_left, row, other_row;
};

/* The block that starts at row k and goes on in the given direction, which is 1 or -1. */
static struct ldl_step ldl_step_at(tsr_uplo uplo, int64_t n, const int32_t *pivots, int64_t k,
                                   int64_t direction) {
    const int64_t end = pivots[k] < 0 ? k + direction : k;
    const int64_t first = least(k, end), last = most(k, end);
    const int64_t other_row = (pivots[k] < 0 ? -pivots[k] : pivots[k]) - 1;
    if (uplo == TSR_LOWER) return (struct ldl_step){first, last, last + 1, n - 1, last, other_row};
    return (struct ldl_step){first, last, 0, first - 1, first, other_row};
}

static void apply_block_of_d(const struct ref_matrix *d, struct ldl_step s, struct ref_column v) {
    clear(v.spare, s.first, s.last + 1);
    for (int64_t i = s.first; i <= s.last; i++)
        for (int64_t j = s.first; j <= s.last; j++)
            v.spare[i] = ref_plus(v.spare[i], ref_complex_times(element_of(d, i, j), v.x[j]));
    for (int64_t i = s.first; i <= s.last; i++) v.x[i] = v.spare[i];
}

/* L is P(1) L(1) P(2) L(2) ..., and U is the same from the last row up. */
void ref_apply_ldl(tsr_uplo uplo, const struct ref_matrix *factors, const int32_t *pivots,
                   int64_t done, struct ref_column v) {
    struct ref_matrix half = *factors;
    half.layout = ref_triangle(half.layout, uplo);
    if (half.structure == REF_GENERAL) half.structure = REF_SYMMETRIC;
    const struct ref_matrix mirror = mirror_of(&half);
    const int64_t n = half.layout.rows, onwards = uplo == TSR_LOWER ? 1 : -1;
    const int64_t start = uplo == TSR_LOWER ? 0 : n - 1;

    int64_t passed = done;
    while (passed < n) {
        const struct ldl_step s = ldl_step_at(uplo, n, pivots, start + passed * onwards, onwards);
        exchange(v.x, s.row, s.other_row);
        for (int64_t k = s.first; k <= s.last; k++)
            v.x[k] = ref_plus(v.x[k], row_times(&mirror, k, s.first_left, s.last_left, v.x));
        apply_block_of_d(&half, s, v);
        passed += s.last - s.first + 1;
    }
    while (passed > done) {
        const struct ldl_step s =
            ldl_step_at(uplo, n, pivots, start + (passed - 1) * onwards, -onwards);
        for (int64_t k = s.first; k <= s.last; k++)
            add_column(&half, k, s.first_left, s.last_left, v.x[k], v.x);
        exchange(v.x, s.row, s.other_row);
        passed -= s.last - s.first + 1;
    }
}

/* ---- Reflectors ---- */

long double ref_length(const struct ref_sum *x, int64_t n) {
    long double squares = 0;
    for (int64_t i = 0; i < n; i++) squares += x[i].re * x[i].re + x[i].im * x[i].im;
    return sqrtl(squares);
}

/* x = (I - tau v v^H) x, where v is 1 in row k and column k of the reflectors below that. */
static void reflect(const struct ref_matrix *reflectors, struct ref_sum tau, int64_t k,
                    struct ref_sum *x) {
    const struct ref_matrix adjoint = ref_op(TSR_CONJ_TRANS, *reflectors);
    const struct ref_sum along = ref_plus(x[k], row_times(&adjoint, k, k + 1, INT64_MAX, x));
    struct ref_sum change = negative_of(ref_complex_times(tau, along));
    change.size = 0;
    change.terms = 0;
    x[k] = ref_plus(x[k], change);
    add_column(reflectors, k, k + 1, INT64_MAX, change, x);
}

void ref_apply_q(tsr_op op, const struct ref_matrix *reflectors, const struct ref_matrix *tau,
                 struct ref_column v) {
    const int64_t m = reflectors->layout.rows, count = tau->layout.rows;
    const struct ref_matrix factors = op == TSR_NO_TRANS ? *tau : ref_conjugated(*tau);
    for (int64_t step = 0; step < count; step++) {
        const int64_t k = op == TSR_NO_TRANS ? count - 1 - step : step;
        reflect(reflectors, element_of(&factors, k, 0), k, v.x);
    }
    const long double length = ref_length(v.x, m);
    for (int64_t i = 0; i < m; i++) v.x[i].size = length;
}

void ref_apply_qr(const struct ref_matrix *factors, const struct ref_matrix *tau,
                  struct ref_column v) {
    apply_half(TSR_NO_TRANS, TSR_UPPER, TSR_NON_UNIT, factors, v);
    clear(v.x, steps_of(factors), factors->layout.rows);
    ref_apply_q(TSR_NO_TRANS, factors, tau, v);
}

void ref_apply_block(const struct ref_matrix *reflectors, const struct ref_matrix *triangle,
                     struct ref_column v) {
    const int64_t m = reflectors->layout.rows;
    const struct ref_column change = {v.spare, v.spare + m};
    memcpy(change.x, v.x, m * sizeof *v.x);
    apply_half(TSR_CONJ_TRANS, TSR_LOWER, TSR_UNIT, reflectors, change);
    ref_apply_matrix(triangle, change);
    apply_half(TSR_NO_TRANS, TSR_LOWER, TSR_UNIT, reflectors, change);
    for (int64_t i = 0; i < m; i++) v.x[i] = ref_plus(v.x[i], negative_of(change.x[i]));
}
