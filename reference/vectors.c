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
    if (second == 0)
        return (struct ref_givens){.r = as_sum(a.re, a.im, 1), .cosine = as_sum(1, 0, 1)};
    const bool second_leads = !ref_is_complex(type) && cabsl(second) >= cabsl(first);
    const long double complex leader = second_leads ? second : first;
    const long double complex sign = leader == 0 ? 1 : leader / cabsl(leader);
    const long double complex r = sign * hypotl(cabsl(first), cabsl(second));
    return (struct ref_givens){.r = as_sum(creall(r), cimagl(r), 1),
                               .cosine = as_sum(creall(first / r), 0, 1),
                               .sine = as_sum(creall(second / r), -cimagl(second / r), 1)};
}

/* rotmg's flag says which elements of H are stored. */
enum { IDENTITY = -2, WHOLE = -1, UNIT_DIAGONAL = 0, UNIT_OFF_DIAGONAL = 1 };

/* Brings a weight between 2^-24 and 2^24, and makes up for that in its row of H. Returns whether
 * anything has changed. */
static bool rescale(long double *weight, long double row[2]) {
    bool has_changed = false;
    while (isfinite(*weight) && *weight != 0 &&
           (fabsl(*weight) <= 0x1p-24 || fabsl(*weight) >= 0x1p24)) {
        const long double step = fabsl(*weight) > 1 ? 0x1p12 : 0x1p-12;
        *weight /= step * step;
        row[0] *= step;
        row[1] *= step;
        has_changed = true;
    }
    return has_changed;
}

/* The textbook's steps, which long double's range makes safe. */
struct ref_modified_givens ref_make_modified_rotation(double d1, double d2, double x, double y) {
    const long double weighted_x = (long double)d1 * x;
    const long double weighted_y = (long double)d2 * y;
    const bool x_leads = fabsl(weighted_x * x) > fabsl(weighted_y * y);
    if (d1 < 0 || (!x_leads && weighted_y * y < 0))
        return (struct ref_modified_givens){.flag = WHOLE, .determinant = 1};

    int flag = IDENTITY;
    long double h[2][2] = {{1, 0}, {0, 1}};
    if (weighted_y != 0 && x_leads) {
        flag = UNIT_DIAGONAL;
        h[0][1] = weighted_y / weighted_x;
        h[1][0] = -(long double)y / x;
    } else if (weighted_y != 0) {
        flag = UNIT_OFF_DIAGONAL;
        h[0][0] = weighted_x / weighted_y;
        h[0][1] = 1;
        h[1][0] = -1;
        h[1][1] = (long double)x / y;
    }
    const long double determinant = h[0][0] * h[1][1] - h[0][1] * h[1][0];
    const bool swaps = flag == UNIT_OFF_DIAGONAL;
    long double weights[] = {(swaps ? d2 : d1) / determinant, (swaps ? d1 : d2) / determinant};
    for (int row = 0; row < 2 && flag != IDENTITY; row++)
        if (rescale(&weights[row], h[row])) flag = WHOLE;
    return (struct ref_modified_givens){.flag = flag,
                                        .d1 = as_sum(weights[0], 0, 1),
                                        .d2 = as_sum(weights[1], 0, 1),
                                        .x = as_sum(h[0][0] * x + h[0][1] * y, 0, 1),
                                        .h11 = as_sum(h[0][0], 0, 1),
                                        .h21 = as_sum(h[1][0], 0, 1),
                                        .h12 = as_sum(h[0][1], 0, 1),
                                        .h22 = as_sum(h[1][1], 0, 1),
                                        .determinant = determinant};
}
