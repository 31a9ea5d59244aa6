/* Results that must be exact, or nearly so, where an error bound would allow more. The harnesses
 * hold every routine and back end to the same rules on random cases. */
#include "harness/random.h"
#include "process.h"

#include <cblas.h>
#include <complex.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static void expect_within_2_eps(long double got, long double wanted, long double eps) {
    if (fabsl(got - wanted) > 2 * eps * wanted)
        fail_msg("%.20Lg is %.2Lf eps from %.20Lg", got, fabsl(got - wanted) / wanted / eps,
                 wanted);
}

TEST(nrm2_is_within_2_eps_at_any_length) {
    enum { LONGEST = 10000000 };
    float *singles = malloc(LONGEST * sizeof *singles);
    double *doubles = malloc(LONGEST * sizeof *doubles);
    assert_true(singles && doubles);
    const double values[] = {0.1, 1e-30, 7e30}; /* the last two need a second pass in a float */
    for (int v = 0; v < COUNT(values); v++) {
        const float single = (float)values[v];
        const double wide = pow(values[v], v ? 7 : 1);
        for (int i = 0; i < LONGEST; i++) {
            singles[i] = single;
            doubles[i] = wide;
        }
        for (int n = 10; n <= LONGEST; n *= 10) {
            expect_within_2_eps(cblas_snrm2(n, singles, 1), single * sqrtl(n), FLT_EPSILON);
            expect_within_2_eps(cblas_scnrm2(n / 2, singles, 1), single * sqrtl(n), FLT_EPSILON);
            expect_within_2_eps(cblas_dnrm2(n, doubles, 1), wide * sqrtl(n), DBL_EPSILON);
            expect_within_2_eps(cblas_dznrm2(n / 2, doubles, 1), wide * sqrtl(n), DBL_EPSILON);
        }
    }
    free(singles);
    free(doubles);
}

/* Each small square is under half a unit of the large one, so a plain sum would lose them all. */
TEST(nrm2_keeps_small_terms_beside_a_large_one) {
    enum { N = 30000 };
    static float x[N] = {1};
    for (int i = 1; i < N; i++) x[i] = 0x1p-13F;
    expect_within_2_eps(cblas_snrm2(N, x, 1), sqrtl(1 + (N - 1) * 0x1p-26L), FLT_EPSILON);
}

static double solved(bool single, double a, double b) {
    float x = (float)b;
    if (single)
        cblas_strsv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, 1, &(float){(float)a}, 1,
                    &x, 1);
    else
        cblas_dtrsv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, 1, &a, 1, &b, 1);
    return single ? x : b;
}

/* An odd number of so many bits, times a power of two. */
static double draw_number(int bits, int least_power, int most_power, uint64_t *random) {
    const int64_t digits =
        random_between(random, INT64_C(1) << (bits - 1), (INT64_C(1) << bits) - 1);
    const int power = (int)random_between(random, least_power, most_power);
    return ldexp((double)(digits | 1), power - bits) * (random_between(random, 0, 1) ? 1 : -1);
}

TEST(real_solve_gives_an_exact_quotient_exactly) {
    assert_true(solved(false, 49, 49) == 1);
    const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    uint64_t random = 1;
    for (int turn = 0; turn < 400000; turn++) {
        const bool single = turn % 2;
        const int digits = single ? FLT_MANT_DIG : DBL_MANT_DIG;
        const int reach = single ? 62 : 510; /* so that the product is a normal number */
        const int bits = (int)random_between(&random, 1, digits - 1);
        const double a = draw_number(bits, -reach, turn % 3 ? reach : 4 - reach, &random);
        const double x = draw_number(digits - bits, -reach, reach, &random);
        fesetround(modes[turn / 2 % COUNT(modes)]);
        const double got = solved(single, a, a * x);
        fesetround(FE_TONEAREST);
        if (got != x) fail_msg("%a / %a gave %a, not %a", a * x, a, got, x);
    }
}

static void expect_complex(double complex got, double re, double im) {
    if (creal(got) != re || cimag(got) != im)
        fail_msg("%g%+gi should be %g%+gi", creal(got), cimag(got), re, im);
}

TEST(real_alpha_and_beta_multiply_as_reals) {
    const double complex zero = 0, one = 1, two = 2, b = 1 + I;
    const double complex a = __builtin_complex((double)INFINITY, 1.0);
    double complex c = 0;
    cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, &one, &a, 1, &b, 1, &zero, &c,
                1);
    expect_complex(c, INFINITY, INFINITY);
    c = a;
    cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, &one, &b, 1, &b, 1, &two, &c,
                1);
    expect_complex(c, INFINITY, 4);
    c = a;
    cblas_zscal(1, &two, &c, 1);
    expect_complex(c, INFINITY, 2);
    c = a;
    cblas_ztrmm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasUnit, 1, 1, &two, &b, 1,
                &c, 1);
    expect_complex(c, INFINITY, 2);
    c = a;
    cblas_ztrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasUnit, 1, 1, &two, &b, 1,
                &c, 1);
    expect_complex(c, INFINITY, 2);
}

TEST(conjugate_without_transpose) {
    const double complex zero = 0, one = 1, a = 1 + 2 * I, x = 3;
    double complex y = 0;
    cblas_zgemv(CblasColMajor, CblasConjNoTrans, 1, 1, &one, &a, 1, &x, 1, &zero, &y, 1);
    expect_complex(y, 3, -6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nrm2_is_within_2_eps_at_any_length),
        cmocka_unit_test(nrm2_keeps_small_terms_beside_a_large_one),
        cmocka_unit_test(real_solve_gives_an_exact_quotient_exactly),
        cmocka_unit_test(real_alpha_and_beta_multiply_as_reals),
        cmocka_unit_test(conjugate_without_transpose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
