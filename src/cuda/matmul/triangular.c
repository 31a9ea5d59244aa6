/* trmm and trsm on the GPU. Everything is told as C = T B, or the same with the inverse of T, where
 * T = op(A). From the right, T, B and C are the transposes.
 *
 * The triangle is halved until it is a leaf, which a block can hold. The rectangle between two
 * halves is a general product, so the number of launches follows from the order alone:
 *
 *     |\                     A solve takes the early half, subtracts the rectangle times that from
 *     |__\    early rows     the late rows, and takes the late half.
 *     |  |\                  A product takes the late half, adds the rectangle times the early rows
 *     |__|__\ late rows      of B, and only then takes the early half, which may overwrite those.
 *
 * In an upper triangle, the early rows are the last ones. */
#include "cuda/matmul/matmul.h"

KERNELS_OF(triangles) = {"apply_triangle", NULL};

static const multiplier one = {.value = 1};
static const multiplier minus_one = {.value = -1};

static stepped_matrix stepped(location first, int64_t step, bool transposed) {
    return (stepped_matrix){.first = first,
                            .row_step = transposed ? step : 1,
                            .column_step = transposed ? 1 : step,
                            .by_rows = transposed};
}

static stepped_matrix from_corner(stepped_matrix m, int64_t i, int64_t j) {
    m.first.offset += i * m.row_step + j * m.column_step;
    return m;
}

/* ---- Leaves ---- */

static int crews_per_block(const triangle_arguments *t) { return THREADS / t->crew_threads; }

/* Twice as many crews must each have a thread for every side, room, and a panel to take. */
static bool crews_can_halve(const triangle_arguments *t) {
    return t->crew_threads / 2 >= t->panel_sides &&
           2 * crews_per_block(t) * t->crew_room <= TRIANGLE_ROOM &&
           crews_per_block(t) < t->panels * t->members;
}

/* As many sides as fit share one copy of the triangle, and as many crews as fit share a block. */
static void form_crews(triangle_arguments *t) {
    int triangle = t->order * (t->order + 1) / 2;
    int pitch = t->order | 1; /* as in the kernel's side_start */
    t->panel_sides = (int)min(min(t->sides, THREADS), (TRIANGLE_ROOM - triangle) / pitch);
    t->panels = divide_up(t->sides, t->panel_sides);
    t->crew_room = triangle + t->panel_sides * pitch;
    t->crew_threads = THREADS;
    while (crews_can_halve(t)) t->crew_threads /= 2;
    assert(t->panel_sides <= t->crew_threads);
    assert(crews_per_block(t) * t->crew_room <= TRIANGLE_ROOM);
}

/* Here and below, `scales` says that alpha has yet to be applied to these rows. */
static void queue_leaf(visit *v, triangle_arguments t, range rows, bool scales) {
    assert(length_of(rows) > 0 && length_of(rows) <= LEAF_ORDER);
    /* An upper triangle is a lower one, counted from its end. */
    int64_t first = t.lower ? rows.begin : rows.end - 1;
    t.t = from_corner(t.t, first, first);
    t.b = from_corner(t.b, first, 0);
    t.c = from_corner(t.c, first, 0);
    if (!t.lower) {
        t.t.column_step *= -1;
        t.t.row_step *= -1;
        t.b.row_step *= -1;
        t.c.row_step *= -1;
    }
    t.order = (int)length_of(rows);
    t.scales = scales;
    form_crews(&t);
    LAUNCH(v, "apply_triangle", divide_up(t.panels * t.members, crews_per_block(&t)), &t);
    v->has_written = true;
}

/* ---- Halving ---- */

static matmul_factor factor_of(stepped_matrix m, int64_t rows, bool on_right) {
    return (matmul_factor){.at = m.first,
                           .step = m.by_rows ? m.row_step : m.column_step,
                           .rows = rows,
                           .shape = GENERAL,
                           .transposed = m.by_rows != on_right};
}

/* C(to) = alpha T(to, from) B(from) + beta C(to) */
static void queue_rectangle(visit *v, const triangle_arguments *t, range from, range to,
                            multiplier alpha, multiplier beta) {
    matmul_arguments m = {
        .alpha = alpha,
        .beta = beta,
        .gate = t->alpha.on_device,
        .left = factor_of(from_corner(t->t, to.begin, from.begin), length_of(to), false),
        .right = factor_of(from_corner(t->b, from.begin, 0), t->sides, true),
        .c = from_corner(t->c, to.begin, 0),
        .terms = length_of(from),
        .members = t->members,
        .c_shape = GENERAL,
        .in_batch = t->in_batch};
    m.left.conjugated = t->conjugated;
    queue_product(v, m);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the rows */
static void queue_halves(visit *v, const triangle_arguments *t, range rows, bool scales) {
    if (length_of(rows) <= LEAF_ORDER) {
        queue_leaf(v, *t, rows, scales);
        return;
    }
    int64_t middle = rows.begin + round_up(length_of(rows) / 2, LEAF_ORDER);
    range upper_rows = {rows.begin, middle};
    range lower_rows = {middle, rows.end};
    range early = t->lower ? upper_rows : lower_rows;
    range late = t->lower ? lower_rows : upper_rows;
    multiplier alpha = scales ? t->alpha : one;
    if (t->solves) {
        queue_halves(v, t, early, scales);
        queue_rectangle(v, t, early, late, minus_one, alpha);
        queue_halves(v, t, late, false);
    } else {
        queue_halves(v, t, late, scales);
        queue_rectangle(v, t, early, late, alpha, one);
        queue_halves(v, t, early, scales);
    }
}

/* A visit must ask for its largest workspace first, so a query finds that of the rectangles. */
static void reserve_workspace(visit *v, const triangle_arguments *t, range rows) {
    size_t bytes = 0;
    visit query = *v;
    query.most_needed = &bytes;
    queue_halves(&query, t, rows, true);
    tsri_workspace(v, bytes);
}

/* ---- The operations ---- */

static tsr_status apply(tsr_handle h, const triangular_matmul *p, const solve_members *members,
                        bool solves) {
    visit v = typed_visit(h, p->routine);
    bool transposed = p->a.transposed != p->from_right;
    triangle_arguments t = {.alpha = multiplier_of(&v, "alpha", p->alpha, false),
                            .sides = p->from_right ? p->m : p->n,
                            .members = max(members->count, 1),
                            .solves = solves,
                            .unit = p->a.unit,
                            .conjugated = p->a.conjugated,
                            .in_batch = members->count > 0,
                            .lower = p->a.lower != transposed};
    range all = {0, p->from_right ? p->n : p->m};

    /* Only what is read is checked. */
    bool vanishes = is_known_zero(t.alpha);
    bool is_only_unit_diagonal = t.unit && length_of(all) == 1;
    if (!vanishes && !is_only_unit_diagonal)
        t.t = stepped(location_of(&v, "a", p->a.base, members->a), p->a.step, transposed);
    if (!vanishes) t.b = stepped(location_of(&v, "b", p->b, members->b), p->ldb, p->from_right);
    t.c = stepped(location_of(&v, solves ? "b" : "c", p->c, members->b), p->ldc, p->from_right);

    if (vanishes) { /* a product without terms, and with a beta of 0, sets C to 0 */
        queue_rectangle(&v, &t, (range){0, 0}, all, t.alpha, t.alpha);
    } else {
        reserve_workspace(&v, &t, all);
        queue_halves(&v, &t, all, true);
    }
    return tsri_leave(&v);
}

tsr_status cuda_multiply_triangular(execution *e, const triangular_matmul *p) {
    return apply(e->handle, p, SINGLE_CALL(solve_members), false);
}

tsr_status cuda_solve_matrix(execution *e, const triangular_matmul *p) {
    return apply(e->handle, p, SINGLE_CALL(solve_members), true);
}

tsr_status cuda_solve_batch(execution *e, const triangular_matmul *p,
                            const solve_members *members) {
    return apply(e->handle, p, members, true);
}
