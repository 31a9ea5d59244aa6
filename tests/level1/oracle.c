/* The definitions, one element after another in long double, with a running bound on the error. */
#include "case.h"

#include <float.h>
#include <math.h>

static long double size_of(struct number v) { return fabsl(v.re) + fabsl(v.im); }
static bool equals(struct number v, int value) { return v.re == value && v.im == 0; }

static struct number product(struct number a, struct number b, bool a_is_real) {
    if (a_is_real) return (struct number){a.re * b.re, b.im == 0 ? 0 : a.re * b.im};
    return (struct number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* The most that one rounding does to a result of this size. Integers that fit are exact. */
static long double rounding_of(const struct test_case *c, enum type type, long double size) {
    const long double epsilon = is_single(type) ? FLT_EPSILON : DBL_EPSILON;
    if (c->data == INTEGERS && c->routine != NRM2 && size * epsilon <= 1) return 0;
    return size * epsilon / 2 + (is_single(type) ? FLT_TRUE_MIN : DBL_TRUE_MIN);
}

static struct cell times(const struct test_case *c, struct number factor, struct cell x) {
    const long double size = size_of(factor) * size_of(x.value);
    return (struct cell){product(factor, x.value, factor.im == 0),
                         size_of(factor) * x.error + 3 * rounding_of(c, c->type, size), true};
}

static struct cell plus(const struct test_case *c, struct cell a, struct cell b) {
    return (struct cell){{a.value.re + b.value.re, a.value.im + b.value.im},
                         a.error + b.error +
                             2 * rounding_of(c, c->type, size_of(a.value) + size_of(b.value)),
                         true};
}

static void transform(const struct test_case *c, struct cell *x, struct cell *y) {
    struct number h[4] = {factor_of(c, 1), factor_of(c, 2), factor_of(c, 3), factor_of(c, 4)};
    const struct number first = factor_of(c, 0), one = {1, 0};
    if (c->routine == ROT) {
        h[2] = factor_of(c, BETA);
        h[1] = (struct number){-h[2].re, 0};
        h[0] = h[3] = first;
    } else if (first.re == -2) {
        return;
    } else if (first.re == 0) {
        h[0] = h[3] = one;
    } else if (first.re == 1) {
        h[1] = (struct number){-1, 0};
        h[2] = one;
    }
    const struct cell new_x = plus(c, times(c, h[0], *x), times(c, h[2], *y));
    *y = plus(c, times(c, h[1], *x), times(c, h[3], *y));
    *x = new_x;
}

static void update(const struct test_case *c, struct cell *x, struct cell *y) {
    const struct number alpha = factor_of(c, ALPHA);
    const struct number beta = c->routine == AXPBY ? factor_of(c, BETA) : (struct number){1, 0};
    if (c->routine == COPY || c->routine == SWAP) {
        const struct cell old_y = {y->value, 0, true};
        *y = (struct cell){x->value, 0, true};
        if (c->routine == SWAP) *x = old_y;
    } else if (c->routine == SCAL || c->routine == SCAL_BY_REAL) {
        if (c->incx > 0 && !equals(alpha, 1)) *x = times(c, alpha, *x);
    } else if (c->routine == ROT || c->routine == ROTM) {
        transform(c, x, y);
    } else {
        const struct cell zero = {.written = true};
        const struct cell kept = equals(beta, 0) ? zero : equals(beta, 1) ? *y : times(c, beta, *y);
        *y = equals(alpha, 0) ? kept : plus(c, times(c, alpha, *x), kept);
    }
}

static struct cell search(const struct test_case *c, const struct cell *x) {
    int64_t best = c->n > 0 && c->incx > 0;
    for (int64_t i = 0; best && i < c->n; i++) {
        const long double size = size_of(x[i * c->incx].value),
                          so_far = size_of(x[(best - 1) * c->incx].value);
        if (isnan(size) || (c->routine == IAMAX ? size > so_far : size < so_far)) best = i + 1;
        if (isnan(size)) break;
    }
    if (best && (c->entrance == CBLAS || c->entrance == CBLAS_64)) best--;
    return (struct cell){.value = {best, 0}};
}

/* Within 2 eps at any length. To judge that, the squares are added in pairs. */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves the vector */
static long double sum_of_squares(const struct cell *x, int64_t n, int64_t inc) {
    if (n <= 0) return 0;
    if (n == 1) return x->value.re * x->value.re + x->value.im * x->value.im;
    return sum_of_squares(x, n / 2, inc) + sum_of_squares(x + n / 2 * inc, n - n / 2, inc);
}

static struct cell norm(const struct test_case *c, const struct cell *x) {
    const long double length = sqrtl(sum_of_squares(x, c->n, c->incx));
    return (struct cell){{length, 0}, rounding_of(c, c->type, 4 * length), true};
}

static struct cell sum(const struct test_case *c, const struct cell *x, const struct cell *y) {
    struct number total = {c->routine == SDSDOT ? factor_of(c, ALPHA).re : 0, 0};
    long double size = size_of(total);
    for (int64_t i = 0; i < c->n && (c->routine != ASUM || c->incx > 0); i++) {
        struct number term = x[i * c->incx].value;
        if (c->routine == DOTC) term.im = -term.im;
        if (c->routine < ASUM) size += size_of(term) * size_of(y[i * c->incy].value);
        if (c->routine < ASUM) term = product(term, y[i * c->incy].value, !is_complex(c->type));
        if (c->routine == ASUM) term = (struct number){size_of(term), 0};
        total = (struct number){total.re + term.re, total.im + term.im};
    }
    if (c->routine == ASUM) size = total.re;
    /* No chain is longer than n/8, with a fold after it. */
    const enum type summed_in = c->routine == DSDOT || c->routine == SDSDOT ? TYPE_D : c->type;
    const long double roundings = c->data == ZEROS ? 2.0L * c->n : c->n / 8.0L + 10;
    const long double error = fmaxl(roundings, 10) * rounding_of(c, summed_in, size);
    return (struct cell){
        total, error + rounding_of(c, result_type(c->routine, c->type), size_of(total)), true};
}

struct cell oracle(const struct test_case *c, struct cell *x, struct cell *y) {
    if (c->routine >= IAMAX) return search(c, x);
    if (c->n > 0 && c->incx < 0) x += (1 - c->n) * c->incx;
    if (c->n > 0 && c->incy < 0) y += (1 - c->n) * c->incy;
    if (c->routine == NRM2) return norm(c, x);
    if (c->routine >= DOT) return sum(c, x, y);
    for (int64_t i = 0; i < c->n; i++) update(c, x + i * c->incx, y + i * c->incy);
    return (struct cell){0};
}
