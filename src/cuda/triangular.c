/* trmm and trsm on the GPU. The triangle is halved until a block can hold it, and the rectangles
 * between the halves are general products, so the number of launches follows from its order alone.
 *
 * Everything is told as C = T B, with T = op(A). From the right, T, B and C are the transposes. */
#include "cuda/matmul.h"

typedef struct {
    triangle_arguments whole; /* as it is stored, lower or not */
    int64_t order;
    bool lower;
} plan;

static stepped_matrix stepped(const scalar *base, const spread *members, int64_t step,
                              bool transposed) {
    return (stepped_matrix){location_of(base, members), transposed ? step : 1,
                            transposed ? 1 : step, transposed};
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
    t->items = divide_up(t->strips * t->members, THREADS / t->team);
}

/* An upper triangle is a lower one, counted from its end. */
static void queue_block(launches *l, const plan *s, range rows, bool scales) {
    triangle_arguments t = s->whole;
    int64_t first = s->lower ? rows.begin : rows.end - 1;
    t.t = from_corner(t.t, first, first);
    t.b = from_corner(t.b, first, 0);
    t.c = from_corner(t.c, first, 0);
    if (!s->lower) {
        t.t.column_step *= -1;
        t.t.row_step *= -1;
        t.b.row_step *= -1;
        t.c.row_step *= -1;
    }
    t.order = (int)length_of(rows);
    t.scales = scales;
    form_teams(&t);
    queue_kernel(l, APPLY_TRIANGLE, t.items, &t);
}

static factor factor_of(stepped_matrix m, int64_t rows, bool on_right) {
    return (factor){.at = m.first,
                    .step = m.by_rows ? m.row_step : m.column_step,
                    .rows = rows,
                    .transposed = m.by_rows != on_right};
}

/* C(to) = alpha T(to, from) B(from) + beta C(to) */
static void queue_rectangle(launches *l, const plan *s, range from, range to, multiplier alpha,
                            multiplier beta) {
    const triangle_arguments *t = &s->whole;
    matmul_arguments m = {
        .alpha = alpha,
        .beta = beta,
        .gate = t->alpha.on_device,
        .left = factor_of(from_corner(t->t, to.begin, from.begin), length_of(to), false),
        .right = factor_of(from_corner(t->b, from.begin, 0), t->lanes, true),
        .c = from_corner(t->c, to.begin, 0).first,
        .c_row_step = t->c.row_step,
        .c_column_step = t->c.column_step,
        .terms = length_of(from),
    };
    m.left.conjugated = t->conjugated;
    queue_product(l, t->c.by_rows ? transposed_product(m) : m);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the rows */
static void queue_rows(launches *l, const plan *s, range rows, bool scales) {
    if (length_of(rows) <= BLOCK_ORDER) {
        queue_block(l, s, rows, scales);
        return;
    }
    int64_t middle = rows.begin + round_up(length_of(rows) / 2, BLOCK_ORDER);
    range early = s->lower ? (range){rows.begin, middle} : (range){middle, rows.end};
    range late = s->lower ? (range){middle, rows.end} : (range){rows.begin, middle};
    multiplier alpha = scales ? s->whole.alpha : constant(1);
    bool solves = s->whole.solves;
    queue_rows(l, s, solves ? early : late, scales);
    queue_rectangle(l, s, early, late, solves ? constant(-1) : alpha, solves ? alpha : constant(1));
    queue_rows(l, s, solves ? late : early, !solves);
}

static void queue_all(launches *l, const void *work) {
    const plan *s = work;
    if (is_known_zero(s->whole.alpha))
        queue_rectangle(l, s, (range){0, 0}, (range){0, s->order}, constant(0), constant(0));
    else
        queue_rows(l, s, (range){0, s->order}, true);
}

static tsr_status apply(tsr_handle h, const triangular_matmul *p, const batch *members,
                        bool solves) {
    bool transposed = p->a.transposed != p->from_right;
    const spread *of_c = members ? &members->c : NULL;
    plan s = {.order = p->from_right ? p->n : p->m, .lower = p->a.lower != transposed};
    triangle_arguments *t = &s.whole;
    *t = (triangle_arguments){
        .alpha = multiplier_of(h, p->alpha),
        .t = stepped(p->a.base, members ? &members->a : NULL, p->a.step, transposed),
        .b = stepped(p->b, of_c, p->ldb, p->from_right),
        .c = stepped(p->c, of_c, p->ldc, p->from_right),
        .lanes = p->from_right ? p->m : p->n,
        .members = count_of(members),
        .solves = solves,
        .unit = p->a.unit,
        .conjugated = p->a.conjugated,
    };
    bool multiplies = !is_known_zero(t->alpha);
    if (!(check_multiplier(p->routine, "alpha", t->alpha) &&
          (!multiplies || s.order == t->unit || check_location(p->routine, "a", t->t.first)) &&
          (!multiplies || check_location(p->routine, "b", t->b.first)) &&
          check_location(p->routine, solves ? "b" : "c", t->c.first)))
        return TSR_INVALID_ARGUMENT;
    return run_launches(h, p->routine, members, queue_all, &s);
}

tsr_status cuda_multiply_triangular(tsr_handle h, const triangular_matmul *p) {
    return apply(h, p, NULL, false);
}

tsr_status cuda_solve_matrix(tsr_handle h, const triangular_matmul *p) {
    return apply(h, p, NULL, true);
}

tsr_status cuda_solve_batch(tsr_handle h, const triangular_matmul *p, const batch *members) {
    return apply(h, p, members, true);
}
