/* The kernel for batches of small products.
 *
 * Such a batch is bound by memory and by the cost of a call, and not by arithmetic. So nothing is
 * packed but a transposed A, all that follows from the shape is worked out once, and the members go
 * in rounds of about 1 KiB an operand:
 *
 *     members:  | 0  1  2  3 | 4  5  6  7 | 8 ...
 *                 this round   the next, of which each register block prefetches its share
 *
 * Register blocks of at most four shapes cover a member's C. The blocks of one shape are a region,
 * and one call does that region of every member in the round:
 *
 *               narrow blocks     blocks one column wider
 *             +------+------+-------+-------+
 *      short  |  0   |  0   |   2   |   2   |    the vectors that do not fill a tall block
 *             +------+------+-------+-------+
 *      tall   |  1   |  1   |   3   |   3   |
 *             +------+------+-------+-------+
 *      tall   |  1   |  1   |   3   |   3   |    its last vector ends at the last row
 *             +------+------+-------+-------+
 *
 * That last vector overlaps the one before it, so only a member with fewer rows than one vector
 * needs a mask. Each element is one chain, as in level 3, and so has the bits of the single call.
 */
#pragma once

#include "core/batch.h"
#include "runtime/machine.h"

enum {
    /* No side of a small product is longer. */
    LONGEST_SMALL = 64,
    /* The elements of its A, with the sides rounded up to whole lines. A is read once for each
     * column of register blocks, so it must stay in the L1 cache beside B and C. A transposed A is
     * packed into a buffer of this size on the stack. */
    MOST_PACKED = SMALLEST_L1_BYTES * 5 / 8 / SCALAR_BYTES,
};

typedef struct {
    /* Does these members of a batch. The matrices are general and within the limits above, k is
     * above 0, and alpha is not 0. If a vector is a whole line, the rows must fill one. */
    void (*multiply_small)(const matmul *p, const matmul_members *all, range members);
} batch_kernels;
