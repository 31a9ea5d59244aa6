/* What each element of an output should be, worked out in long double. */
#ifndef CLI_DEFINITION_H
#define CLI_DEFINITION_H

#include "operands.h"

typedef long double _Complex number;

struct expectation {
    number value;
    long double tolerance; /* of the error's magnitude */
};

/* |re| + |im| */
long double magnitude(number z);

/* About how many terms an element sums. */
int64_t terms_per_element(const struct problem *problem);

/* For an element that the output's array has room for. */
struct expectation expect(const struct operands *operands, int64_t i, int64_t j);

#endif
