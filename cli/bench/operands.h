/* The arrays of one problem. Every worker fills them with the same numbers. */
#ifndef CLI_OPERANDS_H
#define CLI_OPERANDS_H

#include "problem.h"

/* The rotation that rot and rotm apply, and where rotm's five parameters hold it. */
#define COSINE 0.6
#define SINE 0.8
enum { PLACE_OF_COSINE = 1, PLACE_OF_SINE = 3, ROTM_PARAMETERS = 5 };

/* An element, or rotm's parameters. */
union reals {
    float as_float[ROTM_PARAMETERS];
    double as_double[ROTM_PARAMETERS];
};

/* The output of a function, whatever its type. */
typedef double _Complex function_value;

/* Only the output is ever written: an in-place routine gets a copy of its operand there. */
struct operands {
    struct problem problem;
    union reals alpha, beta, rotation;
    void *a, *input, *addend, *output; /* null if the routine has none */
    size_t output_bytes;
    size_t period; /* a, input and addend hold at most this many elements, which then repeat */
    void *handle;  /* of the library that is called; null on the CPU */
};

/* Returns false, leaving a null output, when there is no memory. */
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
/* Makes A so nearly the identity that a product or solve in place can be repeated without
 * running off to infinity or to the subnormals, where arithmetic takes a different time. */
void make_a_near_identity(const struct operands *operands);

/* Element i of one of the arrays. */
long double _Complex element_at(const struct problem *problem, const void *array, size_t i);

/* Memory that starts on a cache line, or null. */
void *allocate_aligned(size_t bytes);
/* Advances the state and returns 32 random bits. */
uint32_t next_random(uint64_t *state);

#endif
