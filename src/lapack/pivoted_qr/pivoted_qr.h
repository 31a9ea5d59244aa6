/* QR with column pivoting: each step takes the column with the largest remaining norm.
 *
 * The classical method passes over the whole matrix at every step, to keep all the norms up to
 * date. But a remaining norm never grows, so a stale one is a bound. A column may therefore sleep
 * for as long as its stale norm is below the best of those that are awake:
 *
 *     norm |  x                          x  awake, and up to date at every step
 *          |  x  x . . . . . . best      s  asleep since the block of steps began
 *          |  x  x  s
 *          |  x  x  s  s  s              A sleeper that the best has sunk to is woken.
 *
 * At the end of a block, the sleepers take all its reflectors while they are in the cache, and then
 * every column is asleep again. A column's arithmetic is the same whenever it is done, so the
 * pivots and the bits are those of the classical schedule.
 *
 *     factor.c           the fixed columns, the steps, and who is woken
 *     sweep.c            bringing some columns and their norms up to date
 *     short_columns.c    the last steps, in which no column sleeps */
#pragma once

#include "lapack/lapack.h"

/* Three arrays, with a real for each column of A. */
typedef struct {
    real *norms, *floors, *settled;
} column_records;

/* geqp3, with its jpvt in `order`. tau gets one scalar for each row or each column, whichever are
 * fewer. If there are none, A and the records may be null. */
void factor_pivoted_qr(execution *e, dense a, indices order, scalar *tau, column_records room)
    PER_TYPE(factor_pivoted_qr);
