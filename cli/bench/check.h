/* Compares an output with the routine's definition, worked out in long double. */
#ifndef CLI_CHECK_H
#define CLI_CHECK_H

#include "operands.h"

/* Returns false if the output is wrong, and then describes one wrong element. */
bool check_output(const struct operands *operands, char *description, size_t description_bytes);

#endif
