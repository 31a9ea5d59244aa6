#include "values.h"

#include "random.h"

#include <math.h>

static struct value scaled(struct value v, double scale) {
    return (struct value){v.re * scale, v.im * scale};
}

/* g(l) is huge or tiny: g^2 is in range, and g^3, which a spare lane may form, is not. */
static double grade(const struct test_case *c, int64_t l) {
    if (hash_pair(c->seed, l) & 1) return is_single(c->type) ? 0x1p-45 : 0x1p-350;
    return is_single(c->type) ? 0x1p45 : 0x1p350;
}

/* For position l of a line, such that the products that the routine needs are in range. */
static double graded_scale(const struct test_case *c, enum role role, int64_t line, int64_t l) {
    if (is_solve(c)) return role == ROLE_A ? grade(c, line) / grade(c, l) : grade(c, l);
    if (!is_update(c)) return role == ROLE_A ? grade(c, line) * grade(c, l) : 1 / grade(c, l);
    if (!takes(c, 'T') && traits_of(c)->operation != RANK_KX) return grade(c, line);
    /* Huge rows of A meet huge columns of B only in the half that is not asked for. */
    const bool early = line < (int64_t)(hash_pair(c->seed, 0) % c->n);
    if (early != ((role == ROLE_A) == (c->uplo == TSR_LOWER))) return 1;
    return is_single(c->type) ? 0x1p80 : 0x1p600;
}

static double scale_of(const struct test_case *c, enum role role, int64_t i, int64_t j) {
    if (c->data == DATA_GRADED && role != ROLE_Y)
        return lines_are_columns(c, role) ? graded_scale(c, role, j, i)
                                          : graded_scale(c, role, i, j);
    if (c->data == DATA_TINY && role == (is_solve(c) ? ROLE_X : ROLE_Y))
        return is_single(c->type) ? 0x1p-122 : 0x1p-1018;
    if (c->data == DATA_TINY && !is_solve(c)) return is_single(c->type) ? 0x1p-62 : 0x1p-510;
    if (c->data == DATA_ZERO_A && role == ROLE_A) return is_solve(c) && i == j;
    if (c->data == DATA_ZERO_X && role == ROLE_X) return 0;
    return 1;
}

/* About one special value in each sum, so that some results meet one and some do not. In a solve,
 * it spoils all that follows, so there is about one in each system. */
static bool is_special(const struct test_case *c, enum role role, uint64_t bits) {
    const bool in_a = c->data == DATA_ZERO_X || traits_of(c)->operation == RANK_K;
    if (c->data == DATA_INF_IN_X && role == ROLE_Y) return (bits >> 8) % 16 == 0;
    if (has_clean_input(c) || role != (in_a ? ROLE_A : ROLE_X)) return false;
    const int64_t lines = is_solve(c) && in_a ? order_of(c) / 2 + 1 : 1;
    return (bits >> 8) % ((is_solve(c) && !in_a ? order_of(c) : lines * reach_of(c)) + 2) == 0;
}

/* A diagonal of 1 to 2, beside elements that shrink as the root of their number, keeps a solution
 * about as large as its right-hand side. */
static struct value well_conditioned(const struct test_case *c, struct value v, bool diagonal) {
    if (!diagonal) return scaled(v, 1.0 / (1 << (65 - __builtin_clzll(reach_of(c) | 1)) / 2));
    double *part = fabs(v.re) >= fabs(v.im) ? &v.re : &v.im;
    *part += copysign(1, *part);
    if (is_single(c->type)) *part = (float)*part;
    return v;
}

/* From one line in 2 to one in 32, so that blocks with none, one and many occur. */
static bool is_extreme(const struct test_case *c, int64_t p) {
    return c->data == DATA_EXTREME && c->diag == TSR_NON_UNIT &&
           hash_pair(c->seed, p) % (2 << c->seed % 5) == 0;
}

/* The reciprocal of the first overflows, and that of the second is subnormal. The other two are
 * complex numbers whose squares are out of range. */
static struct value extreme_value(const struct test_case *c, uint64_t bits) {
    static const double singles[] = {0x1p-149, 0x1p117, 0x1p-90, 0x1p70};
    static const double doubles[] = {0x1p-1074, 0x1p1013, 0x1p-600, 0x1p600};
    const uint64_t kind = bits % (is_complex(c->type) ? 4 : 2);
    struct value v = {(double)(1024 + (bits >> 8) % 1024), 0};
    if (bits >> 2 & 1) v.re = -v.re;
    if (is_complex(c->type)) v.im = bits >> 3 & 3 ? (double)((bits >> 20) % 4095) - 2047 : 0;
    if (is_complex(c->type) && bits >> 5 & 1) v = (struct value){v.im, v.re};
    return scaled(v, is_single(c->type) ? singles[kind] : doubles[kind]);
}

/* Division by an ordinary diagonal element is exact. An extreme one is alone on its line. A real
 * solve of level 2 must also get past those whose reciprocals are rounded badly. */
static struct value exact_triangle(const struct test_case *c, int64_t i, int64_t j) {
    static const struct value divisors[] = {{1, 0}, {-1, 0}, {2, 0}, {-2, 0}, {0, 1}, {0, -2}};
    const uint64_t bits = bits_at(c, ROLE_A, i, j);
    if (c->data == DATA_EXTREME && is_extreme(c, lines_are_columns(c, ROLE_A) ? j : i))
        return i == j ? extreme_value(c, bits) : (struct value){0, 0};
    static const double awkward[] = {49, -107, 41, 47, -55, 3};
    if (i == j && !is_complex(c->type) && !traits_of(c)->level3 && bits >> 16 & 1)
        return (struct value){awkward[bits % COUNT(awkward)], 0};
    return i == j ? divisors[bits % (is_complex(c->type) ? 6 : 4)] : random_value(c, bits);
}

/* A's line p times a solution of small integers, which is 1 or -1 where the diagonal is extreme. */
static struct value exact_right_side(const struct test_case *c, int64_t p, int64_t q) {
    const struct span span = span_of_line(c, p);
    const bool column = lines_are_columns(c, ROLE_A);
    struct value sum = {0, 0};
    for (int64_t l = span.first; l <= span.last; l++) {
        struct value a = {1, 0};
        if (l != p || c->diag != TSR_UNIT) a = exact_triangle(c, column ? l : p, column ? p : l);
        if (conjugates(c->trans)) a = conjugate(a);
        const uint64_t bits = bits_at(c, ROLE_OUT, l, q);
        const struct value x =
            is_extreme(c, l) ? (struct value){bits & 1 ? 1 : -1, 0} : random_value(c, bits);
        sum.re += a.re * x.re - a.im * x.im;
        sum.im += a.re * x.im + a.im * x.re;
    }
    return sum;
}

struct value adjusted_value(const struct test_case *c, enum role role, int64_t i, int64_t j) {
    if (is_solve(c) && has_integers(c)) {
        if (role == ROLE_A) return exact_triangle(c, i, j);
        return multiplies_from_right(c) ? exact_right_side(c, j, i) : exact_right_side(c, i, j);
    }
    const uint64_t bits = bits_at(c, role, i, j);
    struct value v = random_value(c, bits);
    if (is_solve(c) && role == ROLE_A) v = well_conditioned(c, v, i == j);
    if (c->data == DATA_REALS) return v;

    v = scaled(v, scale_of(c, role, i, j));
    if (is_special(c, role, bits)) v.re = c->data == DATA_INF_IN_X ? INFINITY : NAN;
    return v;
}

bool has_real_alpha(const struct test_case *c) {
    return !is_complex(c->type) || (is_hermitian(c) && traits_of(c)->operation == RANK_K);
}

bool has_real_beta(const struct test_case *c) {
    return !is_complex(c->type) || (is_hermitian(c) && is_update(c));
}

static struct value scalar_value(const struct test_case *c, int64_t scalar, struct value integer,
                                 bool real) {
    static const struct value fixed[] = {
        [SCALAR_ONE] = {1, 0}, [SCALAR_I] = {0, 1}, [SCALAR_ONE_PLUS_I] = {1, 1}};
    struct value v = fixed[scalar];
    if (scalar == SCALAR_ANY && has_integers(c)) v = integer;
    if (scalar == SCALAR_ANY && !has_integers(c))
        v = random_value(c, hash_pair(~(uint64_t)c->seed, (int64_t)integer.re));
    if (real || (scalar == SCALAR_ANY && c->seed % 3 == 0)) v.im = 0;
    return v;
}

/* A huge right-hand side allows no other alpha than 1. */
struct value alpha_value(const struct test_case *c) {
    if (!takes(c, 'a') || c->data == DATA_EXTREME) return (struct value){1, 0};
    return scalar_value(c, c->alpha, (struct value){-2, 3}, has_real_alpha(c));
}

struct value beta_value(const struct test_case *c) {
    if (!takes(c, 'b')) return (struct value){is_update(c), 0};
    return scalar_value(c, c->beta, (struct value){3, -1}, has_real_beta(c));
}

bool has_product(const struct test_case *c) { return !is_zero(alpha_value(c)) && depth_of(c) > 0; }

bool returns_at_once(const struct test_case *c) {
    if (traits_of(c)->into || has_product(c)) return false;
    const struct value beta = beta_value(c);
    return (beta.re == 1 && beta.im == 0) || (!traits_of(c)->level3 && depth_of(c) == 0);
}
