/* Chooses the elements of a large result that are checked. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef bool element_test(void *context, int64_t i, int64_t j);

/* Tests the corners, and one element from each of many equal stretches, until one fails. A test
 * takes as long as so many terms of a sum. Returns whether all passed. */
bool sample_passes(int64_t rows, int64_t columns, int64_t terms, element_test *passes,
                   void *context);
