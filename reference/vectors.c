#include "vectors.h"

#include <complex.h>

static struct ref_sum as_sum(long double re, long double im, int64_t terms) {
    return (struct ref_sum){re, im, fabsl(re) + fabsl(im), terms};
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the count */
static long double sum_of_squares(const struct ref_matrix *x, int64_t first, int64_t count) {
    if (count <= 0) return 0;
    if (count == 1) {
        const struct ref_sum v = ref_exactly(ref_element(x, first, 0));
        return v.re * v.re + v.im * v.im;
    }
    const int64_t half = count / 2;
    return sum_of_squares(x, first, half) + sum_of_squares(x, first + half, count - half);
}

struct ref_sum ref_norm(const struct ref_matrix *x) {
    return as_sum(sqrtl(sum_of_squares(x, 0, x->layout.rows)), 0, x->layout.rows);
}

struct ref_sum ref_sum_of_magnitudes(const struct ref_matrix *x) {
    long double sum = 0;
    for (int64_t i = 0; i < x->layout.rows; i++) sum += ref_magnitude(ref_element(x, i, 0));
    return as_sum(sum, 0, x->layout.rows);
}

static long double rounded_magnitude(enum ref_type type, struct ref_value v) {
    const double rounded =
        ref_is_single(type) ? fabsf((float)v.re) + fabsf((float)v.im) : fabs(v.re) + fabs(v.im);
    return isinf(rounded) ? ref_magnitude(v) : rounded;
}

/* The sign is 1 for the largest, and -1 for the smallest. */
static int64_t place_of_extreme(const struct ref_matrix *x, int sign) {
    int64_t place = 0;
    long double extreme = 0;
    for (int64_t i = 0; i < x->layout.rows; i++) {
        const long double size = sign * rounded_magnitude(x->type, ref_element(x, i, 0));
        if (isnan(size)) return i + 1;
        if (i == 0 || size > extreme) {
            extreme = size;
            place = i + 1;
        }
    }
    return place;
}

int64_t ref_place_of_largest(const struct ref_matrix *x) { return place_of_extreme(x, 1); }
int64_t ref_place_of_smallest(const struct ref_matrix *x) { return place_of_extreme(x, -1); }

struct ref_rotation ref_plane_rotation(double cosine, double sine) {
    return (struct ref_rotation){{{cosine, sine}, {-sine, cosine}}};
}

struct ref_rotation ref_modified_rotation(const double parameters[REF_ROTM_PARAMETERS]) {
    enum { FLAG, H11, H21, H12, H22 };
    const double *p = parameters;
    if (p[FLAG] == -2) return (struct ref_rotation){{{1, 0}, {0, 1}}};
    if (p[FLAG] == 0) return (struct ref_rotation){{{1, p[H12]}, {p[H21], 1}}};
    if (p[FLAG] == 1) return (struct ref_rotation){{{p[H11], 1}, {-1, p[H22]}}};
    return (struct ref_rotation){{{p[H11], p[H12]}, {p[H21], p[H22]}}};
}

struct ref_sum ref_rotated(const struct ref_rotation *rotation, int which, struct ref_value x,
                           struct ref_value y) {
    const double *row = rotation->h[which];
    return ref_plus(ref_scaled((struct ref_value){row[0], 0}, ref_exactly(x)),
                    ref_scaled((struct ref_value){row[1], 0}, ref_exactly(y)));
}

/* r has the sign of a, or of b if the type is real and b is the larger. */
struct ref_givens ref_make_rotation(enum ref_type type, struct ref_value a, struct ref_value b) {
    const long double complex first = a.re + (long double)a.im * I;
    const long double complex second = b.re + (long double)b.im * I;
    const bool second_leads = !ref_is_complex(type) && cabsl(second) >= cabsl(first);
    const long double complex leader = second_leads ? second : first;
    const long double complex r = leader / cabsl(leader) * hypotl(cabsl(first), cabsl(second));
    return (struct ref_givens){.r = as_sum(creall(r), cimagl(r), 1),
                               .cosine = as_sum(creall(first / r), 0, 1),
                               .sine = as_sum(creall(second / r), -cimagl(second / r), 1)};
}

struct ref_modified_givens ref_make_modified_rotation(double d1, double d2, double x, double y) {
    const long double h21 = -(long double)y / x;
    const long double h12 = (long double)d2 * y / ((long double)d1 * x);
    const long double determinant = 1 - h12 * h21;
    return (struct ref_modified_givens){.d1 = as_sum(d1 / determinant, 0, 1),
                                        .d2 = as_sum(d2 / determinant, 0, 1),
                                        .x = as_sum(x * determinant, 0, 1),
                                        .h21 = as_sum(h21, 0, 1),
                                        .h12 = as_sum(h12, 0, 1)};
}
