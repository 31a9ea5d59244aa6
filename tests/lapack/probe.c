#include "judge.h"

#include <inttypes.h>

/* Rounding errors have random signs, so they grow as the root of the number of terms. A subnormal
 * matrix has fewer digits, and loses some of those in each term. */
long double tolerance_of(const struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    const struct shape_of_a a = shape_of_a(c);
    const int64_t terms = smaller(larger(a.rows, a.columns), 2 * a.below + a.above + 1);
    const long double roundings = 8 + 2 * sqrtl(terms);
    const long double lost = c->data == KIND_SUBNORMAL ? (is_single(c->type) ? 64 : 1024) : 1;
    return roundings * lost * ref_epsilon(reference_type(c->type));
}

void draw_probe(const struct lapack_trial *t, int64_t n) {
    for (int64_t i = 0; i < n; i++) {
        const double x = random_real(TYPE_D, hash_pair(~(uint64_t)t->c.seed, i));
        t->left.x[i] = t->right.x[i] = ref_exactly((struct ref_value){x + copysign(1, x), 0});
    }
}

void draw_graded_probe(const struct lapack_trial *t, int64_t n) {
    draw_probe(t, n);
    for (int64_t j = 0; j < n; j++) {
        const struct ref_value weight = {1 / grade_of_column(&t->c, j), 0};
        t->left.x[j] = t->right.x[j] = ref_scaled(weight, t->right.x[j]);
    }
}

void apply_slot(const struct lapack_trial *t, enum slot slot, enum when when, struct ref_column v) {
    const struct ref_matrix m = matrix_in(t, slot, when);
    ref_apply_matrix(&m, v);
}

static long double gap_at(const struct lapack_trial *t, int64_t i) {
    const long double re = t->left.x[i].re - t->right.x[i].re;
    const long double im = t->left.x[i].im - t->right.x[i].im;
    return sqrtl(re * re + im * im);
}

/* Below the least normal number, an error is no longer relative to the terms. */
static long double bound_for(const struct lapack_trial *t, long double size) {
    return tolerance_of(t) * (size + ref_least_normal(reference_type(t->c.type)));
}

void require_agreement(struct lapack_trial *t, int64_t n, const char *identity) {
    const long double tolerance = tolerance_of(t), least = bound_for(t, 0);
    for (int64_t i = 0; i < n; i++) {
        const long double bound = tolerance * fmaxl(t->left.x[i].size, t->right.x[i].size) + least;
        if (isfinite(bound) && gap_at(t, i) <= bound) continue;
        complain(t, "%s fails in row %" PRId64 ", by %.3Lg times the bound", identity, i,
                 gap_at(t, i) / bound);
        return;
    }
}

void require_agreement_in_norm(struct lapack_trial *t, int64_t n, const char *identity) {
    long double gaps = 0, sizes = 0;
    for (int64_t i = 0; i < n; i++) {
        gaps += gap_at(t, i) * gap_at(t, i);
        sizes += t->right.x[i].size * t->right.x[i].size;
    }
    const long double bound = bound_for(t, sqrtl(sizes));
    if (isfinite(bound) && sqrtl(gaps) <= bound) return;
    complain(t, "%s fails, by %.3Lg times the bound", identity, sqrtl(gaps) / bound);
}

void require_unchanged(struct lapack_trial *t, enum slot slot, const char *name) {
    const struct stored *s = &t->slots[slot];
    if (memcmp(s->bytes[ON_ENTRY], s->bytes[ON_RETURN], stored_bytes(s)) != 0)
        complain(t, "%s changed, with an info of %" PRId64, name, t->info);
}
