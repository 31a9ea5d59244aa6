/* A solve with a strided x, when there is no scratch memory for a copy of it. One block of x at a
 * time is copied into a window on the stack. No cut of a solve changes a bit. */
#include "cpu/solve/solve.h"

/* Does a part of the solve on a copy of the x of its rows, which it leaves in `window` too. Returns
 * a stand-in for x that is indexed by row number. */
static const scalar *solve_in_window(const vector_solve *p, solve_part part, scalar *window) {
    range places = {part.rows.begin * LINE, min(part.rows.end * LINE, p->n)};
    range rows = p->a.lower ? places : (range){p->n - places.end, p->n - places.begin};
    assert(length_of(rows) <= BLOCK_ORDER);
    gather((in_vector){p->x.first, p->x.inc}, rows, window);
    active_solve_kernels()->solve_squares(&p->a, p->n, window - rows.begin, &part);
    scatter(window, rows, p->x);
    return window - rows.begin;
}

/* Column b of blocks, which has the blocks from row b down to row `last`. */
static void solve_plain_column(const vector_solve *p, int64_t b, int64_t last) {
    _Alignas(CACHE_LINE_BYTES) scalar on_diagonal[BLOCK_ORDER];
    _Alignas(CACHE_LINE_BYTES) scalar beyond[BLOCK_ORDER];
    solve_part part = {.rows = squares_of_blocks(p, b, 1), .columns = squares_of_blocks(p, b, 1)};
    part.found = solve_in_window(p, part, on_diagonal);
    for (int64_t row = b + 1; row <= last; row++) {
        part.rows = squares_of_blocks(p, row, 1);
        solve_in_window(p, part, beyond);
    }
}

static void solve_transposed_column(const vector_solve *p, int64_t b, int64_t last) {
    _Alignas(CACHE_LINE_BYTES) scalar window[BLOCK_ORDER];
    _Alignas(CACHE_LINE_BYTES) scalar carried[CARRIED_SCALARS] = {0};
    solve_part part = {.columns = squares_of_blocks(p, b, 1), .carried = carried};
    for (int64_t row = last; row >= b; row--) {
        part.rows = squares_of_blocks(p, row, 1);
        solve_in_window(p, part, window);
    }
}

void solve_in_windows(const vector_solve *p) {
    for (int64_t turn = 0; turn < count_blocks(p); turn++) {
        int64_t b = block_in_turn(p, turn);
        int64_t last = min(b + reach_in_blocks(p), count_blocks(p) - 1);
        if (p->a.transposed)
            solve_transposed_column(p, b, last);
        else
            solve_plain_column(p, b, last);
    }
}
