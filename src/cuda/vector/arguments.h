/* What the launch code tells the kernels of level 1. */
#pragma once

#include "cuda/arguments.h"
#include "cuda/tally_arguments.h"

enum {
    /* A thread has this many packs of each vector in flight, to hide the memory's latency. */
    VECTOR_PACKS = 4,
    /* A piece is what a block takes of a vector at one time. */
    PIECE_LENGTH = VECTOR_PACKS * PACK * THREADS,

    ROTM_PARAMETERS = H22 + 1,

    /* Operands of rotg or rotmg that are on the host go to the device in one array. Each has room
     * there for a complex number, except the last, which may be rotm's parameters. */
    SETUP_OPERANDS = 5,
    SETUP_OPERAND_REALS = 2,
    SETUP_REALS = SETUP_OPERAND_REALS * (SETUP_OPERANDS - 1) + ROTM_PARAMETERS,
};

/* The fields that core/vector.h also has mean the same here. */
typedef struct {
    multiplier factors[ROTM_PARAMETERS]; /* alpha and beta, c and s, or rotm's parameters */
    number *x, *y;
    int64_t n, incx, incy;
    int64_t items;
    int kind;      /* an update_kind */
    bool in_order; /* one thread takes one element after another */
} update_arguments;

typedef struct {
    multiplier start;
    const number *x, *y;
    reduction_stage stage;
    int64_t n, incx, incy;
    int kind; /* a reduction_kind */
} reduction_arguments;

/* rotg, or rotmg if it is `modified`. The operands are in the routine's order. If the caller's are
 * on the host, they point into `copy`, which the kernel first fills from `given`. */
typedef struct {
    real *operands[SETUP_OPERANDS];
    real *copy;
    real given[SETUP_REALS];
    bool modified;
} setup_arguments;
