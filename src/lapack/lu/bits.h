/* All that fixes the bits of LU, of its solves and of the inverse.
 *
 * With f for a fused multiply-add, and with plain arithmetic for a real type,
 *
 *     product(x, y).re = f(-x.im, y.im, x.re y.re)
 *     product(x, y).im = f( x.re, y.im, x.im y.re)
 *
 * Step k of getrf has three parts.
 *
 * 1. The pivot p is the first NaN from row k down, or else the first element with the largest
 *    |re| + |im|. Its whole row trades places with row k.
 *
 * 2. Each x below it becomes a multiplier l. If has_safe_reciprocal(p), the step is ordinary:
 *
 *        l = x == p ? 1 + 0 i : product(x, reciprocal_of(p))
 *
 *    The test makes a repeated row cancel exactly, which p times its reciprocal need not. With any
 *    other p, l = quotient(x, p), or l = x if p is 0. Unless the matrix is tiny, that l then goes
 *    through the formula above with p = 1. core/divide.h has those functions.
 *
 * 3. Each later element a loses the l of its row times the u of its column. In a tiny matrix, which
 *    has neither size above LU_TINY_ORDER, this is a = a - product(l, u). Otherwise it is
 *
 *        real      a = f(-l, u, a)
 *        complex   a.re = f( l.im, u.im, f(-l.re, u.re, a.re))
 *                  a.im = f(-l.re, u.im, f(-l.im, u.re, a.im))
 *
 * A large matrix starts with wide panels. Their terms reach the elements that lie both below and
 * after them as one of level 3's chains.
 *
 * getrs exchanges the rows of B, and solves with L and then with U, as triangle/bits.h says. With a
 * transpose it does the same in the opposite order. gesv is getrf and getrs.
 *
 * Up to LU_SOLVED_INVERSE_ORDER, getri is the transpose of what a transposed getrs makes of the
 * identity, whose zeros are +0 and are multiplied like any number. A larger one inverts both
 * triangles and multiplies them. */
#pragma once

#include "core/bits.h"

enum {
    /* A tiny matrix rounds its products before it subtracts them, as the reference does. So a real
     * one of small integers is found to be exactly singular wherever the reference finds it so:
     * fused, 2 - (1/3) 6 is not 0. Its time is in the searches and divisions anyway. */
    LU_TINY_ORDER = 8,

    /* A wide panel is taken while more steps than this are left. The rest of a square matrix then
     * about fits in the L2 cache, where chains would gain nothing. */
    LU_UNCHAINED_STEPS = IS_COMPLEX ? 256 : 384,
    /* Wider panels make fewer passes over the matrix, but have more work of their own, which is
     * slower than level 3's and is less well shared. So they have half the depth of a chain, three
     * quarters of it from so many steps left, and all of it from so many. */
    LU_WIDER_PANEL_STEPS = 768,
    LU_WIDEST_PANEL_STEPS = 2048,

    /* Up to here an inverse fits in 16 KiB of stack. The same order ends the halving of the product
     * of two triangles. */
    LU_SOLVED_INVERSE_ORDER = 32,
};

/* The width of the wide panel that is taken with so many steps left, or 0 if there is none. */
INLINE int64_t chained_width(int64_t steps_left) {
    if (steps_left <= LU_UNCHAINED_STEPS) return 0;
    if (steps_left < LU_WIDER_PANEL_STEPS) return DEPTH / 2;
    return steps_left < LU_WIDEST_PANEL_STEPS ? 3 * DEPTH / 4 : DEPTH;
}
