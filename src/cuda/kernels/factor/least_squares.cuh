/* gels. Let G = Q R be the tall one of A and A^H. Then op(A) is one of these two:
 *
 *     G      the X that minimises |G X - B| is  R^-1 (the top of Q^H B)
 *     G^H    the least X with G^H X = B is      Q (R^-H B, with zeros below)
 *
 * A wide A is factored as its plain transpose. That leaves the conjugates of G's factors, which is
 * just how LAPACK stores A = L Q. */
#pragma once

#include "cuda/kernels/factor/panels.cuh"
#include "cuda/kernels/factor/qr.cuh"

/* The power of two that brings a matrix's largest magnitude a precision's width inside the range,
 * so that its sums do not overflow and its digits do not underflow. It is usually 0. */
DEVICE int exponent_to_make_safe(real_bits largest) {
    enum { LIMIT = EXPONENT_BIAS - 1 - FRACTION_BITS };
    int biased = (int)(largest >> FRACTION_BITS);
    int exponent = (biased == 0 ? -FRACTION_BITS : biased) - EXPONENT_BIAS;
    return (int)lesser(greater(exponent, -LIMIT), LIMIT) - exponent;
}

DEVICE void scale_by_power(crew c, place m, place n, sheet a, int exponent) {
    if (exponent == 0) return;
    real scale = power_of_two(exponent);
    EACH_ELEMENT(e, c, m, n) set_entry(a, e.i, e.j, real_multiple(scale, entry(a, e.i, e.j)));
}

DEVICE void clear(crew c, place m, place n, sheet a) {
    EACH_ELEMENT(e, c, m, n) set_entry(a, e.i, e.j, zero());
}

/* B = Q B, or if `undoes`, Q^H B, where Q is the product of the n reflectors in g. */
DEVICE void apply_q(crew c, place m, place n, place sides, sheet g, const number *tau, bool undoes,
                    sheet b) {
    ROLLED (place step = 0; step < n; step++) {
        place k = undoes ? step : n - 1 - step;
        reflect(c, m - k, sides, part_from(g, k, k), conjugated_if(undoes != g.conjugated, tau[k]),
                part_from(b, k, 0));
    }
}

DEVICE int32_t solve_least_squares(crew c, place m, place n, place sides, sheet a, bool transposed,
                                   number *tau, sheet b) {
    bool is_wide = m < n;
    bool minimises = is_wide == transposed;
    place rows = greater(m, n);
    place columns = lesser(m, n);
    place rows_of_b = minimises ? rows : columns;

    real_bits largest = largest_in(c, m, n, a);
    int a_exponent = exponent_to_make_safe(largest);
    int b_exponent = exponent_to_make_safe(largest_in(c, rows_of_b, sides, b));
    meet(c);
    scale_by_power(c, m, n, a, a_exponent);
    scale_by_power(c, rows_of_b, sides, b, b_exponent);
    clear(c, rows - rows_of_b, sides, part_from(b, rows_of_b, 0));
    meet(c);

    factor_qr(c, rows, columns, transposed_if(is_wide, a), tau);
    sheet g = adjoint_if(is_wide, a);
    if (minimises) {
        apply_q(c, rows, columns, sides, g, tau, true, b);
        solve_upper(c, columns, sides, g, false, b);
    } else {
        solve_lower(c, columns, sides, adjoint_if(true, g), false, b, false);
        apply_q(c, rows, columns, sides, g, tau, false, b);
    }

    int32_t info = first_zero_on_diagonal(c, columns, a);
    place rows_of_x = minimises ? columns : rows;
    if (largest == 0) {
        clear(c, rows, sides, b);
        info = 0;
    } else {
        scale_by_power(c, rows_of_x, sides, b, a_exponent - b_exponent);
        scale_by_power(c, rows - rows_of_x, sides, part_from(b, rows_of_x, 0), -b_exponent);
    }
    meet(c);
    return info;
}
