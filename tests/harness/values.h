/* The numbers of a case. Each is a function of the seed and its position, exact in the case's type,
 * so that it is the same for every stride, machine and rounding mode. */
#pragma once

#include "form.h"
#include "random.h"

struct value {
    double re, im;
};

/* An odd multiple of 2^-24 or 2^-53 between -1 and 1: never zero. */
static inline double random_real(int64_t type, uint64_t bits) {
    if (is_single(type)) return (double)(((int64_t)bits >> 39) | 1) * 0x1p-24;
    return (double)(((int64_t)bits >> 10) | 1) * 0x1p-53;
}

static inline double random_integer(uint64_t bits) {
    static const double integers[] = {-3, -2, -1, -0.0, 0, 1, 2, 3};
    return integers[bits % 8];
}

static inline bool has_integers(const struct test_case *c) {
    return c->data == DATA_INTEGERS || c->data == DATA_EXTREME;
}

static inline struct value random_value(const struct test_case *c, uint64_t bits) {
    const bool integers = has_integers(c);
    struct value v = {integers ? random_integer(bits) : random_real(c->type, bits), 0};
    if (is_complex(c->type)) {
        bits = hash_pair(bits, 0);
        v.im = integers ? random_integer(bits) : random_real(c->type, bits);
    }
    return v;
}

static inline uint64_t bits_at(const struct test_case *c, enum role role, int64_t i, int64_t j) {
    return hash_pair((uint64_t)c->seed, (((uint64_t)j << 30) + i) * ROLES + role);
}

/* For a solve, or for data other than plain reals and integers. */
struct value adjusted_value(const struct test_case *c, enum role role, int64_t i, int64_t j);

/* Element (i, j) of an input, as it is stored. Much of the tests' time is spent here. */
__attribute__((always_inline)) static inline struct value
input_value(const struct test_case *c, enum role role, int64_t i, int64_t j) {
    if (c->data > DATA_INTEGERS || is_solve(c)) return adjusted_value(c, role, i, j);
    return random_value(c, bits_at(c, role, i, j));
}

/* A routine that does not take them has the values that its operation implies. */
struct value alpha_value(const struct test_case *c);
struct value beta_value(const struct test_case *c);
bool has_real_alpha(const struct test_case *c);
bool has_real_beta(const struct test_case *c);

/* Whether the call reads A and X, and whether the reference returns without touching the output. */
bool has_product(const struct test_case *c);
bool returns_at_once(const struct test_case *c);

static inline struct ref_value reference_value(struct value v) {
    return (struct ref_value){v.re, v.im};
}
static inline bool is_zero(struct value v) { return v.re == 0 && v.im == 0; }
static inline struct value conjugate(struct value v) { return (struct value){v.re, -v.im}; }
/* Whether all that the call uses is finite. */
static inline bool has_clean_input(const struct test_case *c) { return c->data < DATA_INF_IN_X; }

/* Stores one element, or only its real part. */
static inline void value_store(int64_t type, struct value v, bool real_part_only, void *to) {
    const bool both = is_complex(type) && !real_part_only;
    if (is_single(type)) {
        ((float *)to)[0] = (float)v.re;
        if (both) ((float *)to)[1] = (float)v.im;
    } else {
        ((double *)to)[0] = v.re;
        if (both) ((double *)to)[1] = v.im;
    }
}

static inline struct value value_load(int64_t type, const void *from) {
    const struct ref_value v = ref_load(reference_type(type), from, 0);
    return (struct value){v.re, v.im};
}
