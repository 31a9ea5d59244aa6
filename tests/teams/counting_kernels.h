/* Kernels of level 3 that count instead of computing, so that a call of order 8,192 takes
 * milliseconds. They take the place of the generic ones in double precision, with AVX-512's sizes.
 * Each records the time that the real one would take, and packing counts its source's elements. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { COUNTED_ORDER = 8192, COUNTED_OPERANDS = 3 };

/* The model's core does 16 multiply-adds a nanosecond, packs 4 bytes a nanosecond from memory, and
 * moves 16 bytes a nanosecond within its caches. */
static const double MULTIPLY_ADD_NS = 1.0 / 16, PACKING_NS = 2, MOVING_NS = 0.5, CALL_NS = 10;
/* Storing an element of C, and finishing one of a triangle's, take as long as so many terms. */
enum { TERMS_TO_STORE = 6, TERMS_TO_FINISH = 8 };

/* A matrix of that order and leading dimension, of zeros that nothing may write. */
double *counted_operand(int index);

typedef struct {
    int most_packings; /* of any one stored element */
    bool packs_a_copy; /* which escapes that count */
    int64_t multiply_adds;
} kernel_counts;

/* The counts since the last call of this. */
kernel_counts take_counts(void);

/* For the counting kernels of LAPACK's families, each of which has a file counting_NAME.c. */
void count_multiply_adds(int64_t count);
