/* Level 2 by panels of columns, for a whole triangle whose lines meet its straight side. Each panel
 * then has just one cut line, and needs next to no setting up. */
#pragma once

#include "kernel/matvec/panel.h"

/* Brings lines into L1 a little before their use. Past the end of the columns it goes on with the
 * next panel's first lines, which the hardware cannot foresee. */
INLINE void prefetch_ahead(int width, bool lower, const pass *p, const panel *q, int64_t end) {
    enum { AHEAD = 8 * LINE };
    const scalar *first = q->at + AHEAD;
    if (q->i + AHEAD >= end) first += width * q->step - (lower ? end - q->j : end);
    const scalar *line[WIDEST];
    find_columns(width, first, q->step, p->curve, line);
    UNROLLED (c, width) __builtin_prefetch(line[c]);
}

INLINE void multiply_panel(int width, use uses, bool lower, bool fetches, const pass *p,
                           int64_t j) {
    panel q;
    int64_t end = lower ? p->m : j & -LINE;
    start_panel(uses, width, p, &q, lower ? j - ((j - p->m) & (LINE - 1)) : 0, j);
    if (lower) multiply_line(uses, width, TOP | DIAGONAL, p, &q);
    while (q.i < end) {
        if (fetches && width == full_width(uses)) prefetch_ahead(width, lower, p, &q, end);
        multiply_line(uses, width, WHOLE, p, &q);
    }
    if (!lower) multiply_line(uses, width, BOTTOM | DIAGONAL, p, &q);
    if (uses & DOT) store_dots(width, p, &q);
}

INLINE void multiply_panels(use uses, bool lower, bool fetches, const pass *p, range columns) {
    for (int64_t j = columns.begin; j < columns.end;) {
        int width = next_width(uses, lower, columns.end - j);
        WITH_WIDTH(width, uses, multiply_panel, uses, lower, fetches, p, j);
        j += width;
    }
}

INLINE void multiply_some(use uses, bool packed, const matrix *a, int64_t n, const scalar *x,
                          range columns, scalar *sums, scalar *dots) {
    if (uses & ADD) clear_sums(sums, summed_lines(a, n, columns.begin, columns.end));
    bool fetches = n * n / 2 > (1 << 20) / SCALAR_BYTES; /* beyond the L2 cache */
    if (a->lower) {
        pass p = pass_over(uses, -packed, a, n, x, sums, dots);
        multiply_panels(uses, true, fetches, &p, columns);
    } else {
        pass p = pass_over(uses, packed, a, n, x, sums, dots);
        multiply_panels(uses, false, fetches, &p, columns);
    }
}

columns_kernel PER_ISA(multiply_packed_columns);
