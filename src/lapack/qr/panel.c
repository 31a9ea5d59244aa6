/* QR of a panel, by halving its columns (Elmroth and Gustavson). */
#include "lapack/qr/methods.h"

/* NOLINTBEGIN(misc-no-recursion): each level halves the columns */

/* The left half needs its T even if the whole does not. */
static void factor_halves(execution *e, oriented a, scalar *tau, dense t, bool joins) {
    int64_t middle = round_up(a.columns / 2, NARROW);
    range left = {0, middle};
    range right = {middle, a.columns};
    dense left_t = block_of_ranges(t, left, left);
    reflectors all = reflectors_in(a, tau);
    reflectors first = some_reflectors(&all, left);

    factor_panel(e, some_columns(a, left), tau, left_t);
    reflect_by_block(e, &first, as_input(left_t), true, some_columns(a, right));
    factor_panel(e, columns_below(a, middle, right), tau + middle,
                 joins ? block_of_ranges(t, right, right) : NO_FACTOR);
    if (joins) join_block_factors(e, &all, middle, t);
}

void factor_panel(execution *e, oriented a, scalar *tau, dense t) {
    assert(0 < a.columns && a.columns <= min(a.rows, WIDEST_BLOCK));
    if (is_slender(a.rows, a.columns) && factor_if_well_conditioned(e, a, tau, t)) return;
    int parts = count_tall_parts(a);
    bool is_narrow = a.columns <= NARROW_PANEL ||
                     (a.columns <= WIDEST_RECURRENCE && a.rows * a.columns <= NARROW_AREA);
    if (parts > 0) {
        factor_tall_panel(e, a, parts, tau, t);
    } else if (is_narrow && a.rows <= NARROW_ROWS) {
        factor_by_narrow_blocks(e, a, a.columns, tau, t);
    } else if (t.base) {
        factor_halves(e, a, tau, t, true);
    } else {
        workspace room = tsri_take_workspace(e, scalars_of_square(a.columns) * sizeof(scalar));
        factor_halves(e, a, tau, square_at(room.start, a.columns), false);
        tsri_release_workspace(e, &room);
    }
}

/* NOLINTEND(misc-no-recursion) */
