/* A band as its factorisations see it. */
#pragma once

#include "core/dense.h"

/* Element (i, j) is at base + i + j*step, so the band is a dense matrix of which only some
 * diagonals exist. It has `below` of them under the main one, and `above` over it.
 *
 * A Hermitian band is one half, so one of the two is 0, and neither reaches past the corner. A
 * general band has room for `below` more diagonals on top, for the fill-in of its LU. Neither size
 * is 0. */
typedef struct {
    scalar *base;
    int64_t step, rows, columns, below, above;
} band;

INLINE scalar *band_element(const band *a, int64_t i, int64_t j) {
    return a->base + i + j * a->step;
}

/* For a Hermitian band. A diagonal one counts as a lower half. */
INLINE bool is_lower_half(const band *a) { return a->above == 0; }
INLINE int64_t half_width(const band *a) { return a->below + a->above; }

/* For a general band: the diagonals that U has room for above its main one, and the number of
 * multipliers in column j. */
INLINE int64_t room_above(const band *a) { return a->below + a->above; }
INLINE int64_t multipliers_in(const band *a, int64_t j) { return min(a->below, a->rows - 1 - j); }
