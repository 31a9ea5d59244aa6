#include "product_oracle.h"

#include "harness/float_mode.h"
#include "harness/must.h"
#include "reference/products.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* With more multiply-adds than this, the oracle checks the last row and column and a sample. */
enum { MOST_WORK_CHECKED = 1500000 };

static bool has(const struct tile_call *c, enum tile_role role) {
    return c->operand[role].tile.data != NULL;
}

static bool has_block_scales(const struct tile_call *c) {
    return has(c, SCALES) || has(c, SCALES_OF_B);
}

bool sums_in_integers(const struct tile_call *c) {
    return c->operand[SRC].tile.type == TSR_I8 && c->operand[FACTOR_B].tile.type == TSR_I8 &&
           !has_block_scales(c);
}

/* The rows of A or the columns of B, one after another, times their block scales. */
static float *decode_factor(struct trial *t, const struct tile_call *c, enum tile_role role) {
    const struct matrix *m = &c->operand[role];
    const enum tile_role scales = role == SRC ? SCALES : SCALES_OF_B;
    const int64_t k = c->operand[SRC].cols, lines = role == SRC ? m->rows : m->cols;
    float *values = trial_allocate(t, lines * k, sizeof *values);
    for (int64_t line = 0; line < lines; line++)
        for (int64_t p = 0; p < k; p++)
            values[line * k + p] =
                (float)((role == SRC ? value_at(m, line, p) : value_at(m, p, line)) *
                        (has(c, scales) ? value_at(&c->operand[scales], line, p / REF_SCALE_BLOCK)
                                        : 1));
    return values;
}

static double activated(const struct tile_call *c, double x) {
    return c->activation == TSR_RELU && x <= 0 ? 0 : x;
}

/* Whether a sum from low to high gives this result, once it is activated and converted. */
static bool is_between(const struct tile_call *c, double result, double low, double high) {
    if (!sums_in_integers(c)) {
        low = (float)low;
        high = (float)high;
    }
    if (c->activation && signbit(result) && !isnan(result)) return false;
    return ref_may_round_to(c->operand[DST].tile.type, c->overflow, activated(c, low),
                            activated(c, high), result);
}

bool matches_oracle(struct trial *t, const struct tile_call *c, const struct matrix *old,
                    bool is_exact) {
    const int64_t m = old->rows, n = old->cols, k = c->alpha == 0 ? 0 : c->operand[SRC].cols;
    const int64_t ld = c->operand[SRC].cols;
    const struct ref_matrix a =
        ref_transposed(ref_general(REF_S, decode_factor(t, c, SRC), k, m, ld));
    const struct ref_matrix b = ref_general(REF_S, decode_factor(t, c, FACTOR_B), k, n, ld);
    const double rounding = sums_in_integers(c) ? 4 * DBL_EPSILON : (double)(k + 8) * FLT_EPSILON;
    const double tolerance = is_exact ? 0 : rounding;
    const int64_t sparseness = m * n * k / smaller(MOST_WORK_CHECKED, t->max_work / 4 + 1) + 1;
    for (int64_t at = 0; at < m * n; at++) {
        const int64_t i = at / n, j = at % n;
        if (i < m - 1 && j < n - 1 && !one_in(t, sparseness)) continue;
        const struct ref_sum sum = ref_dot(&a, &b, i, j);
        const bool scales_column = k > 0 && has(c, COLUMN_SCALES);
        const double factor =
            c->alpha * (scales_column ? value_at(&c->operand[COLUMN_SCALES], 0, j) : 1);
        const double kept = c->beta == 0 ? 0 : c->beta * value_at(old, i, j);
        const double bias = has(c, BIAS) ? value_at(&c->operand[BIAS], 0, j) : 0;
        const double exact = (double)(factor * sum.re + kept + bias);
        const double sizes = fabs(factor) * (double)sum.size + fabs(kept) + fabs(bias);
        const double underflow = FLT_MIN * (1 + fabs(factor));
        const double bound = isfinite(exact) ? tolerance * (sizes + underflow) : 0;
        const double result = value_at(&c->operand[DST], i, j);
        if (!is_between(c, result, exact - bound, exact + bound))
            return reject(
                t, "element (%" PRId64 ", %" PRId64 ") is %.10g, must come from %.10g +- %.3g", i,
                j, result, exact, bound);
    }
    return true;
}

bool matches_sgemm(struct trial *t, const struct tile_call *c, const struct matrix *old) {
    const int64_t m = old->rows, n = old->cols, k = c->operand[SRC].cols;
    if (sums_in_integers(c) || has_block_scales(c) || has(c, COLUMN_SCALES) || m == 0) return true;
    const float *a = decode_factor(t, c, SRC), *b = decode_factor(t, c, FACTOR_B);
    float *sums = trial_allocate(t, m * n, sizeof *sums),
          *bias = trial_allocate(t, n, sizeof *bias);
    for (int64_t at = 0; at < m * n; at++) sums[at] = (float)value_at(old, at % m, at / m);
    for (int64_t j = 0; j < n && has(c, BIAS); j++)
        bias[j] = (float)value_at(&c->operand[BIAS], 0, j);

    tsr_handle h = NULL;
    if (tsr_create(&h) != TSR_SUCCESS) give_up("tsr_create");
    tsr_set_batch_invariant(h, 1);
    tsr_set_num_threads(h, 1);
    float_mode_set(c->mode);
    const int64_t ld = larger(k, 1);
    if (tsr_sgemm(h, TSR_TRANS, TSR_NO_TRANS, m, n, k, &c->alpha, a, ld, b, ld, &c->beta, sums, m))
        reject(t, "%s", tsr_last_error());
    for (int64_t at = 0; at < m * n && has(c, BIAS); at++) sums[at] += bias[at / m];
    float_mode_set(MODE_NEAREST);
    tsr_destroy(h);

    for (int64_t at = 0; at < m * n; at++)
        if (!expect_code(t, &c->operand[DST], at % m, at / m,
                         ref_code_of_value(old->tile.type, activated(c, sums[at]), c->overflow)))
            return add_to_problem(t, ", as from sgemm");
    return true;
}
