/* rotg and rotmg, in double. Numbers far from 1 are first split into a fraction and a power of two,
 * so that only a result that is itself out of range can overflow or underflow. The CPU and the
 * GPU's kernels share this, so a complex number is passed as its two reals. */
#pragma once

#include "core/vector.h"

#include <math.h>

/* A product or quotient of six such numbers is normal. */
INLINE bool is_moderate(double x) {
    return isless(fabs(x), 0x1p150) && isgreater(fabs(x), 0x1p-150);
}

/* The power of two to take out of x, a `real`, if any. Every float is moderate. */
INLINE int excess_of(double x) {
    return REAL_BYTES == 4 || is_moderate(x) || x == 0 || !isfinite(x) ? 0 : ilogb(x);
}

INLINE double times_two_to(int power, double x) { return power ? ldexp(x, power) : x; }

/* The one of larger magnitude, with its sign. */
INLINE double larger(double a, double b) { return isgreater(fabs(a), fabs(b)) ? a : b; }

#if IS_COMPLEX
typedef struct {
    double re, im;
} double_pair;

INLINE double_pair scaled_pair(const real *z, int power) {
    return (double_pair){times_two_to(power, z[0]), times_two_to(power, z[1])};
}

INLINE double squared(double_pair z) { return z.re * z.re + z.im * z.im; }

INLINE void store_parts(real *z, double re, double im) {
    z[0] = (real)re;
    z[1] = (real)im;
}

/* With h = sqrt(|a|^2 + |b|^2) and u = a/|a| (1 if a is 0): c = |a|/h, s = u conj(b)/h, r = uh. */
INLINE void find_rotation(real *a, real *b, real *c, real *s) {
    if (b[0] == 0 && b[1] == 0) {
        *c = 1;
        store_parts(s, 0, 0);
        return;
    }
    /* a has a scale of its own for u, since the common one might flush it to 0. */
    double largest_of_a = larger(a[0], a[1]);
    int power_of_a = excess_of(largest_of_a);
    int power = excess_of(larger(largest_of_a, larger(b[0], b[1])));
    double_pair x = scaled_pair(a, -power_of_a);
    double_pair y = scaled_pair(b, -power);
    double size_of_a = sqrt(squared(x));
    double length = sqrt(squared(scaled_pair(a, -power)) + squared(y));
    double_pair u =
        size_of_a == 0 ? (double_pair){1, 0} : (double_pair){x.re / size_of_a, x.im / size_of_a};
    *c = (real)times_two_to(power_of_a - power, size_of_a / length);
    store_parts(s, (u.re * y.re + u.im * y.im) / length, (u.im * y.re - u.re * y.im) / length);
    store_parts(a, times_two_to(power, u.re * length), times_two_to(power, u.im * length));
}
#else
/* r has the sign of the larger of a and b; c = a/r and s = b/r. b becomes s if a is the larger, and
 * else 1/c, or 1 if c is 0. */
INLINE void find_rotation(real *first, real *second, real *cosine, real *sine) {
    double a = *first;
    double b = *second;
    /* These stand if either of the two is 0. */
    real c = b == 0 ? 1 : 0;
    real s = b == 0 ? 0 : 1;
    double r = b == 0 ? a : b;
    if (a != 0 && b != 0) {
        int power = excess_of(larger(a, b));
        double x = times_two_to(-power, a);
        double y = times_two_to(-power, b);
        double length = copysign(sqrt(x * x + y * y), larger(a, b));
        c = (real)(x / length);
        s = (real)(y / length);
        r = times_two_to(power, length);
    }
    *first = (real)r;
    if (b == 0 || isgreater(fabs(a), fabs(b)))
        *second = s;
    else
        *second = c != 0 ? 1 / c : 1;
    *cosine = c;
    *sine = s;
}

/* fraction * 2^power */
typedef struct {
    double fraction;
    int power;
} split_real;

/* With a constant `moderate`, the powers are all 0 and their arithmetic folds away. */
INLINE split_real taken_apart(double x, bool moderate) {
    int power = moderate ? 0 : excess_of(x);
    return (split_real){times_two_to(-power, x), power};
}

INLINE split_real times(split_real a, split_real b) {
    return (split_real){a.fraction * b.fraction, a.power + b.power};
}

INLINE split_real over(split_real a, split_real b) {
    return (split_real){a.fraction / b.fraction, a.power - b.power};
}

/* a * 2^more */
INLINE double joined(split_real a, int more) { return times_two_to(a.power + more, a.fraction); }

/* |a| > |b| */
INLINE bool exceeds(split_real a, split_real b) {
    if (a.power < b.power) return isgreater(fabs(joined(a, -b.power)), fabs(b.fraction));
    return isgreater(fabs(a.fraction), fabs(joined(b, -a.power)));
}

/* A weight is kept strictly between 2^-24 and 2^24, in steps of 2^24. Returns the power of two, a
 * multiple of 12, by whose square it must be divided. */
INLINE int rescaling_of(split_real weight) {
    enum { STEP = 24 };
    double size = fabs(weight.fraction);
    if (size == 0 || !isfinite(size)) return 0;
    if (weight.power == 0 && size > 0x1p-24 && size < 0x1p24) return 0;
    int above = 0; /* 2^(above - 1) <= |weight| < 2^above */
    bool is_power_of_two = frexp(size, &above) == 0.5;
    above += weight.power;
    int log2_toward_zero = above > 0 || is_power_of_two ? above - 1 : above;
    return log2_toward_zero / STEP * (STEP / 2);
}

INLINE void set_all_to_zero(const transform_setup *g) {
    g->parameters[H_FLAG] = ALL_GIVEN;
    for (int entry = H11; entry <= H22; entry++) g->parameters[entry] = 0;
    *g->d1 = 0;
    *g->d2 = 0;
    *g->x = 0;
}

/* H is (1, d2 y / d1 x; -y/x, 1) if d1 x^2 outweighs d2 y^2, and else (d1 x / d2 y, 1; -1, x/y),
 * which trades the weights. Both weights are then divided by det H. */
INLINE void find_nontrivial_transform(const transform_setup *g, bool moderate) {
    split_real d1 = taken_apart(*g->d1, moderate);
    split_real d2 = taken_apart(*g->d2, moderate);
    split_real x = taken_apart(*g->x, moderate);
    split_real y = taken_apart(*g->y, moderate);
    split_real p1 = times(d1, x);
    split_real p2 = times(d2, y);
    bool keeps = exceeds(times(p1, x), times(p2, y)); /* the weights in their places */

    split_real one = {1, 0};
    split_real h11 = keeps ? one : over(p1, p2);
    split_real h21 = keeps ? over((split_real){-y.fraction, y.power}, x) : (split_real){-1, 0};
    split_real h12 = keeps ? over(p2, p1) : one;
    split_real h22 = keeps ? one : over(x, y);
    split_real determinant = {joined(times(h11, h22), 0) - joined(times(h12, h21), 0), 0};
    bool weight_turns_negative =
        keeps ? !isgreater(determinant.fraction, 0) : isless(d2.fraction, 0);
    if (weight_turns_negative) {
        set_all_to_zero(g);
        return;
    }

    /* A row of H grows by the root of what its weight shrinks by. */
    split_real first = over(keeps ? d1 : d2, determinant);
    split_real second = over(keeps ? d2 : d1, determinant);
    int row1 = rescaling_of(first);
    int row2 = rescaling_of(second);
    *g->d1 = (real)joined(first, -2 * row1);
    *g->d2 = (real)joined(second, -2 * row2);
    *g->x = (real)joined(times(keeps ? x : y, determinant), row1);

    /* Only the entries that the flag does not imply are written. */
    bool rescaled = row1 != 0 || row2 != 0;
    int unscaled_flag = keeps ? UNIT_DIAGONAL : UNIT_OFF_DIAGONAL;
    g->parameters[H_FLAG] = (real)(rescaled ? ALL_GIVEN : unscaled_flag);
    if (rescaled || !keeps) {
        g->parameters[H11] = (real)joined(h11, row1);
        g->parameters[H22] = (real)joined(h22, row2);
    }
    if (rescaled || keeps) {
        g->parameters[H12] = (real)joined(h12, row1);
        g->parameters[H21] = (real)joined(h21, row2);
    }
}

INLINE void find_transform(const transform_setup *g) {
    if (isless(*g->d1, 0))
        set_all_to_zero(g);
    else if (*g->d2 == 0 || *g->y == 0)
        g->parameters[H_FLAG] = IDENTITY;
    else if (REAL_BYTES == 4 || (is_moderate(*g->d1) && is_moderate(*g->d2) && is_moderate(*g->x) &&
                                 is_moderate(*g->y)))
        find_nontrivial_transform(g, true);
    else
        find_nontrivial_transform(g, false);
}
#endif
