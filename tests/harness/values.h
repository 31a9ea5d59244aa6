/* The numbers of a case. Each is a function of the seed and its position, exact in the case's type,
 * so that it is the same for every stride, machine and rounding mode. */
#pragma once

#include "case.h"

struct value {
    double re, im;
};

/* OUT = alpha A X + beta Y. X stands for B too, and Y for C. */
enum role { ROLE_A, ROLE_X, ROLE_Y, ROLE_OUT, ROLES };

/* Element (i, j) of an input; a vector is one column. A row-major case has the transposes of the
 * column-major case's matrices, so that both hold the same bytes. */
struct value input_value(const struct test_case *c, enum role role, int64_t i, int64_t j);
struct value alpha_value(const struct test_case *c);
struct value beta_value(const struct test_case *c);

static inline bool is_zero(struct value v) { return v.re == 0 && v.im == 0; }
/* Whether all that the call uses is finite. */
static inline bool has_clean_input(const struct test_case *c) { return c->data < DATA_INF_IN_X; }

/* Stores one element, or only its real part. */
void value_store(int64_t type, struct value v, bool real_part_only, void *to);
struct value value_load(int64_t type, const void *from);
