/* The solve for many sides. A task works on the transpose X of some sides. A row of B is then a
 * column, so exchanges, triangles and divisions all run along vectors.
 *
 * A panel's columns of L are copied, and each is given the later exchanges of that panel. All its
 * exchanges can then be made at once, and the rest is level 3:
 *
 *     | L1 |     forwards:  exchange;  X1 = X1 L1^-T;  X2 = X2 - X1 L2^T;  X1 = X1 D^-T
 *     | L2 |     back:      X1 = X1 - X2 L2;  X1 = X1 L1^-1;  exchange back
 *
 * Without scratch memory, a single side serves as its own transpose, and the copy is made in
 * pieces on the stack. */
#include "lapack/indefinite/steps.h"

enum {
    /* A copy of L takes as long as about a dozen sides do. More than this would gain little, and
     * push X out of the L2 cache. */
    MOST_SIDES = 4 * TALLEST_STRIP,
    PIECE_SCALARS = SOLVE_PANEL * SOLVE_PANEL,
};
_Static_assert((int)DEPTH <= (int)PIECE_SCALARS, "a piece must hold the terms of one chain");

typedef struct {
    execution *e;
    const indefinite *s;
    int64_t n, sides;
    stepwise a, x;
    range steps; /* of the panel */
    scalar *room;
    bool has_whole_copy; /* Otherwise the room is for one piece. */
    stepwise copy;       /* Its columns count from the panel's first. */
} solver;

/* ---- The copy of L ---- */

/* D is left out, so the element that a pivot of order 2 has below the diagonal becomes 0. */
static void copy_panel(const solver *f) {
    for (int64_t k = f->steps.begin; k < f->steps.end;) {
        pivot p = pivot_from(f->s, k);
        int64_t slot = k - f->steps.begin;
        range below = {end_of(p), f->n};
        exchange_in(f->copy, p, whole(slot));
        if (p.order == 2) *at(f->copy, k + 1, slot) = 0;
        for (int c = 0; c < p.order && length_of(below) > 0; c++)
            memcpy(start_of(f->copy, below, slot + c), start_of(f->a, below, k + c),
                   length_of(below) * sizeof(scalar));
        k = end_of(p);
    }
}

/* What that copy would hold for L(i, j), with i > j. The row is traced back through the exchanges.
 */
static scalar traced_element(const solver *f, int64_t i, int64_t j) {
    pivot p = pivot_before(f->s, f->steps.end);
    for (; p.first > j; p = pivot_before(f->s, p.first)) {
        if (i == last_of(p))
            i = p.partner;
        else if (i == p.partner)
            i = last_of(p);
    }
    return i < end_of(p) ? 0 : *at(f->a, i, j);
}

/* A block of the copy, as it lies in memory. Only what is below the diagonal of L is set. */
static dense block_of_l(const solver *f, range rows, range columns) {
    range slots = {columns.begin - f->steps.begin, columns.end - f->steps.begin};
    if (f->has_whole_copy) return stored_block(f->copy, rows, slots);
    dense piece = {f->room, length_of(rows), length_of(columns), length_of(rows)};
    stepwise to = stepwise_view(f->s, piece);
    for (int64_t j = columns.begin; j < columns.end; j++)
        for (int64_t i = max(rows.begin, j + 1); i < rows.end; i++)
            *at(to, i - rows.begin, j - columns.begin) = traced_element(f, i, j);
    return piece;
}

/* ---- One panel ---- */

INLINE dense columns_of_x(const solver *f, range columns) {
    return stored_block(f->x, whole(f->sides), columns);
}

static void exchange_columns(const solver *f, pivot p) {
    if (p.partner == last_of(p)) return;
    out_vector own = {start_of(f->x, whole(f->sides), last_of(p)), 1};
    out_vector partner = {start_of(f->x, whole(f->sides), p.partner), 1};
    active_vector_kernels()->update[CONTIGUOUS][SWAP](f->sides, own, partner, NULL);
}

/* The kernel takes an upper triangle. L1^T is one, and so is L1 if it is counted from its end. */
static void solve_triangle(const solver *f, bool forwards) {
    stepwise l = stepwise_view(f->s, block_of_l(f, f->steps, f->steps));
    int64_t order = length_of(f->steps);
    int64_t corner = forwards ? 0 : order - 1;
    scalar *x = start_of(f->x, whole(f->sides), f->steps.begin + corner);
    int64_t ldx = forwards ? f->x.across : -f->x.across;
    active_matmul_kernels()->solve_with_triangle(&(triangle_product){
        .rows = f->sides,
        .order = order,
        .t = at(l, corner, corner),
        .row_step = forwards ? l.across : -l.down,
        .column_step = forwards ? l.down : -l.across,
        .unit = true,
        .conjugated = !forwards && is_hermitian(f->s),
        .b = x,
        .c = x,
        .ldb = ldx,
        .ldc = ldx,
        .alpha = &one,
    });
}

static void go_forwards(const solver *f) {
    for (int64_t k = f->steps.begin; k < f->steps.end; k = end_of(pivot_from(f->s, k)))
        exchange_columns(f, pivot_from(f->s, k));
    solve_triangle(f, true);

    int64_t height = f->has_whole_copy ? f->n : SOLVE_PANEL;
    for (int64_t i = f->steps.end; i < f->n; i += height) {
        range rows = piece_at(i, height, f->n);
        matmul product = product_taken_from(columns_of_x(f, rows), length_of(f->steps),
                                            as_input(columns_of_x(f, f->steps)),
                                            transpose_of(as_input(block_of_l(f, rows, f->steps))));
        matmul_by_chains(f->e, &product);
    }

    for (int64_t k = f->steps.begin; k < f->steps.end;) {
        pivot p = pivot_from(f->s, k);
        pivot_inverse inverse;
        invert_pivot(f->s, f->a, p, true, &inverse);
        pivot_vectors x = vectors_at(f->x, whole(f->sides), k);
        active_indefinite_kernels()->divide_by_pivot(&inverse, f->sides, &x, &x, NULL);
        k = end_of(p);
    }
}

/* Pieces cut the terms where the chains of one whole product would end. */
static void go_back(const solver *f) {
    range terms = renumbered_range(f->s, (range){f->steps.end, f->n});
    int64_t height = f->has_whole_copy ? f->n : DEPTH;
    int64_t width = f->has_whole_copy ? SOLVE_PANEL : PIECE_SCALARS / DEPTH;
    for (int64_t j = f->steps.begin; j < f->steps.end; j += width) {
        range columns = piece_at(j, width, f->steps.end);
        for (int64_t i = terms.begin; i < terms.end; i += height) {
            range rows = renumbered_range(f->s, piece_at(i, height, terms.end));
            matrix l = as_input(block_of_l(f, rows, columns));
            l.conjugated = is_hermitian(f->s);
            matmul product = product_taken_from(columns_of_x(f, columns), length_of(rows),
                                                as_input(columns_of_x(f, rows)), l);
            matmul_by_chains(f->e, &product);
        }
    }

    solve_triangle(f, false);
    for (int64_t k = f->steps.end; k > f->steps.begin; k = pivot_before(f->s, k).first)
        exchange_columns(f, pivot_before(f->s, k));
}

/* ---- All the panels ---- */

INLINE range panel_from(const solver *f, int64_t begin) {
    int64_t end = begin;
    while (end < f->n && end_of(pivot_from(f->s, end)) - begin <= SOLVE_PANEL)
        end = end_of(pivot_from(f->s, end));
    return (range){begin, end};
}

INLINE range panel_before(const solver *f, int64_t end) {
    int64_t begin = end;
    while (begin > 0 && end - pivot_before(f->s, begin).first <= SOLVE_PANEL)
        begin = pivot_before(f->s, begin).first;
    return (range){begin, end};
}

static void solve_transposed(solver *f, dense x) {
    f->x = stepwise_view(f->s, x);
    f->sides = x.rows;
    for (int64_t k = 0; k < f->n; k = f->steps.end) {
        f->steps = panel_from(f, k);
        if (f->has_whole_copy) copy_panel(f);
        go_forwards(f);
    }
    go_back(f); /* The last panel has just been copied. */
    while (f->steps.begin > 0) {
        f->steps = panel_before(f, f->steps.begin);
        if (f->has_whole_copy) copy_panel(f);
        go_back(f);
    }
}

NOT_INLINE void solve_without_memory(solver *f, dense b) {
    scalar piece[PIECE_SCALARS];
    f->room = piece;
    for (int64_t j = 0; j < b.columns; j++)
        solve_transposed(f, (dense){b.base + j * b.ld, 1, f->n, 1});
    f->room = NULL;
}

static void solve_sides(execution *e, const indefinite *s, dense b) {
    int64_t n = b.rows;
    solver f = {.e = e, .s = s, .n = n, .a = stepwise_view(s, s->a)};
    int64_t ldx = round_up(b.columns, CACHE_LINE);
    int64_t ld = spread_leading_dimension(n);
    scalar *room = take_scratch(e, (ldx * n + ld * SOLVE_PANEL) * sizeof *room);
    if (!room) {
        solve_without_memory(&f, b);
        return;
    }
    f.has_whole_copy = true;
    f.copy = stepwise_view(s, (dense){room + ldx * n, n, SOLVE_PANEL, ld});
    const matmul_kernels *kernels = active_matmul_kernels();
    kernels->transpose(n, b.columns, b.base, b.ld, room, ldx);
    solve_transposed(&f, (dense){room, b.columns, n, ldx});
    kernels->transpose(b.columns, n, room, ldx, b.base, b.ld);
    release_scratch(e, room);
}

typedef struct {
    const indefinite *s;
    dense b;
    int tasks;
} shared_sides;

static void sides_task(execution *e, const void *shared, int task) {
    const shared_sides *all = shared;
    range own = even_part(all->b.columns, LINE, all->tasks, task);
    for (int64_t j = own.begin; j < own.end; j += MOST_SIDES) {
        range sides = piece_at(j, MOST_SIDES, own.end);
        solve_sides(e, all->s, block_of_ranges(all->b, whole(all->b.rows), sides));
    }
}

void indefinite_solve_by_panels(execution *e, const indefinite *s, dense b) {
    /* Each task copies all of L, which fewer sides than two lines would not repay. */
    int64_t nanoseconds = time_to_multiply(b.rows, b.rows, b.columns);
    int64_t tasks = clamp(b.columns / (2 * LINE), 1, tsri_threads_worth(e, nanoseconds));
    shared_sides all = {s, b, (int)tasks};
    tsri_run(
        e,
        &(job){.run = sides_task, .shared = &all, .tasks = all.tasks, .nanoseconds = nanoseconds});
}
