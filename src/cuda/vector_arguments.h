/* What the launch code tells the kernels of level 1. */
#pragma once

#include "cuda/arguments.h"
#include "cuda/tally.h"

enum {
    VECTOR_PACKS = 4, /* of each vector, that a thread has in flight */
    VECTOR_ITEM = VECTOR_PACKS * PACK * THREADS,
    MOST_SETUP_OPERANDS = 5,
    MOST_SETUP_REALS = 9,
};

/* The fields that core/vector.h also has mean the same here. */
typedef struct {
    /* alpha and beta, each as many reals as the kind takes. Those on the host are in `given`. */
    const real *on_device[2];
    real given[2][5];
    number *x, *y;
    int64_t n, incx, incy, items;
    int kind;
    bool in_order; /* one thread takes one element after another */
} update_arguments;

typedef struct {
    multiplier start;
    const number *x, *y;
    tally *tallies; /* one for each item, if there are several */
    void *result;
    int64_t n, incx, incy, items;
    int kind;
} reduction_arguments;

/* rotg or rotmg. With a `copy`, the operands lie in that, and start as `given`. */
typedef struct {
    real *operands[MOST_SETUP_OPERANDS];
    real *copy;
    real given[MOST_SETUP_REALS];
    bool modified;
} setup_arguments;
