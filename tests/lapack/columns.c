/* What one column of a QR factorisation may do to the others. LQ is the same with rows. */
#include "harness/must.h"
#include "harness/random.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>

static int failures;

typedef struct {
    int64_t length, lines; /* of the columns of a QR, or of the rows of an LQ */
    bool is_lq;
} shape;

static void require(bool holds, shape s, const char *what) {
    if (holds) return;
    printf("%s of %" PRId64 " lines of %" PRId64 ": %s\n", s.is_lq ? "LQ" : "QR", s.lines, s.length,
           what);
    failures++;
}

static int64_t place_of(shape s, int64_t i, int64_t line) {
    return s.is_lq ? line + i * s.lines : i + line * s.length;
}

static double *random_matrix(shape s) {
    double *a = must_allocate(s.length * s.lines, sizeof *a);
    for (int64_t i = 0; i < s.length * s.lines; i++)
        a[i] = ldexp((double)(hash_pair(1, i) >> 11), -52) - 1;
    return a;
}

/* ---- NaN and Inf ---- */

static void factor(shape s, double *a, double *tau) {
    must_succeed(s.is_lq ? tsr_dgelqf(NULL, s.lines, s.length, a, s.lines, tau)
                         : tsr_dgeqrf(NULL, s.length, s.lines, a, s.length, tau));
}

static void form_q(shape s, double *a, const double *tau) {
    must_succeed(s.is_lq ? tsr_dorglq(NULL, s.lines, s.length, s.lines, a, s.lines, tau)
                         : tsr_dorgqr(NULL, s.length, s.lines, s.lines, a, s.length, tau));
}

/* The two may have gone by different methods, so they agree only to rounding. */
static bool agree_before(shape s, int64_t end, const double *a, const double *b) {
    for (int64_t line = 0; line < end; line++)
        for (int64_t i = 0; i < s.length; i++)
            if (!(fabs(a[place_of(s, i, line)] - b[place_of(s, i, line)]) < 1e-10)) return false;
    return true;
}

static void check_poison(shape s, int64_t line, double poison) {
    double *clean = random_matrix(s), *spoilt = random_matrix(s);
    double *clean_tau = must_allocate(s.lines, sizeof(double));
    double *spoilt_tau = must_allocate(s.lines, sizeof(double));
    const int64_t last = place_of(s, s.length - 1, line);
    spoilt[last] = poison;

    factor(s, clean, clean_tau);
    factor(s, spoilt, spoilt_tau);
    require(agree_before(s, line, clean, spoilt), s, "an earlier line of the factors changed");
    require(isnan(spoilt_tau[line]), s, "tau is not NaN");
    form_q(s, clean, clean_tau);
    form_q(s, spoilt, spoilt_tau);
    require(agree_before(s, line, clean, spoilt), s, "an earlier line of Q changed");
    require(isnan(spoilt[last]), s, "Q has no NaN");
    free(clean);
    free(spoilt);
    free(clean_tau);
    free(spoilt_tau);
}

/* ---- Both ends of the range ---- */

/* gels must shrink this matrix, whose first line is huge, without losing the second, which is tiny.
 * B is a multiple of the third, for which x is known. */
static void check_scaling(shape s) {
    static const double scales[] = {0x1p980, 0x1p-1000};
    double *a = random_matrix(s), *b = must_allocate(s.length, sizeof *b);
    for (int64_t i = 0; i < s.length; i++) {
        for (int line = 0; line < COUNT(scales); line++) a[place_of(s, i, line)] *= scales[line];
        b[i] = 3 * a[place_of(s, i, 2)];
    }
    int32_t info = -1;
    must_succeed(
        s.is_lq
            ? tsr_dgels(NULL, TSR_TRANS, s.lines, s.length, 1, a, s.lines, b, s.length, &info)
            : tsr_dgels(NULL, TSR_NO_TRANS, s.length, s.lines, 1, a, s.length, b, s.length, &info));
    require(info == 0 && fabs(b[2] - 3) < 1e-10, s, "gels loses a tiny line beside a huge one");
    free(a);
    free(b);
}

int main(void) {
    /* Small, single, narrow and wide blocks, and tall panels in parts. */
    static const int64_t sizes[][2] = {{5, 3},     {100, 3},  {90, 40},  {700, 200},
                                       {1500, 20}, {9000, 5}, {5000, 40}};
    for (int i = 0; i < 2 * COUNT(sizes); i++) {
        const shape s = {sizes[i / 2][0], sizes[i / 2][1], .is_lq = i % 2};
        check_poison(s, 0, NAN);
        check_poison(s, s.lines / 2, INFINITY);
        check_poison(s, s.lines - 1, NAN);
        check_scaling(s);
    }
    return failures > 0;
}
