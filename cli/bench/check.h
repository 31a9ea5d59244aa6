/* Compares an output with the routine's definition, worked out in long double. */
#ifndef CLI_CHECK_H
#define CLI_CHECK_H

#include "operands.h"

/* Returns false if the output is wrong, and then describes one wrong element. */
bool check_output(const struct operands *operands, char *description, size_t description_bytes);

/* Elements are numbered column by column, and each takes as long to test as so many products. */
typedef bool element_test(const void *context, size_t place);
/* Tests the corners, and one element from each of many equal stretches, until one fails.
 * Returns its place, or count. */
size_t find_wrong_sample(size_t rows, size_t count, size_t terms, element_test *passes,
                         const void *context);

#endif
