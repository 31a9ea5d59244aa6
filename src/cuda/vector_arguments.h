/* What the launch code tells the kernels of level 1. */
#pragma once

#include "cuda/arguments.h"

enum {
    VECTOR_PACKS = 4, /* of each vector, that a thread has in flight */
    VECTOR_ITEM = VECTOR_PACKS * PACK * THREADS,
    /* In a copy, the operands of rotg or rotmg start two reals apart. The last may have five. */
    SETUP_OPERANDS = 5,
    SETUP_REALS = 2 * (SETUP_OPERANDS - 1) + 5,
};

/* The fields that core/vector.h also has mean the same here. */
typedef struct {
    multiplier factors[5]; /* alpha and beta, or rotm's parameters */
    number *x, *y;
    int64_t n, incx, incy, items;
    int kind;
    bool in_order; /* one thread takes one element after another */
} update_arguments;

typedef struct {
    multiplier start;
    const number *x, *y;
    reduction_stage stage;
    int64_t n, incx, incy;
    int kind;
} reduction_arguments;

/* rotg or rotmg. With a `copy`, the operands lie in that, and start as `given`. */
typedef struct {
    real *operands[SETUP_OPERANDS];
    real *copy;
    real given[SETUP_REALS];
    bool modified;
} setup_arguments;
