/* What the launch code tells the kernels of geam, dgmm, tpttr and trttp. */
#pragma once

#include "cuda/arguments.h"

enum {
    PER_THREAD = 64 / SCALAR_BYTES, /* numbers of an area for each thread */
    AREA = PER_THREAD * THREADS,
    AREA_LOG2 = 12 - SCALAR_BYTES / 8,
    FEWEST_ROWS_LOG2 = 2,
};

/* C is m by n, and is cut into areas of 2^rows_log2 rows. dgmm's x is b, with inc for step. */
typedef struct {
    multiplier alpha, beta;
    matrix a, b, c;
    int64_t m, n, items, areas_down;
    int rows_log2;
    bool from_right;
} element_arguments;
