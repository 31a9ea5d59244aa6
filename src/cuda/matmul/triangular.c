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
#include "cuda/matmul/triangle_arguments.h"

KERNELS_OF(triangles) = {"solve_wide_panels",      "solve_narrow_panels",  "multiply_wide_panels",
                         "multiply_narrow_panels", "apply_tiny_triangles", NULL};

/* A whole call. The columns of B and C are the right-hand sides. */
typedef struct {
    multiplier alpha;
    stepped_matrix t, b, c;
    int64_t sides, members;
    bool solves, lower, unit, conjugated, in_batch;
} triangle_call;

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

/* With so many multiprocessors for each block of a leaf, the next kernel may be set up beside it.
 * With fewer, that kernel's blocks would crowd into the few that are free. */
enum { MULTIPROCESSORS_TO_SPARE = 8 };

static int warps_with_room(const gpu *g, int panel_sides) {
    return (int)min(g->most_shared_bytes / (WARP_ROOM(panel_sides) * SCALAR_BYTES), LEAF_WARPS);
}

/* It is a power of two, so that the rectangles are made of whole regions. */
static int largest_leaf(const gpu *g) {
    int warps = LEAF_WARPS;
    while (warps > warps_with_room(g, WIDE_PANEL)) warps /= 2;
    assert(warps > 0);
    return warps * SQUARE;
}

/* Narrow panels are finished sooner, as long as all of them run at once. */
static bool takes_narrow_panels(const gpu *g, const leaf_arguments *leaf) {
    int64_t warps = divide_up(leaf->sides, NARROW_PANEL) * leaf->members * leaf->crew_warps.value;
    return leaf->sides <= NARROW_PANEL || warps <= (int64_t)g->multiprocessors * LEAF_WARPS;
}

static const char *leaf_kernel(bool solves, bool narrow) {
    if (solves) return narrow ? "solve_narrow_panels" : "solve_wide_panels";
    return narrow ? "multiply_narrow_panels" : "multiply_wide_panels";
}

static void launch_panels(visit *v, leaf_arguments *leaf) {
    const gpu *g = v->gpu;
    leaf->crew_warps = small_divisor_of(divide_up(leaf->order, SQUARE));
    bool narrow = takes_narrow_panels(g, leaf);
    int panel_sides = narrow ? NARROW_PANEL : WIDE_PANEL;
    leaf->panels = divide_up(leaf->sides, panel_sides);

    /* Crews share a block only once every multiprocessor has one. */
    int64_t all_crews = leaf->panels * leaf->members;
    leaf->crews = (int)min(warps_with_room(g, panel_sides) / leaf->crew_warps.value,
                           divide_up(all_crews, g->multiprocessors));
    assert(leaf->crews > 0);
    int warps = leaf->crews * leaf->crew_warps.value;
    launch_shape shape = {.name = leaf_kernel(leaf->solves, narrow),
                          .threads = LEAF_THREADS,
                          .shared_bytes = warps * WARP_ROOM(panel_sides) * SCALAR_BYTES,
                          .resident_blocks = 1};
    int64_t items = divide_up(all_crews, leaf->crews);
    leaf->admits_next = items * MULTIPROCESSORS_TO_SPARE <= g->multiprocessors;
    LAUNCH_SHAPED(v, shape, items, leaf);
}

/* Here and below, `scales` says that alpha has yet to be applied to these rows. */
static void queue_leaf(visit *v, const triangle_call *t, range rows, bool scales) {
    assert(length_of(rows) > 0);
    /* An upper triangle is a lower one, counted from its end. */
    int64_t first = t->lower ? rows.begin : rows.end - 1;
    leaf_arguments leaf = {.alpha = t->alpha,
                           .t = from_corner(t->t, first, first),
                           .b = from_corner(t->b, first, 0),
                           .c = from_corner(t->c, first, 0),
                           .sides = t->sides,
                           .members = t->members,
                           .order = (int)length_of(rows),
                           .solves = t->solves,
                           .unit = t->unit,
                           .conjugated = t->conjugated,
                           .scales = scales};
    if (!t->lower) {
        leaf.t.column_step *= -1;
        leaf.t.row_step *= -1;
        leaf.b.row_step *= -1;
        leaf.c.row_step *= -1;
    }
    if (leaf.order <= TINY_ORDER)
        LAUNCH(v, "apply_tiny_triangles", divide_up(leaf.members * leaf.sides, THREADS), &leaf);
    else
        launch_panels(v, &leaf);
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
static void queue_rectangle(visit *v, const triangle_call *t, range from, range to,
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
static void queue_halves(visit *v, const triangle_call *t, range rows, bool scales) {
    int leaf_order = largest_leaf(v->gpu);
    if (length_of(rows) <= leaf_order) {
        queue_leaf(v, t, rows, scales);
        return;
    }
    int64_t middle = rows.begin + round_up(length_of(rows) / 2, leaf_order);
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
static void reserve_workspace(visit *v, const triangle_call *t, range rows) {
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
    triangle_call t = {.alpha = multiplier_of(&v, "alpha", p->alpha, false),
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
