/* Targets that make other calls than the one that they are given, which must leave the same bits
 * in the same memory. */
#pragma once

#include "target.h"

/* Whether CBLAS has a call in the other order that does the same on the same bytes. It has none
 * where that would need a matrix or vector conjugated but not transposed. */
bool has_other_order(const struct test_case *c);
/* Makes that call. */
struct target other_order_target(void);

/* Makes a gemm as nine calls, on the first few, the middle and the last few rows and columns. */
struct target piecewise_target(void);
