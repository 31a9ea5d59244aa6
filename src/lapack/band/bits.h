/* All that fixes the bits of the routines for bands.
 *
 * In a factorisation each element takes its terms one at a time, in ascending order, straight into
 * itself (minus_term in kernel/band/terms.h). So register blocks, vectors and threads change no
 * bit. The solves with U and with a Cholesky factor are tbsv's, one side at a time. */
#pragma once

#include "core/bits.h"

/* Up to these widths a factorisation is scalar, and is bound by the latency of a step. It has its
 * own arithmetic, which shortens that: Cholesky's terms are those of L D L^H, and a real LU divides
 * by its pivot. Wider bands go by panels, and multiply by a reciprocal. */
enum { NARROW_HALF_WIDTH = IS_COMPLEX ? 3 : 6, NARROW_MULTIPLIERS = IS_COMPLEX ? 2 : 5 };

/* Up to these, a column is a few lines in registers. */
enum { MEDIUM_HALF_WIDTH = LINE == 4 ? 19 : 39, MEDIUM_MULTIPLIERS = 4 * LINE };

/* From this many sides on, a solve has one in each lane. */
enum { FEWEST_SIDES_IN_LANES = 4 };

/* A panel is factored in groups of this many columns. */
enum { PANEL_GROUP = 4 };

/* The columns of a panel, which are no more than the width of the band. A wider panel makes fewer
 * passes over the window, but has more zeros in its corner, and more work of its own.
 *
 * Those zeros are multiplied like any number. So these two figures decide the sign of some zeros
 * in the factors, and how far a NaN spreads. */
enum { WIDEST_BAND_PANEL = 32 };
INLINE int64_t band_panel_width(int64_t width) {
    int64_t reals = width * PARTS;
    if (reals < 80) return 8;
    return reals < 320 || IS_COMPLEX ? 16 : WIDEST_BAND_PANEL;
}

/* A transposed solve with L takes up to this many multipliers of a column one at a time, from the
 * last. More make a dot product, as in level 2. If no rows were exchanged, it is tbsv's. */
enum { MOST_MULTIPLIERS_SINGLY = IS_COMPLEX ? 8 : 16 };
