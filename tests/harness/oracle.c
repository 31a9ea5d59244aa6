#include "oracle.h"

#include "must.h"
#include "random.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A larger product is checked on its border and on a random sample of about this much work. */
enum { FULL_CHECK_WORK = 3000000 };

struct sum {
    long double re, im;
    double size; /* the sum of the terms' magnitudes, which scales the error bound */
};

static double magnitude(struct value v) { return fabs(v.re) + fabs(v.im); }
static bool is_finite(struct value v) { return isfinite(v.re) && isfinite(v.im); }
static struct value conjugate(struct value v) { return (struct value){v.re, -v.im}; }

/* Element (i, j) of op(A), for a position that the triangle or band holds. */
static struct value matrix_element(const struct test_case *c, int64_t i, int64_t j) {
    if (traits_of(c)->triangular) {
        if (i == j && c->diag == TSR_UNIT) return (struct value){1, 0};
        if (c->trans == TSR_NO_TRANS) return input_value(c, ROLE_A, i, j);
        const struct value v = input_value(c, ROLE_A, j, i);
        return c->trans == TSR_CONJ_TRANS ? conjugate(v) : v;
    }
    const bool stored = c->uplo == TSR_LOWER ? i >= j : i <= j;
    const struct value v = stored ? input_value(c, ROLE_A, i, j) : input_value(c, ROLE_A, j, i);
    if (!is_hermitian(c)) return v;
    if (i == j) return (struct value){v.re, 0};
    return stored ? v : conjugate(v);
}

/* Row p of op(A), or column p from the right, without its structural zeros. */
struct line {
    int64_t first, terms;
    struct value *values;
};

static void read_line(const struct test_case *c, int64_t p, struct line *line) {
    const bool lower = (c->uplo == TSR_LOWER) == (c->trans == TSR_NO_TRANS);
    const bool triangular = traits_of(c)->triangular, right = multiplies_from_right(c);
    const int64_t last = triangular && lower ? p : smaller(p + reach_of(c), order_of(c) - 1);
    line->first = triangular && !lower ? p : larger(p - reach_of(c), 0);
    line->terms = last - line->first + 1;
    for (int64_t l = line->first; l <= last; l++)
        line->values[l - line->first] = right ? matrix_element(c, l, p) : matrix_element(c, p, l);
}

static struct sum dot(bool complex_type, const struct value *a, const struct value *x, int64_t n) {
    struct sum sum = {0, 0, 0};
    for (int64_t l = 0; l < n; l++) {
        sum.re += (long double)a[l].re * x[l].re;
        if (complex_type) {
            sum.re -= (long double)a[l].im * x[l].im;
            sum.im += (long double)a[l].re * x[l].im + (long double)a[l].im * x[l].re;
        }
        sum.size += magnitude(a[l]) * magnitude(x[l]);
    }
    return sum;
}

/* total += factor * term, where a zero factor means that the term is not looked at. */
static void add_scaled(bool complex_type, struct value factor, struct sum term, struct sum *total) {
    if (is_zero(factor)) return;
    total->re += factor.re * term.re;
    if (complex_type) {
        total->re -= factor.im * term.im;
        total->im += factor.re * term.im + factor.im * term.re;
    }
    total->size += magnitude(factor) * term.size;
}

static struct sum expected_element(const struct test_case *c, const struct line *line,
                                   const struct value *x, struct value y) {
    const bool complex_type = is_complex(c->type);
    struct sum total = {0, 0, 0};
    add_scaled(complex_type, alpha_value(c),
               dot(complex_type, line->values, x + line->first, line->terms), &total);
    add_scaled(complex_type, beta_value(c), (struct sum){y.re, y.im, magnitude(y)}, &total);
    return total;
}

/* Each term takes up to two roundings of up to eps, or loses what is under the smallest normal
 * number; alpha and beta add a few more. */
static double error_bound(const struct test_case *c, int64_t terms, double size) {
    if (c->data == DATA_INTEGERS) return 0;
    const double eps = is_single(c->type) ? FLT_EPSILON : DBL_EPSILON;
    const double smallest = is_single(c->type) ? FLT_MIN : DBL_MIN;
    return (double)(2 * terms + 8) * (eps * size + (c->data == DATA_TINY ? 2 * smallest : 0));
}

static bool agrees(const struct test_case *c, struct value got, struct sum want, double bound) {
    if (isfinite(want.re) && isfinite(want.im))
        return fabsl(got.re - want.re) <= bound && fabsl(got.im - want.im) <= bound;
    /* Which parts of a complex product are Inf and which NaN depends on how it is formed. */
    if (is_complex(c->type)) return !is_finite(got);
    return isnan(want.re) ? isnan(got.re) : got.re == want.re;
}

/* The vectors that A multiplies, one after another. */
static struct value *read_vectors(const struct test_case *c) {
    const int64_t order = order_of(c), width = width_of(c);
    const bool right = multiplies_from_right(c);
    struct value *x = must_allocate(order * width, sizeof *x);
    for (int64_t q = 0; q < width; q++)
        for (int64_t l = 0; l < order; l++)
            x[q * order + l] = right ? input_value(c, ROLE_X, q, l) : input_value(c, ROLE_X, l, q);
    return x;
}

static bool line_is_right(const struct test_case *c, int64_t p, const struct line *line,
                          const struct value *x, const struct value *result, char *problem) {
    const int64_t order = order_of(c), width = width_of(c);
    const uint64_t one_in = work_of(c) / FULL_CHECK_WORK + 1;
    const bool right = multiplies_from_right(c);
    for (int64_t q = 0; q < width; q++) {
        const int64_t i = right ? q : p, j = right ? p : q;
        const struct value got = result[i + j * (right ? width : order)];
        const bool sampled = p == 0 || p == order - 1 || q == 0 || q == width - 1 ||
                             hash_pair(c->seed, p * width + q) % one_in == 0;
        if (!sampled && (is_finite(got) || !has_clean_input(c))) continue;
        const struct sum want =
            expected_element(c, line, x + q * order, input_value(c, ROLE_Y, i, j));
        const double bound = error_bound(c, line->terms, want.size);
        if (agrees(c, got, want, bound)) continue;
        snprintf(problem, PROBLEM_SIZE,
                 "element (%" PRId64 ", %" PRId64 ") is %.17g%+.17gi, not %.17Lg%+.17Lgi +- %.3g",
                 i, j, got.re, got.im, want.re, want.im, bound);
        return false;
    }
    return true;
}

bool oracle_accepts(const struct test_case *c, const struct value *result,
                    char problem[PROBLEM_SIZE]) {
    struct value *x = read_vectors(c);
    struct line line = {.values = must_allocate(order_of(c), sizeof(struct value))};
    bool right = true;
    for (int64_t p = 0; p < order_of(c) && right; p++) {
        read_line(c, p, &line);
        right = line_is_right(c, p, &line, x, result, problem);
    }
    free(line.values);
    free(x);
    return right;
}
