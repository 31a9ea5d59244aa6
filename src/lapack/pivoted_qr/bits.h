/* All that fixes the bits of geqp3, beside those of larfg and nrm2, and of geqrf and ormqr for its
 * fixed columns. Which columns sleep, and for how long, changes none.
 *
 * A long column takes its reflectors in groups, and a short one singly, as
 * kernel/pivoted_qr/kernels.h describes. Two figures stand there. A long dot product is cut into
 * pieces of DOT_DEPTH terms, which are summed as in level 2 and added in order. */
#pragma once

#include "kernel/pivoted_qr/kernels.h"

/* Short columns take two passes at every step, and none sleeps, but they have no ends to pay for.
 * The longer they are, the nearer the cache that must hold them all for that to be faster. */
enum {
    ALWAYS_SHORT_ROWS = 8,
    SHORT_ROWS_IN_L2 = 32,
    SHORT_SCALARS_IN_L2 = (1 << 20) / SCALAR_BYTES,
    MOST_SHORT_ROWS = 128,
    SHORT_SCALARS_IN_L1 = (40 << 10) / SCALAR_BYTES,
};

/* For what is left of the matrix, before each group. */
INLINE bool has_short_columns(int64_t rows, int64_t columns) {
    if (rows > MOST_SHORT_ROWS) return false;
    int64_t most = rows <= SHORT_ROWS_IN_L2 ? SHORT_SCALARS_IN_L2 : SHORT_SCALARS_IN_L1;
    return rows <= ALWAYS_SHORT_ROWS || rows * round_up(columns, LINE) <= most;
}

/* How many of the steps go in groups. Only a matrix whose columns run out ends inside a group. */
INLINE int64_t grouped_steps(int64_t rows, int64_t columns) {
    int64_t k = 0;
    while (k < columns && !has_short_columns(rows - k, columns - k)) k += REFLECTOR_GROUP;
    return min(k, columns);
}

/* A norm is downdated by the element that each step takes from its column, and loses digits as it
 * shrinks. Half are gone when it has sunk to the fourth root of the unit roundoff times what was
 * last computed. It is then computed afresh (Drmac and Bujanovic, LAPACK working note 176). */
#define NORM_FLOOR BY_PRECISION(0x1p-6F, 0x1.ae89f995ad3adp-14)
