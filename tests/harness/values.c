#include "values.h"

#include "random.h"

#include <math.h>

/* An odd multiple of 2^-24 or 2^-53 between -1 and 1: never zero. */
static double random_real(int64_t type, uint64_t bits) {
    if (is_single(type)) return (double)(((int64_t)bits >> 39) | 1) * 0x1p-24;
    return (double)(((int64_t)bits >> 10) | 1) * 0x1p-53;
}

static double random_integer(uint64_t bits) {
    static const double integers[] = {-3, -2, -1, -0.0, 0, 1, 2, 3};
    return integers[bits % 8];
}

static struct value random_value(const struct test_case *c, uint64_t bits) {
    const bool integers = c->data == DATA_INTEGERS;
    struct value v = {integers ? random_integer(bits) : random_real(c->type, bits), 0};
    if (is_complex(c->type)) {
        bits = hash_pair(bits, 0);
        v.im = integers ? random_integer(bits) : random_real(c->type, bits);
    }
    return v;
}

/* g(l) is huge or tiny. With A(i,j) scaled by g(i) g(j) and x(j) by 1/g(j), the right products
 * are in range, and g^3, which a spare lane may form, is not. */
static double grade(const struct test_case *c, int64_t l, bool inverse) {
    if ((hash_pair(c->seed, l) & 1) == inverse) return is_single(c->type) ? 0x1p45 : 0x1p350;
    return is_single(c->type) ? 0x1p-45 : 0x1p-350;
}

static double scale_of(const struct test_case *c, enum role role, int64_t i, int64_t j) {
    if (c->data == DATA_GRADED && role == ROLE_A) return grade(c, i, false) * grade(c, j, false);
    if (c->data == DATA_GRADED && role == ROLE_X)
        return grade(c, multiplies_from_right(c) ? j : i, true);
    if (c->data == DATA_TINY && role == ROLE_Y) return is_single(c->type) ? 0x1p-122 : 0x1p-1018;
    if (c->data == DATA_TINY) return is_single(c->type) ? 0x1p-62 : 0x1p-510;
    if (c->data == DATA_ZERO_A && role == ROLE_A) return 0;
    if (c->data == DATA_ZERO_X && role == ROLE_X) return 0;
    return 1;
}

struct value input_value(const struct test_case *c, enum role role, int64_t i, int64_t j) {
    const bool transposed = c->entrance == CBLAS_ROWS && (role == ROLE_A || traits_of(c)->level3);
    const uint64_t position = transposed ? ((uint64_t)i << 30) + j : ((uint64_t)j << 30) + i;
    const uint64_t bits = hash_pair((uint64_t)c->seed, position * ROLES + role);
    struct value v = random_value(c, bits);
    if (c->data == DATA_REALS || c->data == DATA_INTEGERS) return v;

    const double scale = scale_of(c, role, i, j);
    v.re *= scale;
    v.im *= scale;
    /* About one special value in each sum, so that some results meet one and some do not. */
    const enum role special_role = c->data == DATA_ZERO_X ? ROLE_A : ROLE_X;
    if (!has_clean_input(c) && role == special_role && (bits >> 8) % (reach_of(c) + 2) == 0)
        v.re = c->data == DATA_INF_IN_X ? INFINITY : NAN;
    return v;
}

static struct value scalar_value(const struct test_case *c, int64_t scalar, struct value integer) {
    static const struct value fixed[] = {
        [SCALAR_ONE] = {1, 0}, [SCALAR_I] = {0, 1}, [SCALAR_ONE_PLUS_I] = {1, 1}};
    struct value v = fixed[scalar];
    if (scalar == SCALAR_ANY && c->data == DATA_INTEGERS) v = integer;
    if (scalar == SCALAR_ANY && c->data != DATA_INTEGERS)
        v = random_value(c, hash_pair(~(uint64_t)c->seed, (int64_t)integer.re));
    if (!is_complex(c->type)) v.im = 0;
    return v;
}

struct value alpha_value(const struct test_case *c) {
    if (traits_of(c)->triangular) return (struct value){1, 0};
    return scalar_value(c, c->alpha, (struct value){-2, 3});
}

struct value beta_value(const struct test_case *c) {
    if (traits_of(c)->triangular) return (struct value){0, 0};
    return scalar_value(c, c->beta, (struct value){3, -1});
}

void value_store(int64_t type, struct value v, bool real_part_only, void *to) {
    const bool both = is_complex(type) && !real_part_only;
    if (is_single(type)) {
        ((float *)to)[0] = (float)v.re;
        if (both) ((float *)to)[1] = (float)v.im;
    } else {
        ((double *)to)[0] = v.re;
        if (both) ((double *)to)[1] = v.im;
    }
}

struct value value_load(int64_t type, const void *from) {
    const float *singles = from;
    const double *doubles = from;
    if (is_single(type)) return (struct value){singles[0], is_complex(type) ? singles[1] : 0};
    return (struct value){doubles[0], is_complex(type) ? doubles[1] : 0};
}
