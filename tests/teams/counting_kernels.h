/* Kernels of level 3 that count instead of computing, so that a call of order 8,192 takes
 * milliseconds. They take the place of the generic ones in double precision, with AVX-512's sizes.
 * Each records the time that the real one would take, and packing counts its source's elements. */
#pragma once

#include <stdint.h>

enum { COUNTED_ORDER = 8192, COUNTED_OPERANDS = 3 };

/* A matrix of that order and leading dimension, of zeros that nothing may write. */
double *counted_operand(int index);

typedef struct {
    int most_packings; /* of any one stored element */
    int64_t multiply_adds;
} kernel_counts;

/* The counts since the last call of this. */
kernel_counts take_counts(void);
