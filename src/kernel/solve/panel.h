/* The squares beyond the diagonal. A panel is a few columns of a column of squares. It takes one
 * line of rows from each square, and subtracts its columns from x or dots them with x. In the order
 * of the places, the whole lines come first, and then those that are cut:
 *
 *     a a a a    whole
 *     a a a a
 *     -------
 *     a a a a    cut by the band's edge, which each column meets one row later
 *     . a a a
 *     -------
 *     . . a a    cut by that edge and by the end of the matrix */
#pragma once

#include "kernel/solve/system.h"

/* A panel has as many columns as can keep their multipliers or dot products in registers. */
enum { MOST_COLUMNS = LINE_VECS == 1 ? 8 : 4 };
enum { WIDTH = (int)MOST_COLUMNS < (int)LINE ? (int)MOST_COLUMNS : (int)LINE };

typedef struct {
    int64_t place;               /* of the first column */
    const scalar *column[WIDTH]; /* at row 0 */
    int64_t to_next_panel;       /* in the order of the solve */
    factor signs;
    factor minus_x[WIDTH];     /* in a plain solve */
    vec dot[WIDTH][LINE_VECS]; /* in a transposed one */
} panel;

INLINE void start_panel(bool lower, const linear_system *s, int64_t place, panel *q) {
    assert(place + WIDTH <= s->n);
    q->place = place;
    q->signs = signs_for(s->a.conjugated);
    cursor column = cursor_at(&s->a, index_of(lower, s->n, place));
    UNROLLED (c, WIDTH) {
        q->column[c] = column.at;
        move_cursor(&s->a, &column, lower);
    }
    q->to_next_panel = s->a.transposed ? q->column[0] - column.at : column.at - q->column[0];
}

/* The line that starts with row i. */
INLINE void use_whole_line(bool transposed, const linear_system *s, panel *q, int64_t i) {
    if (s->prefetches_panels)
        UNROLLED (c, WIDTH) __builtin_prefetch(q->column[c] + i + q->to_next_panel, 0, 2);
    UNROLLED (v, LINE_VECS) {
        vec rows = v_load(s->x + i + v * VEC);
        factor x = factor_each(rows, q->signs);
        UNROLLED (c, WIDTH) {
            vec a = v_load(q->column[c] + i + v * VEC);
            if (IS_COMPLEX) a = v_in_register(a);
            if (transposed)
                q->dot[c][v] = multiply_add(a, x, q->dot[c][v]);
            else
                rows = multiply_add(a, q->minus_x[c], rows);
        }
        if (!transposed) v_store(s->x + i + v * VEC, rows);
    }
}

/* The lanes of a line's vector v that are among its `count` + `more` rows nearest to the diagonal.
 * v and `more` are constants. */
INLINE mask nearest_rows(bool lower, int64_t count, int more, int v) {
    return lower ? v_lanes_before(count * PARTS + (more * PARTS - v * LANES))
                 : v_lanes_from(-count * PARTS + ((LINE - more) * PARTS - v * LANES));
}

/* A line with only `in_matrix` rows in the matrix. If the band cuts it, then the panel's first
 * column holds `in_band` of its rows, and each later column one more. */
INLINE void use_cut_line(bool transposed, bool lower, bool band_cuts, const linear_system *s,
                         panel *q, int64_t i, int64_t in_matrix, int64_t in_band) {
    UNROLLED (v, LINE_VECS) {
        int nearer_rows = (lower ? v : LINE_VECS - 1 - v) * VEC;
        if (LINE_VECS > 1 && nearer_rows >= min(in_matrix, in_band + WIDTH - 1)) continue;

        scalar *x = s->x + i + v * VEC;
        mask present = nearest_rows(lower, in_matrix, 0, v);
        vec rows = in_matrix == LINE ? v_load(x) : v_load_masked(x, present);
        factor by = factor_each(rows, q->signs);
        UNROLLED (c, WIDTH) {
            mask held = band_cuts ? nearest_rows(lower, in_band, c, v) : present;
            if (band_cuts && in_matrix < LINE) held &= present;
            vec a = v_load_masked(q->column[c] + i + v * VEC, held);
            if (transposed)
                q->dot[c][v] = multiply_add_masked(a, by, q->dot[c][v], held);
            else
                rows = multiply_add_masked(a, q->minus_x[c], rows, held);
        }
        if (transposed) continue;
        if (in_matrix == LINE)
            v_store(x, rows);
        else
            v_store_masked(x, rows, present);
    }
}

/* The line in a square that is not whole. Each way of being cut has code with just its masks. */
INLINE void use_edge_line(bool transposed, bool lower, const linear_system *s, panel *q,
                          int64_t square) {
    int64_t i = first_row_of(lower, s->n, square);
    int64_t in_matrix = s->n - square * LINE;
    int64_t in_band = min(q->place + bandwidth(&s->a) + 1 - square * LINE, LINE);
    if (in_band + WIDTH <= 1) return; /* Even the last column ends before this line. */
    if (in_matrix >= LINE)
        use_cut_line(transposed, lower, true, s, q, i, LINE, in_band);
    else if (in_band >= in_matrix)
        use_cut_line(transposed, lower, false, s, q, i, in_matrix, LINE);
    else
        use_cut_line(transposed, lower, true, s, q, i, in_matrix, in_band);
}

/* Some squares of one column of squares. Those before `whole_end` are whole. */
typedef struct {
    int64_t begin, whole_end, end;
} square_span;

/* The squares among `rows` that this column of squares holds beyond the diagonal. */
INLINE square_span span_of(const linear_system *s, int64_t square, range rows) {
    uint64_t k = bandwidth(&s->a);
    int64_t begin = max(square + 1, rows.begin);
    int64_t end = min(square + 1 + squares_in((int64_t)k), rows.end);
    int64_t whole_in_band = square + (int64_t)((k + 1) / LINE);
    int64_t whole_in_matrix = (int64_t)((uint64_t)s->n / LINE);
    int64_t whole_end = min(min(whole_in_band, whole_in_matrix), end);
    return (square_span){.begin = begin, .whole_end = max(whole_end, begin), .end = end};
}

/* Subtracts the panel's columns, times their x, from the rows of the span. */
INLINE void subtract_panel(bool lower, const linear_system *s, int64_t place, square_span span) {
    panel q;
    start_panel(lower, s, place, &q);
    const scalar *x = s->found + index_of(lower, s->n, place);
    UNROLLED (c, WIDTH) {
        factor by = factor_all(lower ? x + c : x - c, q.signs);
        q.minus_x[c] = (factor){-by.straight, -by.swapped};
    }
    int64_t end = first_row_of(lower, s->n, span.whole_end);
    for (int64_t i = first_row_of(lower, s->n, span.begin); i != end; i += lower ? LINE : -LINE)
        use_whole_line(false, s, &q, i);
    for (int64_t square = span.whole_end; square < span.end; square++)
        use_edge_line(false, lower, s, &q, square);
}

INLINE void fold_dots(const panel *q, scalar *dots) {
    vec folded[WIDTH];
    UNROLLED (c, WIDTH) folded[c] = fold_line(q->dot[c]);
    int count = (int)min(WIDTH, VEC);
    UNROLLED (c, WIDTH)
        if (c % VEC == 0) v_store_piece(dots + c, v_settle_zero(v_fold(folded + c, count)), count);
}

/* Dots the panel's columns with the rows of the span, from the last. If it `resumes`, the running
 * sums start from `carried`. They are folded into `dots`, or if that is null, go to `carried`. */
INLINE void dot_panel(bool lower, const linear_system *s, int64_t place, square_span span,
                      bool resumes, scalar *carried, scalar *dots) {
    assert(carried || (dots && !resumes));
    panel q;
    start_panel(lower, s, place, &q);
    UNROLLED (c, WIDTH)
        UNROLLED (v, LINE_VECS)
            q.dot[c][v] = resumes ? v_load(carried + c * LINE + v * VEC) : v_zero();

    for (int64_t square = span.end - 1; square >= span.whole_end; square--)
        use_edge_line(true, lower, s, &q, square);
    int64_t end = first_row_of(lower, s->n, span.begin - 1);
    int64_t begin = first_row_of(lower, s->n, span.whole_end - 1);
    for (int64_t i = begin; i != end; i += lower ? -LINE : LINE) use_whole_line(true, s, &q, i);

    if (!dots) {
        UNROLLED (c, WIDTH)
            UNROLLED (v, LINE_VECS) v_store(carried + c * LINE + v * VEC, q.dot[c][v]);
        return;
    }
    fold_dots(&q, dots);
}
