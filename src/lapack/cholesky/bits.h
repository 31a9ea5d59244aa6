/* All that fixes the bits of Cholesky's factorisation.
 *
 * An upper half is factored as its transpose is, with no conjugation: U(j, i) is l(i, j) below.
 * Up to UNBLOCKED_ORDER, row i of L is found from the rows before it. With f for a fused
 * multiply-add:
 *
 *     for j < i:   w = a(i, j)
 *                  for ascending k < j, with x = l(i, k) and y = l(j, k):
 *                      real      w = f(-x, y, w)
 *                      complex   w.re = f(-x.im, y.im, f(-x.re, y.re, w.re))
 *                                w.im = f( x.re, y.im, f(-x.im, y.re, w.im))
 *                  each part of l(i, j) is that of w, times r(j)
 *
 *     then:        d = a(i, i).re, which takes the terms of w.re above, with y = x, for all k < i
 *                  l(i, i) = sqrt(d), with an imaginary part of +0
 *                  r(i) = 1 / l(i, i)
 *
 * Step i fails unless d > 0. No other value is special, since the reciprocal of a root cannot
 * overflow. A step that fails stores its row, with d on the diagonal, and stores no later row.
 *
 * Eliminating with 1/d would take the root off the chain of dependent steps, and save a sixth of
 * the time at order 8. But the factors of small integers would no longer be exact, and a singular
 * matrix such as [9 3; 3 1] would pass for definite.
 *
 * potrs is two of the solves of lapack/triangle/bits.h: with L and then L^H, or with U^H and then
 * U. They take their own reciprocals, from the stored diagonal. */
#pragma once

#include "lapack/triangle/bits.h"

/* A larger matrix is cut into panels. A panel's rows go on as above, as far as its own columns
 * reach. Its terms then enter each later element as one of level 3's chains. Narrower panels were
 * no faster at any order, since they pass over the matrix more often. */
enum { UNBLOCKED_ORDER = STRIP_ORDER, CHOLESKY_PANEL = DEPTH };
