/* Level 2 by panels of columns, for any band or triangle. */
#include "kernel/matvec/panel.h"

/* Each line of a panel prefetches into L2 as many lines as it has columns, `stride` apart. */
typedef struct {
    int64_t distance, stride, advance; /* all 0 for no prefetch */
    bool lifts; /* also brings its own next lines into L1, which pays only in symv */
    const scalar *next;
} prefetcher;

/* The hardware follows one run of addresses better than several that share a page. So a band that
 * is nearly contiguous is fetched in the order of its addresses, and others column by column. */
INLINE prefetcher prefetcher_for(int width, const matrix *a, int64_t m) {
    enum { EARLY = 8192 / SCALAR_BYTES, SHORT = 16384 / SCALAR_BYTES, LONG = 4 * SHORT };
    int64_t rows = diagonals_held(a);
    if (a->step <= rows + LINE && rows <= min(SHORT, m / 4) && bytes_held(a, m) > FAR_BAND &&
        !streams_columns(rows * SCALAR_BYTES))
        return (prefetcher){width * a->step + EARLY, LINE, width * LINE, false, NULL};
    if (!prefetches_columns(a, m)) return (prefetcher){0};
    return (prefetcher){rows <= LONG ? width * a->step : PREFETCH_DOWN, a->step, LINE,
                        has_mirror(a), NULL};
}

INLINE void multiply_lines(use uses, int width, edges cut, const pass *p, prefetcher *ahead,
                           panel *q, int64_t end) {
    while (q->i < end) {
        if (width == full_width(uses) && ahead->advance) {
            prefetch_columns(width, ahead->next, ahead->stride, 0, false);
            ahead->next += ahead->advance;
            if (cut == WHOLE && ahead->lifts)
                prefetch_columns(width, q->at + 3 * LINE, p->a.step, 0, true);
        }
        multiply_line(uses, width, cut, p, q);
    }
}

INLINE void multiply_panel(int width, use uses, const pass *p, prefetcher *ahead,
                           int64_t first_line, int64_t j) {
    const matrix *a = &p->a;
    int64_t top = max(j - a->above, 0);
    int64_t bottom = min(j + width + a->below, p->m);
    panel q;
    start_panel(uses, width, p, &q, top - ((top - first_line) & (LINE - 1)), j);
    ahead->next = q.at + ahead->distance;

    /* The lines that start in this range are whole, unless they pass the ends of the matrix. */
    bool skips_diagonal = uses == ADD_AND_DOT;
    range whole = {j + width - 1 - a->above + (skips_diagonal && a->lower),
                   j + 1 + a->below - (skips_diagonal && !a->lower) - (LINE - 1)};
    bool inside_band = whole.begin <= whole.end && j >= a->above && j + width + a->below <= p->m;
    if (width == full_width(uses) && inside_band) {
        if (skips_diagonal && a->lower)
            multiply_lines(uses, width, TOP | DIAGONAL, p, ahead, &q, whole.begin);
        else
            multiply_lines(uses, width, TOP, p, ahead, &q, whole.begin);
        multiply_lines(uses, width, WHOLE, p, ahead, &q, whole.end);
        if (skips_diagonal && !a->lower)
            multiply_lines(uses, width, BOTTOM | DIAGONAL, p, ahead, &q, bottom);
        else
            multiply_lines(uses, width, BOTTOM, p, ahead, &q, bottom);
    } else {
        whole = (range){max(whole.begin, 0), min(whole.end, p->m - (LINE - 1))};
        while (q.i < bottom) {
            if (q.i >= whole.begin) multiply_lines(uses, width, WHOLE, p, ahead, &q, whole.end);
            multiply_lines(uses, width, ANY_EDGE, p, ahead, &q, min(q.i + 1, bottom));
        }
    }
    if (uses & DOT) store_dots(width, p, &q);
}

INLINE void multiply_columns_for(use uses, const matrix *a, int64_t m, const scalar *x,
                                 range columns, scalar *sums, scalar *dots) {
    pass p = pass_over(uses, 0, a, m, x, sums, dots);
    prefetcher ahead = prefetcher_for(full_width(uses), a, m);
    range lines = summed_lines(a, m, columns.begin, columns.end);
    if (uses & ADD) clear_sums(sums, lines);
    for (int64_t j = columns.begin; j < columns.end;) {
        int width = next_width(uses, p.a.lower, columns.end - j);
        WITH_WIDTH(width, uses, multiply_panel, uses, &p, &ahead, lines.begin, j);
        j += width;
    }
}

void PER_ISA(multiply_any_columns)(const matrix *a, int64_t m, const scalar *x, int64_t begin,
                                   int64_t end, scalar *sums, scalar *dots) {
    WITH_USE(a, multiply_columns_for, a, m, x, (range){begin, end}, sums, dots);
}
