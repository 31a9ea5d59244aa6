/* All that fixes the bits of the routines for bands.
 *
 * In a factorisation each element takes its terms one at a time, in ascending order, straight into
 * itself (minus_term in kernel/band/terms.h). So register blocks, vectors and threads change no
 * bit. What does is the choice of method, which follows the width alone.
 *
 * The scalar methods do not fuse the last term of the last pivot, which is where a singular band
 * shows as a rule. So [9 3; 3 1] is found singular, as the reference finds it: fused, 1 - (1/3) 3
 * is not 0. */
#pragma once

#include "core/bits.h"

/* Up to these widths a factorisation is scalar, and is bound by the latency of a step. It has its
 * own arithmetic, which shortens that: Cholesky's terms are those of L D L^H, and a real LU divides
 * by its pivot. The other methods multiply by a reciprocal. */
enum { NARROW_HALF_WIDTH = IS_COMPLEX ? 3 : 8, NARROW_MULTIPLIERS = IS_COMPLEX ? 2 : 5 };

/* Up to these, a column is a few lines in registers, and panels would not repay setting them up. */
enum { MEDIUM_HALF_WIDTH = LINE == 4 ? 15 : 31, MEDIUM_MULTIPLIERS = 4 * LINE };

/* An LU by columns loads and stores its whole window in each step. With more than two lines of
 * multipliers, that is slower than panels unless the window has few columns. */
INLINE bool goes_by_columns(int64_t below, int64_t above) {
    enum { MOST_WINDOW_LINES = 64 };
    if (below <= 2 * LINE) return true;
    return below <= MEDIUM_MULTIPLIERS && above <= MOST_WINDOW_LINES / divide_up(below, LINE);
}

/* ---- Panels ----
 *
 * The zeros that fill a panel's corner are multiplied like any number. So the figures of this
 * section decide the sign of some zeros in the factors, and how far a NaN spreads. */

/* A panel is factored in groups of this many columns. */
enum { PANEL_GROUP = 4 };

/* The columns of a panel that updates a window of this order. A wider one makes fewer passes over
 * that, but has more zeros in its corner, and more work of its own. */
enum { WIDEST_BAND_PANEL = 32 / PARTS };
INLINE int64_t band_panel_width(int64_t order) {
    if (order < 8) return PANEL_GROUP;
    if (order < 48) return 8;
    return order < 160 ? 16 : WIDEST_BAND_PANEL;
}

/* Up to this width, a panel of Cholesky takes its terms from a history of the earlier ones, which
 * fits in the L2 cache. A line of rows takes all the terms that the band gives its first row. */
enum { HISTORY_HALF_WIDTH = 224, HISTORY_PANEL = 16 };
INLINE bool has_history(int64_t width) { return width <= HISTORY_HALF_WIDTH; }
INLINE int64_t first_term_in_history(int64_t row, int64_t width) { return (row & -LINE) - width; }

/* ---- Solves ---- */

/* From this many sides on, a solve has one in each lane, and each row takes its terms one at a
 * time. With fewer, a triangle is solved as tbsv solves it. */
enum { FEWEST_SIDES_IN_LANES = 4 };

/* ptsv has scalar solves that take less setting up, and keeps to them for longer. */
enum { FEWEST_PTSV_SIDES_IN_LANES = 8 };

/* A transposed solve with exchanges takes up to this many multipliers of a column one at a time,
 * from the last. More make a dot product as in level 2, or in lanes so many chains. */
enum { MOST_MULTIPLIERS_SINGLY = IS_COMPLEX ? 8 : 16, TRANSPOSED_CHAINS = 4 };
