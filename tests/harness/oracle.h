/* Holds the result of a case of level 2 or 3 to the definitions in reference/. */
#pragma once

#include "operand.h"
#include "verdict.h"

/* The result is packed in column-major order. On the first element that is wrong, this describes it
 * and returns false. */
bool oracle_accepts(const struct test_case *c, const struct value *result,
                    char problem[PROBLEM_SIZE]);

/* The same, for a caller that has the images from before the call, which saves making them. */
bool oracle_accepts_images(const struct test_case *c, const struct image images[ROLES],
                           const struct value *result, char problem[PROBLEM_SIZE]);
