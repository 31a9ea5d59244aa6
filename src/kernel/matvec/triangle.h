/* The panels of a whole triangle whose lines meet its straight side. If the panels are counted from
 * the short side too, each has just one cut line, on the diagonal, and needs next to no setting up.
 *
 *     lower, of order 10     a .|                  With lines of four rows and panels of four
 *                            a a|                  columns, the two odd columns form a narrower
 *                            ---+-------           panel at the long side. The first line starts
 *                            a a|a . . .|          before row 0.
 *                            a a|a a . .|
 *                            a a|a a a .|          An upper triangle is the same, turned half
 *                            a a|a a a a|          round.
 *                            ---+-------+-------
 *                            a a|a a a a|a . . .
 *                            a a|a a a a|a a . .
 *                            a a|a a a a|a a a .
 *                            a a|a a a a|a a a a */
#pragma once

#include "kernel/matvec/panel.h"

/* The two kernels for what is not a plain triangle: packed ones, and all the rest. */
columns_kernel PER_ISA(multiply_packed_columns), PER_ISA(multiply_any_columns);

/* Whether A is a whole triangle that is not packed, and whose lines meet its straight side. */
INLINE bool is_plain_triangle(const matrix *a, int64_t n) {
    int64_t straight_side = a->lower ? n : 0;
    return !a->curve && is_whole_triangle(a, n) && line_start(a, n, straight_side) == straight_side;
}

/* Brings lines into L1 a little before their use. Past row `end`, it goes on with the next panel's
 * first lines, which the hardware cannot foresee. */
INLINE void prefetch_ahead(int width, bool lower, const panel_pass *p, const panel *q,
                           int64_t end) {
    enum { AHEAD = 8 * CACHE_LINE };
    const scalar *first = q->at + AHEAD;
    if (q->i + AHEAD >= end) {
        int64_t rows_of_panel = lower ? end - q->j : end;
        first += width * q->step - rows_of_panel;
    }
    prefetch_columns(width, first, q->step, p->curve, INTO_L1);
}

INLINE void multiply_triangle_panel(int width, use uses, bool lower, bool prefetches,
                                    const panel_pass *p, int64_t j) {
    assert((lower ? p->m - j : j) % width == 0 && "the panel's diagonal lies in one line");
    int64_t diagonal_line = lower ? j - ((j - p->m) & (LINE - 1)) : j & -LINE;
    int64_t end = lower ? p->m : diagonal_line; /* of the whole lines */
    panel q;
    start_panel(uses, width, p, &q, lower ? diagonal_line : 0, j);
    if (lower) multiply_line(uses, width, TOP | DIAGONAL, p, &q);
    if (prefetches && width == full_width(uses)) {
        while (q.i < end) {
            prefetch_ahead(width, lower, p, &q, end);
            multiply_line(uses, width, WHOLE, p, &q);
        }
    } else {
        while (q.i < end) multiply_line(uses, width, WHOLE, p, &q);
    }
    if (!lower) multiply_line(uses, width, BOTTOM | DIAGONAL, p, &q);
    if (uses & DOT) store_dots(width, p, &q);
}

INLINE void multiply_triangle_panels(use uses, bool lower, bool prefetches, const panel_pass *p,
                                     range columns) {
    for (int64_t j = columns.begin; j < columns.end;) {
        int width = next_width(uses, lower, columns.end - j);
        WITH_WIDTH(width, uses, multiply_triangle_panel, uses, lower, prefetches, p, j);
        j += width;
    }
}
