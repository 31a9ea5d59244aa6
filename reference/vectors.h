/* Norms, searches and plane rotations. Dot products and axpy are in products.h. */
#pragma once

#include "matrix.h"

/* nrm2. The squares are added in pairs, so that the result can judge one within 2 eps. */
struct ref_sum ref_norm(const struct ref_matrix *x);
/* asum */
struct ref_sum ref_sum_of_magnitudes(const struct ref_matrix *x);

/* iamax and iamin: the place, from 1, of the first NaN or else of the first extreme magnitude, and
 * 0 in an empty vector. Magnitudes are rounded to the vector's precision, but never overflow. */
int64_t ref_place_of_largest(const struct ref_matrix *x);
int64_t ref_place_of_smallest(const struct ref_matrix *x);

/* Each pair (x, y) becomes (h[0][0] x + h[0][1] y, h[1][0] x + h[1][1] y). */
struct ref_rotation {
    double h[2][2];
};

/* What rot applies. */
struct ref_rotation ref_plane_rotation(double cosine, double sine);
/* What rotm applies. Of its five parameters, those that the flag implies are not read. */
enum { REF_ROTM_PARAMETERS = 5 };
struct ref_rotation ref_modified_rotation(const double parameters[REF_ROTM_PARAMETERS]);
/* The new x if `which` is 0, and the new y if it is 1. */
struct ref_sum ref_rotated(const struct ref_rotation *rotation, int which, struct ref_value x,
                           struct ref_value y);

/* rotg: the rotation that turns (a, b) into (r, 0). */
struct ref_givens {
    struct ref_sum r, cosine, sine;
};
struct ref_givens ref_make_rotation(enum ref_type type, struct ref_value a, struct ref_value b);

/* rotmg: the H that turns (x, y) into (x, 0) under the weights d1 and d2, with their new values.
 * H is given whole, though the flag implies some of it. */
struct ref_modified_givens {
    int flag;
    struct ref_sum d1, d2, x, h11, h21, h12, h22;
    long double determinant; /* of H before rescaling; a small one magnifies rounding errors */
};
struct ref_modified_givens ref_make_modified_rotation(double d1, double d2, double x, double y);
