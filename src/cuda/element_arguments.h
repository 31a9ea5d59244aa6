/* What the launch code tells the kernels of geam, dgmm, tpttr and trttp. */
#pragma once

#include "cuda/arguments.h"

enum {
    PER_THREAD = 64 / SCALAR_BYTES, /* numbers of an area for each thread */
    AREA = PER_THREAD * THREADS,
    AREA_LOG2 = 8 + (PER_THREAD == 16  ? 4
                     : PER_THREAD == 8 ? 3
                                       : 2),
    FEWEST_ROWS_LOG2 = 2,
};

/* The fields mean what those of core/view.h do. */
typedef struct {
    number *base;
    int64_t step;
    int curve;
    bool transposed, conjugated;
} stored_matrix;

/* C is m by n, and is cut into areas of 2^rows_log2 rows. In dgmm, b is x and steps by its inc.
 */
typedef struct {
    multiplier alpha, beta;
    stored_matrix a, b, c;
    int64_t m, n;
    int64_t items, areas_down;
    int rows_log2;
    bool from_right, lower;
} element_arguments;
