/* The factorisation by panels, in the method that kernel/indefinite/kernels.h pictures.
 *
 * A panel keeps W and L in scratch memory, with the rows in their latest order. Each column of L
 * also goes to A as soon as it is found, and is final there. */
#include "lapack/indefinite/choice.h"

typedef struct {
    const indefinite *s;
    const indefinite_kernels *kernels;
    int64_t n;
    stepwise a;
    int64_t first; /* The panel starts at this column of A, which is column 0 of the next two. */
    stepwise w, l;
    failed_step failed;
} panel;

/* Column j of what is left at step k, with the panel's steps applied, goes to column `slot` of W.
 */
INLINE column_sizes look_at(const panel *f, int64_t k, int64_t j, int64_t slot) {
    range rows = {k, f->n};
    scalar *to = start_of(f->w, rows, slot);
    scalar *diagonal = at(f->w, j, slot);
    if (j != k) gather_column(f->s, f->a, rows, j, to);
    real largest = take_terms(f->kernels, f->n,
                              &(column_update){
                                  .rows = length_of(rows),
                                  .terms = k - f->first,
                                  .diagonal = diagonal - to,
                                  .from = j == k ? start_of(f->a, rows, k) : to,
                                  .w = start_of(f->w, rows, 0),
                                  .l = at(f->l, j, 0),
                                  .to = to,
                                  .w_step = f->w.across,
                                  .l_step = f->l.across,
                                  .conjugated = is_hermitian(f->s),
                              });
    if (is_hermitian(f->s)) *diagonal = as_diagonal(f->s, *diagonal);
    return (column_sizes){size_of(*diagonal), largest};
}

/* Leaves the pivot's columns in the next columns of W, with their rows not yet exchanged. */
INLINE pivot find_pivot(panel *f, int64_t k) {
    int64_t slot = k - f->first;
    column_sizes own = look_at(f, k, k, slot);
    if (!needs_rival(own)) {
        if (is_singular(own) && !f->failed) f->failed = renumbered(f->s, k) + 1;
        return own_pivot(k);
    }
    range rows = {k, f->n};
    scalar *column = start_of(f->w, rows, slot);
    int64_t place = f->kernels->row_of_size(length_of(rows), column, own.largest);
    int64_t r = renumbered(f->s, renumbered_range(f->s, rows).begin + place);
    pivot p = choose_pivot(k, own, r, look_at(f, k, r, slot + 1));
    if (p.order == 1 && p.partner == r)
        memcpy(column, start_of(f->w, rows, slot + 1), length_of(rows) * sizeof *column);
    return p;
}

/* What the partner's row and column held is in W by now. So half of an exchange is enough: the
 * pivot's last row and column move to the partner's place. */
INLINE void move_to_partner(const panel *f, pivot p) {
    int64_t from = last_of(p);
    int64_t to = p.partner;
    stepwise a = f->a;
    bool conjugates = is_hermitian(f->s);
    for (int64_t j = from + 1; j < to; j++)
        *at(a, to, j) = conjugate_if(conjugates, *at(a, j, from));
    *at(a, to, to) = *at(a, from, from);
    range below = {to + 1, f->n};
    if (length_of(below) > 0)
        memcpy(start_of(a, below, to), start_of(a, below, from), length_of(below) * sizeof(scalar));

    int64_t slot = p.first - f->first;
    for (int64_t t = 0; t < slot; t++) {
        *at(f->w, to, t) = *at(f->w, from, t);
        *at(f->l, to, t) = *at(f->l, from, t);
    }
    exchange_in(f->w, p, (range){slot, slot + p.order});
}

INLINE void store_factors(const panel *f, pivot p) {
    int64_t k = p.first;
    int64_t slot = k - f->first;
    *at(f->a, k, k) = *at(f->w, k, slot);
    if (p.order == 2) {
        *at(f->a, k + 1, k) = *at(f->w, k + 1, slot);
        *at(f->a, k + 1, k + 1) = *at(f->w, k + 1, slot + 1);
    }
    record_pivot(f->s, p);

    range below = {end_of(p), f->n};
    if (length_of(below) == 0) return;
    pivot_inverse inverse;
    invert_for_multipliers(f->s, f->a, p, &inverse);
    pivot_vectors w = vectors_at(f->w, below, slot);
    pivot_vectors l = vectors_at(f->l, below, slot);
    pivot_vectors a = vectors_at(f->a, below, k);
    f->kernels->divide_by_pivot(&inverse, length_of(below), &w, &l, &a);
}

/* Returns the column after the panel. */
static int64_t factor_panel(panel *f) {
    int64_t k = f->first;
    for (int64_t end = k + indefinite_panel_width(f->n - k); k < end;) {
        pivot p = find_pivot(f, k);
        if (p.partner != last_of(p)) move_to_partner(f, p);
        store_factors(f, p);
        k = end_of(p);
    }
    return k;
}

/* ---- The rest of the matrix ---- */

_Static_assert(WIDEST_INDEFINITE_PANEL + 1 <= MOST_PANEL_TERMS, "the kernel takes a whole panel");

typedef struct {
    half_update update;
    int tasks;
    int64_t block_rows; /* whole lines of W */
    int64_t first_row;  /* where the first of those lines starts, which is at most 0 */
} shared_rest;

/* The first tasks, which fall to the caller, have the columns of the next panel. */
static void rest_task(UNUSED execution *e, const void *shared, int task) {
    const shared_rest *all = shared;
    const half_update *u = &all->update;
    range columns = triangle_part(u->order, u->lower, all->tasks, all->tasks - 1 - task);
    for (int64_t i = all->first_row; i < u->order; i += all->block_rows) {
        range rows = {max(i, 0), min(i + all->block_rows, u->order)};
        active_indefinite_kernels()->update_half(u, rows, columns);
    }
}

/* A = A - W L^T, from row and column k on. */
static void update_rest(execution *e, const panel *f, int64_t k) {
    range rest = {k, f->n};
    range terms = whole(k - f->first);
    dense w = stored_block(f->w, rest, terms);
    shared_rest all = {.update = {.order = w.rows,
                                  .terms = w.columns,
                                  .w = w.base,
                                  .l = stored_block(f->l, rest, terms).base,
                                  .c = stored_block(f->a, rest, rest).base,
                                  .ld = w.ld,
                                  .ldc = f->s->a.ld,
                                  .lower = f->s->lower,
                                  .conjugated = is_hermitian(f->s)},
                       .block_rows = packed_rows(w.columns),
                       .first_row = -(renumbered_range(f->s, rest).begin % CACHE_LINE)};
    /* The next panel would spend longer on fetching a smaller rest from other threads' caches than
     * they had saved. A larger one has several tasks for each thread, whose order alternates. */
    enum { TASKS_PER_THREAD = 4 };
    bool is_large = w.rows * w.rows / 2 * SCALAR_BYTES >= machine()->operands.filling_l2;
    int64_t nanoseconds = time_to_multiply(w.rows, w.rows, w.columns) / 2;
    all.tasks = is_large ? TASKS_PER_THREAD * tsri_threads_worth(e, nanoseconds) : 1;
    tsri_run(e, &(job){.run = rest_task,
                       .shared = &all,
                       .tasks = all.tasks,
                       .nanoseconds = nanoseconds,
                       .sweep = true});
}

failed_step indefinite_factor(execution *e, const indefinite *s) {
    int64_t n = s->a.rows;
    if (n == 0) return 0;
    for (int64_t k = 0; is_hermitian(s) && k < n; k++) {
        scalar *diagonal = s->a.base + k + k * s->a.ld;
        *diagonal = as_diagonal(s, *diagonal);
    }
    int64_t ld = spread_leading_dimension(n);
    int64_t columns = min(n, WIDEST_INDEFINITE_PANEL) + 1;
    scalar *room = take_scratch(e, 2 * ld * columns * sizeof *room);
    if (!room) return indefinite_factor_in_place(e, s);

    panel f = {.s = s,
               .kernels = active_indefinite_kernels(),
               .n = n,
               .a = stepwise_view(s, s->a),
               .w = stepwise_view(s, (dense){room, n, columns, ld}),
               .l = stepwise_view(s, (dense){room + ld * columns, n, columns, ld})};
    while (f.first < n) {
        int64_t end = factor_panel(&f);
        if (end < n) update_rest(e, &f, end);
        f.first = end;
    }
    release_scratch(e, room);
    return f.failed;
}
