/* Solving by columns of tiles. A plain solve finds a tile's x and subtracts their columns from the
 * rows beyond. A transposed one dots the columns with the rows beyond, and then finds their x.
 * Either way the order is that in which the x are found, so that little has to wait. */
#include "kernel/solve/substitute.h"

/* A panel has as many columns as can keep their multipliers or dot products in registers. */
enum { MOST_COLUMNS = LINE_VECS == 1 ? 8 : 4 };
enum { WIDTH = (int)MOST_COLUMNS < (int)LINE ? (int)MOST_COLUMNS : (int)LINE };

/* Prefetching pays only for a matrix that the L3 cache is unlikely to hold. */
enum { FAR = (12 << 20) / SCALAR_BYTES, SHORT_COLUMN = 16 * LINE, TILES_AHEAD = 4 };

typedef struct {
    int64_t place; /* of the first column */
    const scalar *column[WIDTH];
    int64_t to_next_panel;
    factor signs, minus_x[WIDTH];
    vec dot[WIDTH][LINE_VECS];
} panel;

INLINE void start_panel(bool lower, const linear_system *s, int64_t place, panel *q) {
    q->place = place;
    q->signs = signs_for(s->a.conjugated);
    cursor column = cursor_at(&s->a, index_of(lower, s->n, place));
    UNROLLED (c, WIDTH) {
        q->column[c] = column.at;
        move_cursor(&s->a, &column, lower);
    }
    q->to_next_panel = s->a.transposed ? q->column[0] - column.at : column.at - q->column[0];
}

/* The lanes of a line's vector v that are among its `count` + `more` rows nearest to the diagonal.
 * v and `more` are constants. */
INLINE mask nearest_rows(bool lower, int64_t count, int more, int v) {
    return lower ? v_lanes_before(count * PARTS + (more * PARTS - v * LANES))
                 : v_lanes_from(-count * PARTS + ((LINE - more) * PARTS - v * LANES));
}

INLINE int64_t first_row_of(bool lower, int64_t n, int64_t tile) {
    return lower ? tile * LINE : n - (tile + 1) * LINE;
}

INLINE void use_whole_line(bool transposed, const linear_system *s, panel *q, int64_t i) {
    if (s->far_columns)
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

/* A line with only so many rows in the matrix, and in the band of the panel's first column. */
INLINE void use_cut_line(bool transposed, bool lower, bool band_cuts, const linear_system *s,
                         panel *q, int64_t i, int64_t in_matrix, int64_t in_band) {
    UNROLLED (v, LINE_VECS) {
        if (LINE_VECS > 1 &&
            (lower ? v : LINE_VECS - 1 - v) * VEC >= min(in_matrix, in_band + WIDTH - 1))
            continue;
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

INLINE void use_edge_line(bool transposed, bool lower, const linear_system *s, panel *q,
                          int64_t tile) {
    int64_t i = first_row_of(lower, s->n, tile);
    int64_t in_matrix = s->n - tile * LINE;
    int64_t in_band = min(q->place + bandwidth(&s->a) + 1 - tile * LINE, LINE);
    if (in_band + WIDTH <= 1) return;
    if (in_matrix >= LINE)
        use_cut_line(transposed, lower, true, s, q, i, LINE, in_band);
    else if (in_band >= in_matrix)
        use_cut_line(transposed, lower, false, s, q, i, in_matrix, LINE);
    else
        use_cut_line(transposed, lower, true, s, q, i, in_matrix, in_band);
}

/* The tiles of `rows` that a column of tiles holds beyond its diagonal. The first are whole. */
typedef struct {
    int64_t begin, whole_end, end;
} reach;

INLINE reach reach_of(const linear_system *s, int64_t tile, range rows) {
    uint64_t k = bandwidth(&s->a);
    int64_t begin = max(tile + 1, rows.begin);
    int64_t end = min(tile + 1 + (int64_t)((k + LINE - 1) / LINE), rows.end);
    int64_t whole_end = min(tile + (int64_t)((k + 1) / LINE), (int64_t)((uint64_t)s->n / LINE));
    return (reach){begin, max(min(whole_end, end), begin), end};
}

INLINE void subtract_panel(bool lower, const linear_system *s, int64_t place, reach lines) {
    panel q;
    start_panel(lower, s, place, &q);
    const scalar *x = s->found + index_of(lower, s->n, place);
    UNROLLED (c, WIDTH) {
        factor by = factor_all(lower ? x + c : x - c, q.signs);
        q.minus_x[c] = (factor){-by.straight, -by.swapped};
    }
    int64_t end = first_row_of(lower, s->n, lines.whole_end);
    for (int64_t i = first_row_of(lower, s->n, lines.begin); i != end; i += lower ? LINE : -LINE)
        use_whole_line(false, s, &q, i);
    for (int64_t tile = lines.whole_end; tile < lines.end; tile++)
        use_edge_line(false, lower, s, &q, tile);
}

/* Starts from `carried` if it `resumes`. Without `dots`, ends there too. */
INLINE void dot_panel(bool lower, const linear_system *s, int64_t place, reach lines, bool resumes,
                      scalar *carried, scalar *dots) {
    panel q;
    start_panel(lower, s, place, &q);
    UNROLLED (c, WIDTH)
        UNROLLED (v, LINE_VECS)
            q.dot[c][v] = resumes ? v_load(carried + c * LINE + v * VEC) : v_zero();
    for (int64_t tile = lines.end - 1; tile >= lines.whole_end; tile--)
        use_edge_line(true, lower, s, &q, tile);
    int64_t end = first_row_of(lower, s->n, lines.begin - 1);
    for (int64_t i = first_row_of(lower, s->n, lines.whole_end - 1); i != end;
         i += lower ? -LINE : LINE)
        use_whole_line(true, s, &q, i);
    if (!dots) {
        UNROLLED (c, WIDTH)
            UNROLLED (v, LINE_VECS) v_store(carried + c * LINE + v * VEC, q.dot[c][v]);
        return;
    }
    vec folded[WIDTH];
    UNROLLED (c, WIDTH) folded[c] = fold_line(q.dot[c]);
    int count = (int)min(WIDTH, VEC);
    UNROLLED (c, WIDTH)
        if (c % VEC == 0) v_store_piece(dots + c, v_settle_zero(v_fold(folded + c, count)), count);
}

/* Short columns are fetched whole and one after the other, in the order of their addresses. */
INLINE void prefetch_band(const matrix *a, int64_t n, int64_t tile) {
    tile += a->transposed ? -TILES_AHEAD : TILES_AHEAD;
    const scalar *top =
        a->base + first_row_of(a->lower, n, tile) * (a->step + 1) - max(a->above, 0);
    int64_t k = bandwidth(a);
    for (int c = 0; c < LINE; c++, top += a->step + 1)
        for (int64_t i = 0; i <= k; i += LINE) __builtin_prefetch(top + i, 0, 2);
}

INLINE void solve_plain(bool lower, const linear_system *s, tiles part) {
    for (int64_t tile = part.columns.begin; tile < part.columns.end; tile++) {
        if (s->far_band) prefetch_band(&s->a, s->n, tile);
        if (tile >= part.rows.begin) solve_plain_tile(lower, s, tile);
        reach lines = reach_of(s, tile, part.rows);
        for (int c = 0; c < LINE && lines.begin < lines.end; c += WIDTH)
            subtract_panel(lower, s, tile * LINE + c, lines);
    }
}

INLINE void solve_transposed(bool lower, const linear_system *s, tiles part) {
    bool resumes = part.rows.end * LINE < s->n;
    _Alignas(64) scalar dots[LINE] = {0};
    for (int64_t tile = part.columns.end - 1; tile >= part.columns.begin; tile--) {
        bool finishes = tile >= part.rows.begin;
        reach lines = reach_of(s, tile, part.rows);
        for (int c = 0; c < LINE && (tile + 1) * LINE < s->n; c += WIDTH) {
            int64_t carried = ((tile - part.columns.begin) * LINE + c) * LINE;
            dot_panel(lower, s, tile * LINE + c, lines, resumes,
                      part.carried ? part.carried + carried : NULL, finishes ? dots + c : NULL);
        }
        if (s->far_band) prefetch_band(&s->a, s->n, tile);
        if (finishes) solve_transposed_tile(lower, s, tile, dots);
    }
}

INLINE void solve_in_form(bool transposed, bool lower, const matrix *a, int64_t n, scalar *x,
                          const tiles *part) {
    linear_system s = {*a, n, x, part->found ? part->found : x, false, false};
    int64_t k = bandwidth(a);
    if (k * (n - k / 2) > FAR) {
        s.far_band = k <= SHORT_COLUMN;
        s.far_columns = k > SHORT_COLUMN && !streams_columns(k * SCALAR_BYTES);
    }
    s.far_columns |= k * (n - k / 2) > FAR / 5 && k > SHORT_COLUMN && machine()->tuning.has_slow_l3;
    if (transposed)
        solve_transposed(lower, &s, *part);
    else
        solve_plain(lower, &s, *part);
}

void PER_ISA(solve_tiles)(const matrix *a, int64_t n, scalar *x, const tiles *part) {
    if (a->transposed && a->lower)
        solve_in_form(true, true, a, n, x, part);
    else if (a->transposed)
        solve_in_form(true, false, a, n, x, part);
    else if (a->lower)
        solve_in_form(false, true, a, n, x, part);
    else
        solve_in_form(false, false, a, n, x, part);
}
