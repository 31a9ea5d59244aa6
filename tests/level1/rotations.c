/* The routines on single numbers: rotg, rotmg and cabs1, over the whole range of each type. */
#include "call.h"
#include "expect.h"

#include "harness/random.h"
#include "reference/vectors.h"

#include <complex.h>
#include <fenv.h>
#include <float.h>
#include <math.h>

enum { BAD_FLAGS = FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO };

static long double epsilon_of(enum type t) { return is_single(t) ? FLT_EPSILON : DBL_EPSILON; }
static long double least_of(enum type t) { return is_single(t) ? FLT_TRUE_MIN : DBL_TRUE_MIN; }
static long double largest_of(enum type t) { return is_single(t) ? FLT_MAX : DBL_MAX; }

typedef long double _Complex wide;

static wide load(enum type type, const void *from) {
    const struct number v = number_load(type, from);
    wide z = v.re;
    __imag__ z = v.im;
    return z;
}

static wide widened(struct ref_sum sum) { return sum.re + sum.im * I; }

static bool is_close(enum type t, wide got, wide wanted) {
    if (cabsl(wanted) * (1 + 8 * epsilon_of(t)) > largest_of(t)) return true;
    return cabsl(got - wanted) <= 8 * epsilon_of(t) * cabsl(wanted) + 2 * least_of(t);
}

/* Zero, an ordinary number, or one from anywhere in the range. */
static long double draw(enum type type, uint64_t *random) {
    const int reach = is_single(type) ? 126 : 1022, digits = is_single(type) ? 23 : 52;
    const int64_t kind = random_between(random, 0, 9);
    const int64_t power = kind < 5    ? random_between(random, -3, 3)
                          : kind == 5 ? reach + 1
                                      : random_between(random, -reach - digits, reach);
    const long double fraction =
        1 + ldexpl(random_between(random, 0, (1LL << digits) - 1), -digits);
    return kind == 0 ? 0 : ldexpl(random_between(random, 0, 1) ? fraction : -fraction, (int)power);
}

static void call_rotg(enum type type, enum entrance entrance, double v[4][2]) {
    const char name[] = {"sdcz"[type], 'r', 'o', 't', 'g', 0};
    any_function *f = function_for(name, entrance);
    if (entrance == NATIVE)
        ((tsr_status(*)(tsr_handle, void *, void *, void *, void *))f)(NULL, v[0], v[1], v[2],
                                                                       v[3]);
    else
        ((void (*)(void *, void *, void *, void *))f)(v[0], v[1], v[2], v[3]);
}

/* What a real rotg leaves in b, from which c and s can be rebuilt. */
static wide packed_rotation(wide a, wide b, wide c, wide s) {
    if (b == 0 || cabsl(a) > cabsl(b)) return s;
    return c == 0 ? 1 : 1 / c;
}

static void try_rotg(enum type type, enum entrance entrance, uint64_t *random) {
    double v[4][2] = {{0}};
    for (int i = 0; i < 2; i++) {
        struct number z = {draw(type, random), 0};
        z.im = z.re == 0 ? 0 : draw(type, random);
        number_store(type, z, v[i]);
    }
    const wide a = load(type, v[0]), b = load(type, v[1]);
    snprintf(context, sizeof context, "%crotg(%La%+Lai, %La%+Lai)", "sdcz"[type], creall(a),
             cimagl(a), creall(b), cimagl(b));
    const long double length = hypotl(cabsl(a), cabsl(b));
    const enum ref_type precision = reference_type(type);
    const struct ref_givens wanted =
        ref_make_rotation(precision, ref_load(precision, v[0], 0), ref_load(precision, v[1], 0));
    feclearexcept(FE_ALL_EXCEPT);
    call_rotg(type, entrance, v);
    const int raised = fetestexcept(BAD_FLAGS);
    const wide got_c = load(real_type(type), v[2]), got_s = load(type, v[3]);
    EXPECT(is_close(type, load(type, v[0]), widened(wanted.r)));
    EXPECT(is_close(type, got_c, widened(wanted.cosine)));
    EXPECT(is_close(type, got_s, widened(wanted.sine)));
    const wide z = is_complex(type) ? b : packed_rotation(a, b, got_c, got_s);
    EXPECT(is_close(type, load(type, v[1]), z));
    EXPECT(!raised || length > largest_of(type) * 0.99L || cabsl(z) > largest_of(type) * 0.99L);
}

/* v is d1, d2, x1, y1 and param. Returns the flags that the call raised. */
static int call_rotmg(enum type type, enum entrance entrance, long double v[9]) {
    double stored[9];
    char *p[9];
    for (int i = 0; i < 9; i++) {
        p[i] = (char *)stored + i * real_bytes(type);
        number_store(type, (struct number){v[i], 0}, p[i]);
    }
    any_function *f = function_for(type == TYPE_S ? "srotmg" : "drotmg", entrance);
    feclearexcept(FE_ALL_EXCEPT);
    if (entrance == NATIVE)
        ((tsr_status(*)(tsr_handle, void *, void *, void *, void *, void *))f)(NULL, p[0], p[1],
                                                                               p[2], p[3], p[4]);
    else if (entrance < CBLAS)
        ((void (*)(void *, void *, void *, void *, void *))f)(p[0], p[1], p[2], p[3], p[4]);
    else if (type == TYPE_S)
        ((void (*)(void *, void *, void *, float, void *))f)(p[0], p[1], p[2], *(float *)p[3],
                                                             p[4]);
    else
        ((void (*)(void *, void *, void *, double, void *))f)(p[0], p[1], p[2], *(double *)p[3],
                                                              p[4]);
    const int raised = fetestexcept(BAD_FLAGS);
    for (int i = 0; i < 9; i++) v[i] = number_load(type, p[i]).re;
    return raised;
}

enum { UNTOUCHED = 77 };

/* Does to v what rotmg must, and returns the determinant of H. */
static long double expect_rotmg(long double v[9]) {
    const struct ref_modified_givens g =
        ref_make_modified_rotation((double)v[0], (double)v[1], (double)v[2], (double)v[3]);
    v[0] = g.d1.re;
    v[1] = g.d2.re;
    v[2] = g.x.re;
    v[4] = g.flag;
    if (g.flag == -1 || g.flag == 1) {
        v[5] = g.h11.re;
        v[8] = g.h22.re;
    }
    if (g.flag == -1 || g.flag == 0) {
        v[6] = g.h21.re;
        v[7] = g.h12.re;
    }
    return g.determinant;
}

static void try_rotmg(enum type type, enum entrance entrance, uint64_t *random) {
    long double got[9], wanted[9];
    for (int i = 0; i < 9; i++) {
        double stored = 0;
        long double value = i < 4 ? draw(type, random) : UNTOUCHED;
        if (i < 2 && random_between(random, 0, 7)) value = fabsl(value);
        if (i < 2 && !random_between(random, 0, 9))
            value = ldexpl(1, 24 * (int)random_between(random, -3, 3));
        number_store(type, (struct number){value, 0}, &stored);
        got[i] = wanted[i] = number_load(type, &stored).re;
    }
    snprintf(context, sizeof context, "%crotmg(%La, %La, %La, %La)", "sd"[type], got[0], got[1],
             got[2], got[3]);
    const long double determinant = expect_rotmg(wanted);
    const int raised = call_rotmg(type, entrance, got);
    /* Cancellation magnifies errors; and rounding decides on which side of a step a weight lies. */
    if (determinant < 0.5 || (determinant != 1 && fabsl(determinant - 1) < 4 * DBL_EPSILON)) return;
    bool overflows = false;
    for (int i = 0; i < 9; i++) {
        EXPECT(is_close(type, got[i], wanted[i]));
        overflows |= fabsl(wanted[i]) > largest_of(type) * 0.99L;
    }
    EXPECT(!raised || overflows);
}

static void special_values(enum type type) {
    static const long double values[] = {0, 1, -1, 1e30L, INFINITY, -INFINITY, NAN};
    const int64_t count = COUNT(values);
    snprintf(context, sizeof context, "special values in %c", "sd"[type]);
    for (int64_t i = 0; i < count * count * count * count; i++) {
        long double v[9] = {values[i % count], values[i / count % count],
                            values[i / count / count % count], values[i / count / count / count],
                            UNTOUCHED};
        call_rotmg(type, FORTRAN, v);
        EXPECT(v[4] >= -2 && v[4] <= 1);
    }
    for (int which = 0; which < 4; which++) {
        const enum type either = type + which / 2 * TYPE_C;
        double v[4][2];
        for (int i = 0; i < 2; i++)
            number_store(either, (struct number){i == which % 2 ? NAN : 1, 0}, v[i]);
        call_rotg(either, FORTRAN, v);
        for (int i = 0; i < 4; i++) EXPECT(i == 1 || isnan(number_load(type, v[i]).re));
    }
}

static void cabs1(enum entrance entrance) {
    snprintf(context, sizeof context, "cabs1 through entrance %d", entrance);
    any_function *f = function_for("scabs1", entrance), *g = function_for("dcabs1", entrance);
    const float c[] = {-3, 0.5F};
    const double z[] = {0.25, -4};
    float single = 0;
    double twice = 0;
    if (entrance >= SUBROUTINE) {
        ((void (*)(const void *, void *))f)(c, &single);
        ((void (*)(const void *, void *))g)(z, &twice);
    } else {
        single = ((float (*)(const void *))f)(c);
        twice = ((double (*)(const void *))g)(z);
    }
    EXPECT(single == 3.5 && twice == 4.25);
}

int main(void) {
    uint64_t random = 1;
    for (int i = 0; i < 40000; i++) {
        try_rotg(i % TYPES, i / TYPES % SUBROUTINE, &random);
        try_rotmg(i % 2, i / 2 % SUBROUTINE, &random);
    }
    special_values(TYPE_S);
    special_values(TYPE_D);
    for (int entrance = FORTRAN; entrance < ENTRANCES; entrance++) cabs1(entrance);
    return summary();
}
