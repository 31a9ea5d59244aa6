/* geqrf and gelqf: the choice of method, and the steps of a large factorisation. */
#include "lapack/ahead.h"
#include "lapack/qr/methods.h"
#include "lapack/qr/qr.h"

typedef struct {
    oriented a;
    scalar *tau;
    scalar *factors; /* the T of two panels */
} factorisation;

/* The last panel has no T, and may be wider than block_width says, so that no sliver is left. */
static int64_t width_at(const void *shared, int64_t column) {
    const factorisation *f = shared;
    int64_t left = f->a.columns - column;
    return left <= TALL_COLUMNS ? left : block_width(left);
}

INLINE oriented columns_of(const factorisation *f, panel p) {
    return columns_below(f->a, p.columns.begin, p.columns);
}

INLINE dense factor_of(const factorisation *f, panel p) {
    return square_at(f->factors + p.number % 2 * scalars_of_square(WIDEST_BLOCK),
                     length_of(p.columns));
}

static bool factor_step(execution *e, void *shared, panel own) {
    const factorisation *f = shared;
    factor_panel(e, columns_of(f, own), f->tau + own.columns.begin,
                 own.columns.end < f->a.columns ? factor_of(f, own) : NO_FACTOR);
    return true;
}

static void update_step(execution *e, void *shared, panel from, range columns) {
    const factorisation *f = shared;
    reflectors r = reflectors_in(columns_of(f, from), f->tau + from.columns.begin);
    reflect_by_block(e, &r, as_input(factor_of(f, from)), true,
                     columns_below(f->a, from.columns.begin, columns));
}

static int64_t time_to_update(const void *shared, panel from, range columns) {
    oriented own = columns_of(shared, from);
    return time_to_reflect(own.rows, own.columns, length_of(columns));
}

/* A panel and its T have three quarters of the arithmetic of such an update, at half its speed. */
static int64_t time_to_factor(const void *shared, panel own) {
    return time_to_update(shared, own, own.columns) * 3 / 2;
}

/* Wide panels go on until what is left suits narrow blocks. Returns the columns that they cover. */
static int64_t factor_by_wide_blocks(execution *e, oriented a, scalar *tau) {
    workspace room = tsri_take_workspace(e, 2 * scalars_of_square(WIDEST_BLOCK) * sizeof(scalar));
    factorisation f = {a, tau, room.start};
    int64_t end = 0;
    while (end < a.columns && !suits_narrow_blocks(a.rows - end, a.columns - end))
        end += width_at(&f, end);
    factor_by_panels(e, &(panel_method){.shared = &f,
                                        .factored = end,
                                        .columns = a.columns,
                                        .width_at = width_at,
                                        .factor = factor_step,
                                        .update = update_step,
                                        .time_to_factor = time_to_factor,
                                        .time_to_update = time_to_update});
    tsri_release_workspace(e, &room);
    return end;
}

/* NOLINTBEGIN(misc-no-recursion): each call leaves a smaller matrix to the next */

/* The steps from column `done` on, if there are any. */
static void factor_rest(execution *e, const oriented *a, int64_t done, scalar *tau) {
    if (done == min(a->rows, a->columns)) return;
    oriented rest = columns_below(*a, done, (range){done, a->columns});
    factor_oriented(e, &rest, tau + done);
}

/* Narrow blocks go on until what is left is small. One that is small already was not ordinary. */
NOT_INLINE void factor_in_cache(execution *e, const oriented *a, scalar *tau) {
    int64_t count = min(a->rows, a->columns);
    int64_t order = max(a->rows, a->columns);
    if (order > SMALL_QR_ORDER) count = min(round_up(order - SMALL_QR_END, NARROW), count);
    factor_by_narrow_blocks(e, *a, count, tau, NO_FACTOR);
    factor_rest(e, a, count, tau);
}

/* For a matrix that has no more columns than rows. */
NOT_INLINE void factor_large(execution *e, const oriented *a, scalar *tau) {
    if (a->columns <= TALL_COLUMNS)
        factor_panel(e, *a, tau, NO_FACTOR);
    else
        factor_rest(e, a, factor_by_wide_blocks(e, *a, tau), tau);
}

NOT_INLINE void factor_wide(execution *e, const oriented *a, scalar *tau) {
    oriented left = some_columns(*a, whole(a->rows));
    factor_oriented(e, &left, tau);
    reflectors r = reflectors_in(left, tau);
    reflect(e, &r, true, some_columns(*a, (range){a->rows, a->columns}));
}

void factor_oriented(execution *e, const oriented *a, scalar *tau) {
    if (a->rows == 0 || a->columns == 0) return;
    if (max(a->rows, a->columns) <= SMALL_QR_ORDER && factor_small(a, tau)) return;
    bool suits_narrow = suits_narrow_blocks(a->rows, a->columns);
    if (is_factored_singly(a->rows, a->columns, a->transposed))
        factor_singly(e, a, tau);
    else if (a->columns > a->rows && (a->rows <= SMALL_QR_ORDER || !suits_narrow))
        factor_wide(e, a, tau);
    else if (suits_narrow && !is_slender(a->rows, a->columns))
        factor_in_cache(e, a, tau);
    else
        factor_large(e, a, tau);
}

/* NOLINTEND(misc-no-recursion) */
