/* The kernels for batches of small factorisations and solves.
 *
 * One small matrix cannot fill a vector, and its steps wait for each other. So a group of members
 * is turned on its side, with one member in each lane:
 *
 *     member 0:  a0 b0 c0 ...                  a:  | a0 a1 a2 a3 |
 *     member 1:  a1 b1 c1 ...       move.h     b:  | b0 b1 b2 b3 |   Each of these is a bundle.
 *     member 2:  a2 b2 c2 ...      <------>    c:  | c0 c1 c2 c3 |
 *     member 3:  a3 b3 c3 ...                      ...
 *
 * The textbook's loops then run on bundles as they would on numbers. Each lane repeats the single
 * call's operations, which the families' bits.h spell out, and so has its bits. Only the ordinary
 * way through them is here. A group in which any member leaves that way is declined, before
 * anything is stored and before an operation that might raise a flag of its own. */
#pragma once

#include "lapack/lapack.h"

typedef struct {
    /* Does some members of a batch, a group at a time, and returns the first member of the first
     * group that it declines, or the end. A's sizes are from 1 to LANE_ORDER, and gels has a plain
     * A that is not wide. getrf without pivots is never declined. */
    int64_t (*factor_groups)(const factor_problem *p, const factor_members *all, range members);
    int group_size;
} lanes_kernels;
