/* trmm and trsm on the GPU. The triangle is halved until a block can hold it, and the rectangles
 * between the halves are general products, so the number of launches follows from its order alone.
 *
 * Everything is told as C = T B, with T = op(A). From the right, T, B and C are the transposes. */
#include "cuda/typed.h"

static stepped_matrix stepped(location first, int64_t step, bool transposed) {
    return (stepped_matrix){first, transposed ? step : 1, transposed ? 1 : step, transposed};
}

static stepped_matrix from_corner(stepped_matrix m, int64_t i, int64_t j) {
    m.first.offset += i * m.row_step + j * m.column_step;
    return m;
}

/* As many lanes as fit go with one copy of the triangle, and as many teams as fit in a block. */
static void form_teams(triangle_arguments *t) {
    int triangle = t->order * (t->order + 1) / 2;
    int pitch = t->order | 1;
    t->strip_lanes = (int)min(min(t->lanes, THREADS), (TRIANGLE_ROOM - triangle) / pitch);
    t->strips = divide_up(t->lanes, t->strip_lanes);
    t->room = triangle + t->strip_lanes * pitch;
    t->team = THREADS;
    while (t->team / 2 >= t->strip_lanes && 2 * THREADS / t->team * t->room <= TRIANGLE_ROOM &&
           THREADS / t->team < t->strips * t->members)
        t->team /= 2;
}

/* An upper triangle is a lower one, counted from its end. */
static void queue_block(visit *v, triangle_arguments t, range rows, bool scales) {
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
    form_teams(&t);
    LAUNCH(v, "apply_triangle", divide_up(t.strips * t.members, THREADS / t.team), &t);
    v->has_written = true;
}

static factor factor_of(stepped_matrix m, int64_t rows, bool on_right) {
    return (factor){.at = m.first,
                    .step = m.by_rows ? m.row_step : m.column_step,
                    .rows = rows,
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
        .right = factor_of(from_corner(t->b, from.begin, 0), t->lanes, true),
        .c = from_corner(t->c, to.begin, 0),
        .terms = length_of(from),
        .members = t->members,
        .in_batch = t->in_batch};
    m.left.conjugated = t->conjugated;
    queue_product(v, m);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the rows */
static void queue_rows(visit *v, const triangle_arguments *t, range rows, bool scales) {
    if (length_of(rows) <= BLOCK_ORDER) {
        queue_block(v, *t, rows, scales);
        return;
    }
    int64_t middle = rows.begin + round_up(length_of(rows) / 2, BLOCK_ORDER);
    range early = t->lower ? (range){rows.begin, middle} : (range){middle, rows.end};
    range late = t->lower ? (range){middle, rows.end} : (range){rows.begin, middle};
    const multiplier one = {.value = 1}, minus_one = {.value = -1};
    multiplier alpha = scales ? t->alpha : one;
    queue_rows(v, t, t->solves ? early : late, scales);
    queue_rectangle(v, t, early, late, t->solves ? minus_one : alpha, t->solves ? alpha : one);
    queue_rows(v, t, t->solves ? late : early, !t->solves);
}

static tsr_status apply(tsr_handle h, const triangular_matmul *p, const solve_members *members,
                        bool solves) {
    visit v = typed_visit(h, p->routine);
    bool transposed = p->a.transposed != p->from_right;
    triangle_arguments t = {.alpha = multiplier_of(&v, "alpha", p->alpha, false),
                            .lanes = p->from_right ? p->m : p->n,
                            .members = max(members->count, 1),
                            .solves = solves,
                            .unit = p->a.unit,
                            .conjugated = p->a.conjugated,
                            .in_batch = members->count,
                            .lower = p->a.lower != transposed};
    range all = {0, p->from_right ? p->n : p->m};
    bool vanishes = is_known_zero(t.alpha);
    if (!vanishes && all.end > t.unit)
        t.t = stepped(location_of(&v, "a", p->a.base, members->a), p->a.step, transposed);
    if (!vanishes) t.b = stepped(location_of(&v, "b", p->b, members->b), p->ldb, p->from_right);
    t.c = stepped(location_of(&v, solves ? "b" : "c", p->c, members->b), p->ldc, p->from_right);
    if (vanishes) {
        queue_rectangle(&v, &t, (range){0, 0}, all, t.alpha, t.alpha);
        return tsri_leave(&v);
    }
    /* A query goes first, to find the largest workspace that a rectangle needs. */
    size_t bytes = 0;
    visit query = v;
    query.most_needed = &bytes;
    queue_rows(&query, &t, all, true);
    tsri_workspace(&v, bytes);
    queue_rows(&v, &t, all, true);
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
