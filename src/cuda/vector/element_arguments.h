/* What the launch code tells the kernels of geam, dgmm, tpttr and trttp. */
#pragma once

#include "cuda/arguments.h"

enum {
    /* A thread has 64 bytes in flight, so a region is 16 KiB, whatever its shape. */
    OWN_ELEMENTS = 64 / SCALAR_BYTES,
    REGION_ELEMENTS = OWN_ELEMENTS * THREADS,
    REGION_ELEMENTS_LOG2 = BY_PRECISION(12, 11) - BY_DOMAIN(0, 1),
    /* A region that is turned in shared memory has a spare number after each column. With at least
     * four rows, those add at most a quarter. */
    FEWEST_ROWS_LOG2 = 2,
};
static_assert(1 << REGION_ELEMENTS_LOG2 == REGION_ELEMENTS, "the logarithm follows the size");

/* C is m by n, and is cut into regions of 2^rows_log2 rows. dgmm's x is b, whose step is incx. */
typedef struct {
    multiplier alpha, beta;
    matrix a, b, c;
    int64_t m, n;
    int64_t items, regions_down;
    int rows_log2;
    bool from_right;
} element_arguments;
