/* The arrays of one problem. Every worker fills them with the same numbers. */
#ifndef CLI_OPERANDS_H
#define CLI_OPERANDS_H

#include "problem.h"

#include <stdint.h>

#define ALPHA 1.5
#define BETA 0.5

union scalar {
    float as_float[2];
    double as_double[2];
};

/* Only the output is ever written: an in-place routine gets a copy of its operand there. */
struct operands {
    struct problem problem;
    union scalar alpha, beta;
    void *a, *input, *addend, *output;
    size_t output_bytes;
    size_t period; /* a, input and addend hold at most this many elements, which then repeat */
    void *handle;  /* of the library that is called; null on the CPU */
};

/* Returns false, leaving a null, when there is no memory. */
bool create_operands(struct operands *operands, const struct problem *problem);
/* The same with a period: only for a check, and as the pattern of the arrays on a GPU. */
bool create_periodic_operands(struct operands *operands, const struct problem *problem,
                              size_t period);
void destroy_operands(struct operands *operands);

/* The operand that an in-place routine overwrites. */
const void *overwritten_operand(const struct operands *operands);
/* Copies that operand to the output. */
void load_output(const struct operands *operands);
/* Fills the output with NaN, so that an element that is not written shows. */
void poison_output(const struct operands *operands);
/* Makes A so nearly the identity that x = op(A) x can be repeated without x running off to
 * infinity or to the subnormals, where arithmetic takes a different time. */
void make_a_near_identity(const struct operands *operands);

/* Element i of one of the arrays. */
long double _Complex element_at(const struct problem *problem, const void *array, size_t i);

/* Memory that starts on a cache line, or null. */
void *allocate_aligned(size_t bytes);
/* Advances the state and returns 32 random bits. */
uint32_t next_random(uint64_t *state);

#endif
