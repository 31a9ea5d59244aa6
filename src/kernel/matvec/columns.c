/* Any band or triangle, by panels of columns. Each panel works out which of its
 * lines are cut, and by what. Whole triangles mostly take the shorter way of triangle.h. */
#include "kernel/matvec/triangle.h"

/* With each of its lines, a panel prefetches into L2 as many cache lines as it has columns. */
typedef struct {
    int64_t distance; /* from the start of a panel to its first prefetch */
    int64_t stride;   /* between the prefetches that go with one line */
    int64_t advance;  /* from one line's prefetches to the next one's; 0 if there are none */
    bool lifts;       /* it also brings its own next lines into L1, which pays only in symv */
    const scalar *next;
} prefetcher;

enum {
    /* A band with columns up to this long is fetched by address, so far beyond the next panel. */
    SHORT_COLUMN = 16384 / SCALAR_BYTES,
    BEYOND_NEXT_PANEL = 8192 / SCALAR_BYTES,
    /* With longer columns, the next panel would not wait in the L2 cache beside this one. */
    LONG_COLUMN = 65536 / SCALAR_BYTES,
    LIFT_DISTANCE = 3 * CACHE_LINE,
};

/* The hardware follows one stream of addresses better than several that share a page. So a band
 * that is nearly contiguous is fetched in the order of its addresses. Anything else is fetched
 * column by column: the same rows of the next panel, or later rows of this one. */
INLINE prefetcher prefetcher_for(int width, const matrix *a, int64_t m) {
    int64_t rows = diagonals_held(a);
    bool is_nearly_contiguous = a->step <= rows + CACHE_LINE && rows <= min(SHORT_COLUMN, m / 4);
    if (is_nearly_contiguous && bytes_held(a, m) > machine()->operands.beyond_l2 &&
        !streams_columns(rows * SCALAR_BYTES))
        return (prefetcher){.distance = width * a->step + BEYOND_NEXT_PANEL,
                            .stride = CACHE_LINE,
                            .advance = width * LINE};
    if (!prefetches_columns(a, m)) return (prefetcher){0};
    return (prefetcher){.distance = rows <= LONG_COLUMN ? width * a->step : PREFETCH_DOWN,
                        .stride = a->step,
                        .advance = LINE,
                        .lifts = has_mirror(a)};
}

/* Does a panel's lines that start before row `end`. */
INLINE void multiply_lines(use uses, int width, edges cut, const panel_pass *p, prefetcher *ahead,
                           panel *q, int64_t end) {
    while (q->i < end) {
        if (width == full_width(uses) && ahead->advance) {
            prefetch_columns(width, ahead->next, ahead->stride, 0, INTO_L2);
            ahead->next += ahead->advance;
            if (cut == WHOLE && ahead->lifts)
                prefetch_columns(width, q->at + LIFT_DISTANCE, p->a.step, 0, INTO_L1);
        }
        multiply_line(uses, width, cut, p, q);
    }
}

/* The first rows of the lines that neither slanted edge of a panel cuts. A symmetric matrix's
 * diagonal counts as part of its edge. */
INLINE range whole_lines(use uses, int width, const matrix *a, int64_t j) {
    int diagonal_at_top = uses == ADD_AND_DOT && a->lower ? 1 : 0;
    int diagonal_at_bottom = uses == ADD_AND_DOT && !a->lower ? 1 : 0;
    int64_t top_of_last_column = j + width - 1 - a->above + diagonal_at_top;
    int64_t end_of_first_column = j + 1 + a->below - diagonal_at_bottom;
    return (range){top_of_last_column, end_of_first_column - (LINE - 1)};
}

/* The rows that any column of the panel at column j holds. */
INLINE range rows_of_panel(int width, const panel_pass *p, int64_t j) {
    return (range){max(j - p->a.above, 0), min(j + width + p->a.below, p->m)};
}

/* The first row of the line that holds row i, if one line starts at `first_line`. */
INLINE int64_t start_of_line(int64_t i, int64_t first_line) {
    return i - ((i - first_line) & (LINE - 1));
}

/* Does a panel's lines that start before row `bottom`, whatever cuts them. Cut lines go one at a
 * time, so that the same code serves the top and the bottom. */
INLINE void multiply_any_lines(use uses, int width, const panel_pass *p, prefetcher *ahead,
                               panel *q, range whole, int64_t bottom) {
    whole = common_range(whole, (range){0, p->m - (LINE - 1)});
    while (q->i < bottom) {
        if (q->i >= whole.begin) multiply_lines(uses, width, WHOLE, p, ahead, q, whole.end);
        multiply_lines(uses, width, ANY_EDGE, p, ahead, q, min(q->i + 1, bottom));
    }
}

INLINE void multiply_panel(int width, use uses, const panel_pass *p, prefetcher *ahead,
                           int64_t first_line, int64_t j) {
    const matrix *a = &p->a;
    range rows = rows_of_panel(width, p, j);
    panel q;
    start_panel(uses, width, p, &q, start_of_line(rows.begin, first_line), j);
    ahead->next = q.at + ahead->distance;

    range whole = whole_lines(uses, width, a, j);
    bool has_edges_apart =
        whole.begin <= whole.end && j >= a->above && j + width + a->below <= p->m;
    if (width == full_width(uses) && has_edges_apart) {
        /* No line meets both slanted edges, or an end of the matrix, so one mask will do. */
        if (uses == ADD_AND_DOT && a->lower)
            multiply_lines(uses, width, TOP | DIAGONAL, p, ahead, &q, whole.begin);
        else
            multiply_lines(uses, width, TOP, p, ahead, &q, whole.begin);
        multiply_lines(uses, width, WHOLE, p, ahead, &q, whole.end);
        if (uses == ADD_AND_DOT && !a->lower)
            multiply_lines(uses, width, BOTTOM | DIAGONAL, p, ahead, &q, rows.end);
        else
            multiply_lines(uses, width, BOTTOM, p, ahead, &q, rows.end);
    } else {
        multiply_any_lines(uses, width, p, ahead, &q, whole, rows.end);
    }
    if (uses & DOT) store_dots(width, p, &q);
}

INLINE void multiply_panels(use uses, const matrix *a, int64_t m, const scalar *x, range columns,
                            scalar *sums, scalar *dots) {
    panel_pass p = pass_over(uses, 0, a, m, x, sums, dots);
    prefetcher ahead = prefetcher_for(full_width(uses), a, m);
    range lines = summed_lines(a, m, columns);
    if (uses & ADD) clear_sums(sums, lines);
    for (int64_t j = columns.begin; j < columns.end;) {
        int width = next_width(uses, p.a.lower, columns.end - j);
        WITH_WIDTH(width, uses, multiply_panel, uses, &p, &ahead, lines.begin, j);
        j += width;
    }
}

void PER_ISA(multiply_any_columns)(const matrix *a, int64_t m, const scalar *x, range columns,
                                   scalar *sums, scalar *dots) {
    WITH_USE(a, multiply_panels, a, m, x, columns, sums, dots);
}

/* What the panel at column j has in these lines, which may be nothing. */
INLINE void add_panel_to_lines(int width, const panel_pass *p, bool prefetches, range lines,
                               int64_t j) {
    range rows = common_range(lines, rows_of_panel(width, p, j));
    if (length_of(rows) <= 0) return;
    panel q;
    start_panel(ADD, width, p, &q, start_of_line(rows.begin, lines.begin), j);
    prefetcher ahead = {
        .stride = q.step, .advance = prefetches ? LINE : 0, .next = q.at + width * q.step};
    range whole = common_range(lines, whole_lines(ADD, width, &p->a, j));
    multiply_any_lines(ADD, width, p, &ahead, &q, whole, rows.end);
}

/* Only large teams come here, and they wait for memory. So one copy of the code serves full and
 * packed storage. It is the length of these lines that the hardware must be able to stream. */
void PER_ISA(add_to_lines)(const matrix *a, int64_t n, const scalar *x, range columns, range lines,
                           scalar *sums) {
    assert(is_whole_triangle(a, n) && use_of(a) == ADD);
    assert(line_start(a, n, lines.begin) == lines.begin);
    panel_pass p = pass_over(ADD, a->curve, a, n, x, sums, NULL);
    bool prefetches = bytes_held(a, n) > machine()->operands.filling_l3 &&
                      !streams_columns(length_of(lines) * SCALAR_BYTES);
    clear_sums(sums, lines);
    for (int64_t j = columns.begin; j < columns.end;) {
        int width = next_width(ADD, p.a.lower, columns.end - j);
        WITH_WIDTH(width, ADD, add_panel_to_lines, &p, prefetches, lines, j);
        j += width;
    }
}
