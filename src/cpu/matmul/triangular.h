/* trmm and trsm, as the files that do them see them.
 *
 * Everything is told as C = alpha B T, or as the C for which C T = alpha B. From the right, T is
 * op(A). From the left, T, B and C are the transposes of op(A) and of the caller's matrices. So the
 * right-hand sides, which are independent, are always the rows here:
 *
 *              early  late                early  late
 *            +------+------+            +------+------+
 *      sides |      |      |      early  \ tri | rect |     T goes forwards if it is upper.
 *            +------+------+               +---+------+     If it is lower, the early columns
 *                B or C           late          \ tri |     are the last ones.
 *                                                 +---+
 */
#pragma once

#include "cpu/matmul/matmul.h"

typedef struct {
    bool solves, forwards, unit;
    matrix t; /* as if it were general */
    int64_t order, sides;
    /* These two are as the caller has them, so from the left their sides are columns. B is
     * written only if it is C. */
    bool from_right;
    dense b, c;
    const scalar *alpha;
} triangular_system;

/* Applies T's diagonal block for these columns to these sides, by halving it. */
void apply_by_halves(execution *e, const triangular_system *s, range sides, range columns,
                     const scalar *alpha) PER_TYPE(apply_by_halves);

/* The last step of that, for at most SMALL_TRIANGLE columns. */
void apply_small(const triangular_system *s, range sides, range columns, const scalar *alpha)
    PER_TYPE(apply_small);

/* Applies the rectangle of T that joins two runs of columns. A product adds alpha B(early) times it
 * to C(late). A solve takes C(early) times it from alpha C(late). */
void apply_rectangle(execution *e, const triangular_system *s, range sides, range early, range late,
                     const scalar *alpha) PER_TYPE(apply_rectangle);

/* All of a large system, in steps of DEPTH columns. */
void apply_in_steps(execution *e, const triangular_system *s) PER_TYPE(apply_in_steps);

/* These sides and columns of B or of C, in the caller's orientation. */
INLINE dense part_of(const triangular_system *s, dense all, range sides, range columns) {
    if (s->from_right) return block_of_ranges(all, sides, columns);
    return block_of_ranges(all, columns, sides);
}

/* Half of the multiply-adds of a square, and a little for each element's own step. */
INLINE int64_t time_of_triangle(int64_t sides, int64_t order) {
    enum { TERMS_TO_FINISH = 8 };
    return time_to_multiply(sides, order, order / 2 + TERMS_TO_FINISH);
}
