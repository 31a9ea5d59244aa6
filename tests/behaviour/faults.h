/* The ways to break a call's flags, sizes and strides, and the names of its arguments. */
#pragma once

#include "harness/call.h"

struct fault {
    char name[8];
    int place;  /* in the Fortran call, from 1; CBLAS's order is 0 */
    int number; /* its place in the equivalent column-major call */
    int64_t *argument, value;
};

enum { MOST_FAULTS = 12 };

/* For a call whose leading dimensions are the least allowed. Returns how many there are. */
int list_faults(struct call *call, struct fault faults[MOST_FAULTS]);

/* As a native call's messages have it. */
char operand_name(const struct test_case *c, enum role role);
bool is_matrix(const struct test_case *c, enum role role);
bool has_stride(const struct test_case *c, enum role role);

/* The routine's name as xerbla_ or cblas_xerbla is to get it, without padding. */
void name_for_handler(const struct call *call, char name[SYMBOL_SIZE]);
