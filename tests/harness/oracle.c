#include "oracle.h"

#include "must.h"
#include "random.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A larger product is checked on its border and on a random sample of about this much work. */
enum { FULL_CHECK_WORK = 400000, WORK_PER_ELEMENT = 16 };

struct sum {
    long double re, im;
    long double size; /* the sum of the terms' magnitudes, which scales the error bound */
};

static double magnitude(struct value v) { return fabs(v.re) + fabs(v.im); }
static bool is_finite(struct value v) { return isfinite(v.re) && isfinite(v.im); }

static struct sum exactly(struct value v) {
    return (struct sum){v.re, v.im, fabsl(v.re) + fabsl(v.im)};
}

/* alpha times the dot products of one line of the first factor with the lines of the second. */
struct term {
    struct value alpha;
    enum role first;
    struct value *line, *lines;
};

struct oracle {
    const struct test_case *c;
    int64_t order, width, depth;
    bool right;
    struct value beta;
    int terms;
    struct term term[2];
    int64_t p; /* the line that the terms hold, and where */
    struct span span;
    struct value divisor; /* a solve takes the diagonal element out of that line */
};

static void read_line(const struct test_case *c, enum role role, bool conjugated, int64_t line,
                      struct span span, struct value *to) {
    const bool column = lines_are_columns(c, role);
    for (int64_t l = span.first; l <= span.last; l++) {
        to[l] = matrix_value(c, role, column ? l : line, column ? line : l);
        if (conjugated) to[l].im = -to[l].im;
    }
}

static struct term term_of(const struct oracle *o, struct value alpha, enum role first,
                           enum role second) {
    const struct test_case *c = o->c;
    const struct term term = {alpha, first, must_allocate(o->depth, sizeof(struct value)),
                              must_allocate(o->depth * o->width, sizeof(struct value))};
    const bool conjugated = takes(c, 'T') ? conjugates(c->trans_b)
                                          : is_update(c) && is_hermitian(c) && !is_transposed(c);
    for (int64_t q = 0; q < o->width && !is_solve(c); q++)
        read_line(c, second, conjugated, q, (struct span){0, o->depth - 1},
                  term.lines + q * o->depth);
    return term;
}

/* A solution is checked one element at a time, against what the computed others make of it. That
 * bounds the residual, and follows infinities and NaNs. */
static struct oracle oracle_of(const struct test_case *c, const struct value *result) {
    struct oracle o = {c,
                       order_of(c),
                       width_of(c),
                       depth_of(c),
                       multiplies_from_right(c),
                       .beta = returns_at_once(c) ? (struct value){1, 0} : beta_value(c)};
    if (!has_product(c)) return o;
    const enum operation operation = traits_of(c)->operation;
    const struct value alpha = operation == SOLVE ? (struct value){-1, 0} : alpha_value(c);
    o.term[o.terms++] = term_of(&o, alpha, ROLE_A, operation == RANK_K ? ROLE_A : ROLE_X);
    if (operation == RANK_2K)
        o.term[o.terms++] = term_of(&o, is_hermitian(c) ? conjugate(alpha) : alpha, ROLE_X, ROLE_A);
    if (operation != SOLVE) return o;
    o.beta = alpha_value(c);
    for (int64_t q = 0; q < o.width; q++)
        for (int64_t p = 0; p < o.order; p++)
            o.term[0].lines[q * o.order + p] = result[o.right ? q + p * o.width : p + q * o.order];
    return o;
}

static void go_to_line(struct oracle *o, int64_t p) {
    const bool conjugated = takes(o->c, 't') && conjugates(o->c->trans);
    o->p = p;
    o->span = span_of_line(o->c, p);
    for (const struct term *term = o->term; term < o->term + o->terms; term++)
        read_line(o->c, term->first, conjugated, p, o->span, term->line);
    if (!is_solve(o->c) || !o->terms) return;
    o->divisor = o->term[0].line[p];
    if (o->span.first == p)
        o->span.first++;
    else
        o->span.last--;
}

static struct sum dot(bool complex_type, const struct value *a, const struct value *x,
                      struct span span) {
    long double re = 0, im = 0;
    double size = 0;
    for (int64_t l = span.first; l <= span.last; l++) {
        re += (long double)a[l].re * x[l].re;
        if (complex_type) {
            re -= (long double)a[l].im * x[l].im;
            im += (long double)a[l].re * x[l].im + (long double)a[l].im * x[l].re;
        }
        size += magnitude(a[l]) * magnitude(x[l]);
    }
    return (struct sum){re, im, size};
}

static inline void add_product(bool complex_type, struct sum a, struct sum b, struct sum *total) {
    total->re += a.re * b.re;
    if (complex_type) {
        total->re -= a.im * b.im;
        total->im += a.re * b.im + a.im * b.re;
    }
    total->size += a.size * b.size;
}

/* An alpha or beta without an imaginary part multiplies as a real. */
static void add_multiple(struct value factor, struct sum b, struct sum *total) {
    add_product(factor.im != 0, exactly(factor), b, total);
    if (factor.im == 0) total->im += factor.re * b.im;
}

/* long double has the range for the square of any divisor. */
static struct sum quotient(bool complex_type, struct sum total, struct sum d) {
    if (!complex_type) return (struct sum){total.re / d.re, 0, total.size / d.size};
    const long double square = d.re * d.re + d.im * d.im;
    struct sum q = {0, 0, 0};
    add_product(true, total, (struct sum){d.re, -d.im, d.size}, &q);
    return (struct sum){q.re / square, q.im / square, q.size / square};
}

static struct sum expected_element(const struct oracle *o, int64_t q, int64_t i, int64_t j) {
    const bool complex_type = is_complex(o->c->type), solve = is_solve(o->c);
    struct sum total = {0, 0, 0};
    for (const struct term *term = o->term; term < o->term + o->terms; term++)
        add_multiple(term->alpha,
                     dot(complex_type, term->line, term->lines + q * o->depth, o->span), &total);
    if (!is_zero(o->beta))
        add_multiple(o->beta, exactly(matrix_value(o->c, solve ? ROLE_X : ROLE_Y, i, j)), &total);
    return solve && o->terms ? quotient(complex_type, total, exactly(o->divisor)) : total;
}

/* Each term takes up to two roundings of up to eps, or loses what is under the smallest normal
 * number; alpha, beta and a division add a few more. */
static long double error_bound(const struct oracle *o, long double size) {
    const struct test_case *c = o->c;
    if (c->data == DATA_INTEGERS || c->data == DATA_EXTREME) return 0;
    const int64_t terms = o->terms * larger(o->span.last - o->span.first + 1, 0);
    const double eps = is_single(c->type) ? FLT_EPSILON : DBL_EPSILON;
    const double smallest = is_single(c->type) ? FLT_MIN : DBL_MIN;
    return (double)(2 * terms + 8) * (eps * size + (c->data == DATA_TINY ? 2 * smallest : 0));
}

/* Which parts of a complex result are Inf and which NaN depends on how it is formed, if it has a
 * complex alpha or beta, a quotient, or a diagonal that may be taken for real. */
static bool has_one_form(const struct test_case *c) {
    return alpha_value(c).im == 0 && beta_value(c).im == 0 && !is_solve(c) &&
           !has_unit_diagonal(c, ROLE_A) && !has_real_diagonal(c, ROLE_A);
}

static bool part_agrees(double got, long double want, long double bound) {
    if (isnan(want)) return isnan(got);
    return isinf(want) ? got == want : isfinite(got) && !(fabsl(got - want) > bound);
}

static bool agrees(const struct test_case *c, struct value got, struct sum want,
                   long double bound) {
    if (isfinite(want.re) && isfinite(want.im))
        return fabsl(got.re - want.re) <= bound && fabsl(got.im - want.im) <= bound;
    if (!is_complex(c->type)) return part_agrees(got.re, want.re, bound);
    if (!has_one_form(c)) return !is_finite(got);
    return part_agrees(got.re, want.re, bound) && part_agrees(got.im, want.im, bound);
}

static bool element_is_right(const struct oracle *o, int64_t q, struct value got, char *problem) {
    const int64_t i = o->right ? q : o->p, j = o->right ? o->p : q;
    struct sum want = expected_element(o, q, i, j);
    const long double bound = error_bound(o, want.size);
    bool stays_complex = false;
    if (i == j && has_real_diagonal(o->c, ROLE_Y)) {
        /* A quick return leaves the NaN that stands in the imaginary part. */
        stays_complex = returns_at_once(o->c) ? !isnan(got.im) : got.im != 0;
        if (!stays_complex) got.im = 0;
        want.im = 0;
    }
    if (!stays_complex && agrees(o->c, got, want, bound)) return true;
    snprintf(problem, PROBLEM_SIZE,
             "element (%" PRId64 ", %" PRId64 ") is %.17g%+.17gi, not %.17Lg%+.17Lgi +- %.3Lg", i,
             j, got.re, got.im, want.re, want.im, stays_complex ? 0 : bound);
    return false;
}

bool oracle_accepts(const struct test_case *c, const struct value *result,
                    char problem[PROBLEM_SIZE]) {
    struct oracle o = oracle_of(c, result);
    const struct shape out = shape_of(c, ROLE_OUT);
    const uint64_t one_in =
        (work_of(c) + WORK_PER_ELEMENT * o.order * o.width) / FULL_CHECK_WORK + 1;
    bool right = true;
    for (int64_t p = 0; p < o.order && right; p++) {
        go_to_line(&o, p);
        const int64_t first = o.right ? 0 : larger(p - out.below, 0);
        const int64_t last = o.right ? o.width - 1 : smaller(p + out.above, o.width - 1);
        for (int64_t q = first; q <= last && right; q++) {
            const struct value got = result[o.right ? q + p * o.width : p + q * o.order];
            const bool sampled = one_in == 1 || p == 0 || p == o.order - 1 || q == first ||
                                 q == last || hash_pair(c->seed, p * o.width + q) % one_in == 0;
            if (sampled || (!is_finite(got) && has_clean_input(c)))
                right = element_is_right(&o, q, got, problem);
        }
    }
    for (int i = 0; i < o.terms; i++) {
        free(o.term[i].line);
        free(o.term[i].lines);
    }
    return right;
}
