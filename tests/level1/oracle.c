/* What a case must give, by the definitions in reference/. Where vectors overlap or an increment is
 * 0, an update uses earlier results, so its elements are taken in turn, with a running error. */
#include "case.h"

#include "reference/products.h"
#include "reference/vectors.h"

#include <float.h>
#include <math.h>

static struct ref_value value_of(struct number v) {
    return (struct ref_value){(double)v.re, (double)v.im};
}

static bool equals(struct ref_value v, int value) { return v.re == value && v.im == 0; }

/* The most that one rounding does to a result of this size. Integers that fit are exact. */
static long double rounding_of(const struct test_case *c, enum type type, long double size) {
    const long double epsilon = ref_epsilon(reference_type(type));
    if (c->data == INTEGERS && c->routine != NRM2 && size * epsilon <= 1) return 0;
    return size * epsilon / 2 + (is_single(type) ? FLT_TRUE_MIN : DBL_TRUE_MIN);
}

static struct cell written(struct ref_sum sum, long double error) {
    return (struct cell){.value = {sum.re, sum.im}, .error = error, .written = true};
}

/* ---- Updates ---- */

static struct ref_sum sum_of(struct cell x) {
    return (struct ref_sum){x.value.re, x.value.im, fabsl(x.value.re) + fabsl(x.value.im), 0};
}

static struct cell times(const struct test_case *c, struct ref_value factor, struct cell x) {
    const struct ref_sum product = ref_scaled(factor, sum_of(x));
    return written(product,
                   ref_magnitude(factor) * x.error + 3 * rounding_of(c, c->type, product.size));
}

static struct cell plus(const struct test_case *c, struct cell a, struct cell b) {
    const struct ref_sum sum = ref_plus(sum_of(a), sum_of(b));
    return written(sum, a.error + b.error + 2 * rounding_of(c, c->type, sum.size));
}

static struct cell rotated(const struct test_case *c, const double row[2], struct cell x,
                           struct cell y) {
    return plus(c, times(c, (struct ref_value){row[0], 0}, x),
                times(c, (struct ref_value){row[1], 0}, y));
}

static void rotate(const struct test_case *c, struct cell *x, struct cell *y) {
    enum { IDENTITY_FLAG = -2 }; /* with which rotm returns at once */
    double factors[FACTORS];
    for (int i = 0; i < FACTORS; i++) factors[i] = (double)factor_of(c, i).re;
    if (c->routine == ROTM && factors[0] == IDENTITY_FLAG) return;
    const struct ref_rotation rotation = c->routine == ROT
                                             ? ref_plane_rotation(factors[ALPHA], factors[BETA])
                                             : ref_modified_rotation(factors);
    const struct cell new_x = rotated(c, rotation.h[0], *x, *y);
    *y = rotated(c, rotation.h[1], *x, *y);
    *x = new_x;
}

static void rotate_by_complex(const struct test_case *c, struct cell *x, struct cell *y) {
    const struct ref_value cosine = value_of(factor_of(c, ALPHA));
    const struct ref_value sine = value_of(factor_of(c, BETA));
    const struct ref_value minus_conjugate = {-sine.re, sine.im};
    const struct cell new_x = plus(c, times(c, cosine, *x), times(c, sine, *y));
    *y = plus(c, times(c, minus_conjugate, *x), times(c, cosine, *y));
    *x = new_x;
}

static void combine(const struct test_case *c, const struct cell *x, struct cell *y) {
    const struct ref_value alpha = value_of(factor_of(c, ALPHA));
    struct ref_value beta = {1, 0};
    if (c->routine == AXPBY) beta = value_of(factor_of(c, BETA));
    struct cell kept = *y;
    if (equals(beta, 0))
        kept = (struct cell){.written = true};
    else if (!equals(beta, 1))
        kept = times(c, beta, *y);
    *y = equals(alpha, 0) ? kept : plus(c, times(c, alpha, *x), kept);
}

static void update(const struct test_case *c, struct cell *x, struct cell *y) {
    if (c->routine == COPY || c->routine == SWAP) {
        const struct cell old_y = written(sum_of(*y), 0);
        *y = written(sum_of(*x), 0);
        if (c->routine == SWAP) *x = old_y;
    } else if (c->routine == SCAL || c->routine == SCAL_BY_REAL) {
        const struct ref_value alpha = value_of(factor_of(c, ALPHA));
        if (c->incx > 0 && !equals(alpha, 1)) *x = times(c, alpha, *x);
    } else if (c->routine == ROT || c->routine == ROTM) {
        rotate(c, x, y);
    } else if (c->routine == ROT_BY_COMPLEX) {
        rotate_by_complex(c, x, y);
    } else {
        combine(c, x, y);
    }
}

void expect_update(const struct test_case *c, struct cell *x, struct cell *y) {
    const struct ref_layout x_places = ref_vector_layout(c->n, c->incx);
    const struct ref_layout y_places = ref_vector_layout(c->n, c->incy);
    for (int64_t i = 0; i < c->n; i++)
        update(c, x + ref_position(&x_places, i, 0), y + ref_position(&y_places, i, 0));
}

/* ---- Sums and searches ---- */

/* asum and the searches take a vector for empty unless its increment is positive. */
static struct ref_matrix vector_of(const struct test_case *c, const void *data, int64_t inc) {
    const bool takes_any_increment = takes(c->routine, 'y') || c->routine == NRM2;
    const int64_t n = takes_any_increment || inc > 0 ? larger(c->n, 0) : 0;
    return ref_vector(reference_type(c->type), data, n, inc);
}

static struct cell search(const struct test_case *c, const struct ref_matrix *x) {
    int64_t place = c->routine == IAMAX ? ref_place_of_largest(x) : ref_place_of_smallest(x);
    if (place && (c->entrance == CBLAS || c->entrance == CBLAS_64)) place--;
    return (struct cell){.value = {place, 0}};
}

static struct ref_sum dot(const struct test_case *c, const struct ref_matrix *x, const void *y) {
    const struct ref_matrix row = ref_op(c->routine == DOTC ? TSR_CONJ_TRANS : TSR_TRANS, *x);
    const struct ref_matrix column = vector_of(c, y, c->incy);
    const struct ref_sum sum = ref_dot(&row, &column, 0, 0);
    return c->routine == SDSDOT ? ref_plus(sum, ref_exactly(value_of(factor_of(c, ALPHA)))) : sum;
}

/* No chain is longer than n/8, with a fold after it. Each product that underflows loses its own. */
static struct cell summed(const struct test_case *c, struct ref_sum sum) {
    const enum type summed_in = c->routine == DSDOT || c->routine == SDSDOT ? TYPE_D : c->type;
    const long double roundings = c->data == ZEROS ? 2.0L * c->n : c->n / 8.0L + 10;
    const long double error = fmaxl(roundings, 10) * rounding_of(c, summed_in, sum.size);
    const enum type gives = result_type(c->routine, c->type);
    return written(sum, error + rounding_of(c, gives, fabsl(sum.re) + fabsl(sum.im)));
}

struct cell expected_result(const struct test_case *c, const struct call *call) {
    const struct ref_matrix x = vector_of(c, call->x, c->incx);
    if (c->routine == IAMAX || c->routine == IAMIN) return search(c, &x);
    if (c->routine == ASUM) return summed(c, ref_sum_of_magnitudes(&x));
    if (c->routine != NRM2) return summed(c, dot(c, &x, call->y));
    /* Within 2 eps, at any length. */
    const struct ref_sum length = ref_norm(&x);
    return written(length, rounding_of(c, c->type, 4 * length.re));
}
