/* All that fixes the bits of the triangular solves, of trtri and of lauum.
 *
 * Up to STRIP_ORDER, every element takes its terms one at a time, straight into itself. Strips,
 * panels, vectors and threads then change no bit. With f for a fused multiply-add, a term is
 *
 *     real      w - x t:   w = f(-x, t, w)
 *     complex   w - x t:   w.re = f( x.im, t.im, f(-x.re, t.re, w.re))
 *                          w.im = f(-x.re, t.im, f(-x.im, t.re, w.im))
 *
 * where t is an element of the triangle, with the sign of t.im flipped if it is conjugated.
 *
 * A solve finds x(j) from w = b(j). It takes the terms x(k) t in the order in which the x(k) were
 * found: ascending k if it goes forwards, and descending k if it goes backwards. Then, with d for
 * the element of the diagonal, conjugated like t:
 *
 *     a unit diagonal                  x = w
 *     not has_safe_reciprocal(d)       x = quotient(w, d)
 *     d is real, or d.im is 0          r = 1 / d.re;  each part of x is that of w, times r
 *     otherwise                        r = reciprocal_of(d)
 *                                      x.re = f(-w.im, r.im, w.re r.re)
 *                                      x.im = f( w.re, r.im, w.im r.re)
 *
 * core/divide.h has those three functions. The third case is also taken if r.im underflows to 0,
 * with r.re for r.
 *
 * trtri finds row i of the inverse of U as the x for which x U = e(i), from its diagonal on. That
 * keeps X U - I small, as getri needs. The inverse of L is the transpose of the inverse of L^T.
 *
 * lauum starts element (i, j) of U U^H from +0, and takes the terms -u(i, k) conj(u(j, k)) away for
 * ascending k from j. For a lower half, U is L^T. */
#pragma once

#include "lapack/lapack.h"

enum {
    /* A triangle of this order is read again for each strip, so it must stay in the L2 cache. A
     * larger one is halved, with level 3's chains between the halves. */
    STRIP_ORDER = SCALAR_BYTES > 8 ? 256 : 512,
    /* With one side and a larger order, a solve is level 2's, whose vectors run along the triangle.
     */
    ONE_SIDE_ORDER = BY_DOMAIN(44, 24),
    /* With up to FEW_COLUMNS sides, a triangle is halved down to this order. The products between
     * the halves read it faster than a strip does. */
    FEW_SIDES_ORDER = 128,
    /* The first half is rounded up to a multiple of this, which keeps the second on whole lines. */
    HALVING_GRAIN = 2 * LINE,
};
_Static_assert((int)ONE_SIDE_ORDER >= (int)LANE_ORDER, "the lanes of a batch follow one order");
