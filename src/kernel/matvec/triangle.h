/* Level 2 by panels of columns, for a whole triangle whose lines meet its straight side. Each panel
 * then has just one cut line, and needs next to no setting up. */
#pragma once

#include "kernel/matvec/panel.h"

INLINE void multiply_panel(int width, use uses, bool lower, const pass *p, int64_t j) {
    panel q;
    start_panel(uses, width, p, &q, lower ? j - ((j - p->m) & (LINE - 1)) : 0, j);
    if (lower) multiply_line(uses, width, TOP | DIAGONAL, p, &q);
    while (q.i < (lower ? p->m : j & -LINE)) multiply_line(uses, width, WHOLE, p, &q);
    if (!lower) multiply_line(uses, width, BOTTOM | DIAGONAL, p, &q);
    if (uses & DOT) store_dots(width, p, &q);
}

INLINE void multiply_panels(use uses, bool lower, bool touches, const pass *p, range columns) {
    for (int64_t j = columns.begin; j < columns.end;) {
        int width = next_width(uses, lower, columns.end - j);
        int64_t next = j + width;
        if (touches && next + full_width(uses) <= columns.end)
            touch_pages(full_width(uses), p, lower ? (range){next, p->m} : (range){0, next}, next);
        WITH_WIDTH(width, uses, multiply_panel, uses, lower, p, j);
        j = next;
    }
}

INLINE void multiply_some(use uses, bool packed, const matrix *a, int64_t n, const scalar *x,
                          range columns, scalar *sums, scalar *dots) {
    if (uses & ADD) clear_sums(sums, summed_lines(a, n, columns.begin, columns.end));
    /* Columns use only part of their first and last pages, so 5 MiB already overflow the TLB. */
    bool touches = !packed && n * n / 2 > (5 << 20) / SCALAR_BYTES;
    if (a->lower) {
        pass p = pass_over(uses, -packed, a, n, x, sums, dots);
        multiply_panels(uses, true, touches, &p, columns);
    } else {
        pass p = pass_over(uses, packed, a, n, x, sums, dots);
        multiply_panels(uses, false, touches, &p, columns);
    }
}

columns_kernel PER_ISA(multiply_packed_columns);
