/* What the launch code tells the kernels of trsv, tbsv and tpsv, which
 * kernels/matvec/substitution.cuh draws. */
#pragma once

#include "cuda/arguments.h"

enum {
    /* An item has this many unknowns for each lane of the warp that solves for them. */
    ITEM_PIECES = 2,
    ITEM_UNKNOWNS = ITEM_PIECES * WARP,
    /* Its triangle lies in shared memory. The spare place puts the columns into different banks. */
    TRIANGLE_PITCH = ITEM_UNKNOWNS + 1,
    TRIANGLE_BYTES = ITEM_UNKNOWNS * TRIANGLE_PITCH * SCALAR_BYTES,
};

typedef struct {
    matrix a;
    number *x;
    int64_t n, incx;
    int64_t reach; /* no element is further from the diagonal */
    int64_t items;
    /* The workspace, if there are several items: a counter, and a box for each real of x. */
    unsigned *tickets;
    real *boxes;
} substitution_arguments;
