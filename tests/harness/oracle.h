/* The definitions of the routines, in long double. Knows nothing of storage or of the library. */
#pragma once

#include "values.h"

enum { PROBLEM_SIZE = 320 };

/* Compares a result, packed in column-major order, with the definition. On the first element that
 * is wrong, describes it and returns false. */
bool oracle_accepts(const struct test_case *c, const struct value *result,
                    char problem[PROBLEM_SIZE]);
