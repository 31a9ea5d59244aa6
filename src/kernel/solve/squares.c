/* Solving by columns of squares, as kernels.h describes. */
#include "kernel/solve/diagonal.h"
#include "kernel/solve/panel.h"

enum {
    /* Columns up to this long are fetched whole, so many columns of squares before their turn. */
    SHORT_COLUMN = 16 * CACHE_LINE,
    SQUARES_AHEAD = 4,
    /* Where the L3 cache is slow, long columns are prefetched from this fraction of the size that
     * fills it, which is a little beyond the L2 cache. */
    SLOW_L3_FRACTION = 5,
};

/* Prefetching pays only for a matrix that the L3 cache is unlikely to hold, or is slow to give. */
INLINE void choose_prefetches(linear_system *s) {
    int64_t k = bandwidth(&s->a);
    int64_t bytes = k * (s->n - k / 2) * SCALAR_BYTES;
    int64_t filling_l3 = machine()->operands.filling_l3;
    if (bytes * SLOW_L3_FRACTION <= filling_l3) return;
    bool from_memory = bytes > filling_l3;
    if (k <= SHORT_COLUMN)
        s->prefetches_band = from_memory;
    else
        s->prefetches_panels =
            machine()->tuning.has_slow_l3 || (from_memory && !streams_columns(k * SCALAR_BYTES));
}

/* Short columns are fetched one after the other, in the order of their addresses. */
INLINE void prefetch_band(const matrix *a, int64_t n, int64_t square) {
    square += a->transposed ? -SQUARES_AHEAD : SQUARES_AHEAD;
    const scalar *top =
        a->base + first_row_of(a->lower, n, square) * (a->step + 1) - max(a->above, 0);
    int64_t k = bandwidth(a);
    for (int c = 0; c < LINE; c++) {
        for (int64_t i = 0; i <= k; i += CACHE_LINE) __builtin_prefetch(top + i, 0, 2);
        top += a->step + 1;
    }
}

INLINE void solve_plain(bool lower, const linear_system *s, solve_part part) {
    for (int64_t square = part.columns.begin; square < part.columns.end; square++) {
        if (s->prefetches_band) prefetch_band(&s->a, s->n, square);
        if (square >= part.rows.begin) solve_plain_square(lower, s, square);
        square_span span = span_of(s, square, part.rows);
        if (span.begin >= span.end) continue;
        for (int c = 0; c < LINE; c += WIDTH) subtract_panel(lower, s, square * LINE + c, span);
    }
}

/* The last column of squares has nothing beyond its diagonal. It comes first, and finds the dot
 * products still at 0. */
INLINE void solve_transposed(bool lower, const linear_system *s, solve_part part) {
    bool resumes = part.rows.end * LINE < s->n;
    _Alignas(CACHE_LINE_BYTES) scalar dots[LINE] = {0};
    for (int64_t square = part.columns.end - 1; square >= part.columns.begin; square--) {
        bool finishes = square >= part.rows.begin;
        square_span span = span_of(s, square, part.rows);
        for (int c = 0; c < LINE && (square + 1) * LINE < s->n; c += WIDTH) {
            int64_t offset = ((square - part.columns.begin) * LINE + c) * LINE;
            scalar *carried = part.carried ? part.carried + offset : NULL;
            dot_panel(lower, s, square * LINE + c, span, resumes, carried,
                      finishes ? dots + c : NULL);
        }
        if (s->prefetches_band) prefetch_band(&s->a, s->n, square);
        if (finishes) solve_transposed_square(lower, s, square, dots);
    }
}

INLINE void solve_in_form(bool transposed, bool lower, const matrix *a, int64_t n, scalar *x,
                          const solve_part *part) {
    linear_system s = {.a = *a, .n = n, .x = x, .found = part->found ? part->found : x};
    choose_prefetches(&s);
    if (transposed)
        solve_transposed(lower, &s, *part);
    else
        solve_plain(lower, &s, *part);
}

void PER_ISA(solve_squares)(const matrix *a, int64_t n, scalar *x, const solve_part *part) {
    assert(a->structure == TRIANGULAR && !a->by_diagonals && !is_narrow_band(a, n));
    assert(part->rows.end <= squares_in(n) && part->columns.end <= squares_in(n));
    if (a->transposed && a->lower)
        solve_in_form(true, true, a, n, x, part);
    else if (a->transposed)
        solve_in_form(true, false, a, n, x, part);
    else if (a->lower)
        solve_in_form(false, true, a, n, x, part);
    else
        solve_in_form(false, false, a, n, x, part);
}
