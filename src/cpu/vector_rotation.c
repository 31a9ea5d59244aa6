/* rotg and rotmg, in double. Numbers far from 1 are first split into a fraction and a power of two,
 * so that only a result that is itself out of range can overflow or underflow. */
#include "cpu/vector.h"

#include <math.h>

/* A product or quotient of six such numbers is normal. */
INLINE bool is_moderate(double x) {
    return isless(fabs(x), 0x1p150) && isgreater(fabs(x), 0x1p-150);
}

/* The power of two to take out of x, if any. */
INLINE int excess_of(double x) { return is_moderate(x) || x == 0 || !isfinite(x) ? 0 : ilogb(x); }

INLINE double times_two_to(int power, double x) { return power ? ldexp(x, power) : x; }
INLINE double larger(double a, double b) { return isgreater(fabs(a), fabs(b)) ? a : b; }

#if IS_COMPLEX
INLINE double_parts scaled(const scalar *z, int power) {
    return (double_parts){times_two_to(power, __real__ * z), times_two_to(power, __imag__ * z)};
}

INLINE double squared(double_parts z) { return z.re * z.re + z.im * z.im; }

INLINE void store_parts(scalar *z, double re, double im) {
    __real__ *z = (real)re;
    __imag__ *z = (real)im;
}

/* With h = sqrt(|a|^2 + |b|^2) and u = a/|a|, or 1 if a is 0: c = |a|/h, s = u conj(b)/h, r = u h.
 */
tsr_status cpu_set_up_rotation(tsr_handle h, const rotation_setup *g) {
    (void)h;
    if (*g->b == 0) {
        *g->c = 1;
        *g->s = 0;
        return TSR_SUCCESS;
    }
    double largest_of_a = larger(__real__ * g->a, __imag__ * g->a);
    int power_of_a = excess_of(largest_of_a);
    int power = excess_of(larger(largest_of_a, larger(__real__ * g->b, __imag__ * g->b)));
    double_parts a = scaled(g->a, -power_of_a);
    double_parts b = scaled(g->b, -power);
    double size_of_a = sqrt(squared(a));
    double length = sqrt(squared(scaled(g->a, -power)) + squared(b));
    double_parts u =
        size_of_a == 0 ? (double_parts){1, 0} : (double_parts){a.re / size_of_a, a.im / size_of_a};
    *g->c = (real)times_two_to(power_of_a - power, size_of_a / length);
    store_parts(g->s, (u.re * b.re + u.im * b.im) / length, (u.im * b.re - u.re * b.im) / length);
    store_parts(g->a, times_two_to(power, u.re * length), times_two_to(power, u.im * length));
    return TSR_SUCCESS;
}
#else
/* r has the sign of the larger of a and b; c = a/r and s = b/r. b becomes s if a is the larger, and
 * else 1/c, or 1 if c is 0. */
tsr_status cpu_set_up_rotation(tsr_handle h, const rotation_setup *g) {
    (void)h;
    double a = *g->a;
    double b = *g->b;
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
    *g->a = (real)r;
    *g->b = b == 0 || isgreater(fabs(a), fabs(b)) ? s : c != 0 ? 1 / c : 1;
    *g->c = c;
    *g->s = s;
    return TSR_SUCCESS;
}

/* fraction * 2^power */
typedef struct {
    double fraction;
    int power;
} split;

INLINE split split_of(double x) { return (split){times_two_to(-excess_of(x), x), excess_of(x)}; }
INLINE split times(split a, split b) { return (split){a.fraction * b.fraction, a.power + b.power}; }
INLINE split over(split a, split b) { return (split){a.fraction / b.fraction, a.power - b.power}; }
INLINE double joined(split a, int more) { return times_two_to(a.power + more, a.fraction); }

static bool exceeds(split a, split b) {
    if (a.power < b.power) return isgreater(fabs(joined(a, -b.power)), fabs(b.fraction));
    return isgreater(fabs(a.fraction), fabs(joined(b, -a.power)));
}

/* A weight is kept strictly between 2^-24 and 2^24, in steps of 2^24. Returns the power of two, a
 * multiple of 12, by whose square it must be divided. */
static int rescaling_of(split weight) {
    enum { STEP = 24 };
    double size = fabs(weight.fraction);
    if (size == 0 || !isfinite(size)) return 0;
    if (weight.power == 0 && size > 0x1p-24 && size < 0x1p24) return 0;
    int above = 0;
    bool exact = frexp(size, &above) == 0.5;
    above += weight.power;
    return (above > 0 ? above - 1 : above - exact) / STEP * (STEP / 2);
}

static void set_all_to_zero(const transform_setup *g) {
    g->parameters[H_FLAG] = ALL_GIVEN;
    for (int entry = H11; entry <= H22; entry++) g->parameters[entry] = 0;
    *g->d1 = *g->d2 = *g->x = 0;
}

/* H is (1, d2 y / d1 x; -y/x, 1) if d1 x^2 outweighs d2 y^2, and else (d1 x / d2 y, 1; -1, x/y),
 * which trades the weights. Both weights are then divided by det H. */
static void set_up_transform(const transform_setup *g) {
    split d1 = split_of(*g->d1);
    split d2 = split_of(*g->d2);
    split x = split_of(*g->x);
    split y = split_of(*g->y);
    split p1 = times(d1, x);
    split p2 = times(d2, y);
    bool keeps = exceeds(times(p1, x), times(p2, y));
    split one = {1, 0};
    split h11 = keeps ? one : over(p1, p2);
    split h21 = keeps ? over((split){-y.fraction, y.power}, x) : (split){-1, 0};
    split h12 = keeps ? over(p2, p1) : one;
    split h22 = keeps ? one : over(x, y);
    split determinant = {joined(times(h11, h22), 0) - joined(times(h12, h21), 0), 0};
    if (keeps ? !isgreater(determinant.fraction, 0) : isless(d2.fraction, 0)) {
        set_all_to_zero(g);
        return;
    }
    split first = over(keeps ? d1 : d2, determinant);
    split second = over(keeps ? d2 : d1, determinant);
    int row1 = rescaling_of(first);
    int row2 = rescaling_of(second);
    *g->d1 = (real)joined(first, -2 * row1);
    *g->d2 = (real)joined(second, -2 * row2);
    *g->x = (real)joined(times(keeps ? x : y, determinant), row1);
    bool rescaled = row1 || row2;
    g->parameters[H_FLAG] = (real)(rescaled ? ALL_GIVEN
                                   : keeps  ? UNIT_DIAGONAL
                                            : UNIT_OFF_DIAGONAL);
    if (rescaled || !keeps) {
        g->parameters[H11] = (real)joined(h11, row1);
        g->parameters[H22] = (real)joined(h22, row2);
    }
    if (rescaled || keeps) {
        g->parameters[H12] = (real)joined(h12, row1);
        g->parameters[H21] = (real)joined(h21, row2);
    }
}

tsr_status cpu_set_up_transform(tsr_handle h, const transform_setup *g) {
    (void)h;
    if (isless(*g->d1, 0))
        set_all_to_zero(g);
    else if (*g->d2 == 0 || *g->y == 0)
        g->parameters[H_FLAG] = IDENTITY;
    else
        set_up_transform(g);
    return TSR_SUCCESS;
}
#endif
