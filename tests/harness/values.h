/* The numbers of a case. Each is a function of the seed and its position, exact in the case's type,
 * so that it is the same for every stride, machine and rounding mode. */
#pragma once

#include "form.h"

struct value {
    double re, im;
};

/* Element (i, j) of an input, as it is stored. */
struct value input_value(const struct test_case *c, enum role role, int64_t i, int64_t j);
/* Element (i, j) of A or X, which may be a mirror image or on a unit or real diagonal. */
struct value matrix_value(const struct test_case *c, enum role role, int64_t i, int64_t j);
/* A routine that does not take them has the values that its operation implies. */
struct value alpha_value(const struct test_case *c);
struct value beta_value(const struct test_case *c);
bool has_real_alpha(const struct test_case *c);
bool has_real_beta(const struct test_case *c);

/* Whether the call reads A and X, and whether the reference returns without touching the output. */
bool has_product(const struct test_case *c);
bool returns_at_once(const struct test_case *c);

static inline bool is_zero(struct value v) { return v.re == 0 && v.im == 0; }
static inline struct value conjugate(struct value v) { return (struct value){v.re, -v.im}; }
/* Whether all that the call uses is finite. */
static inline bool has_clean_input(const struct test_case *c) { return c->data < DATA_INF_IN_X; }

/* Stores one element, or only its real part. */
void value_store(int64_t type, struct value v, bool real_part_only, void *to);
struct value value_load(int64_t type, const void *from);
