/* trtri and lauum, which replace a triangle. In both, a row of the result needs only the rows of U
 * from its own on. So one thread goes down the strips in place. A team sets all its strips aside,
 * and stores them once no member needs U any more. */
#include "lapack/triangle/halves.h"
#include "lapack/triangle/strips.h"

typedef struct {
    upper_triangle u;
    bool inverts;
    dealt_strips aside; /* only for a team */
} replacement;

/* What is stored of the strip that starts at row i. */
static strip_block block_at(const replacement *r, int64_t i) {
    int64_t columns = r->u.order - i;
    return (strip_block){from_element(r->u.at, i, i),
                         min(columns, active_cholesky_kernels()->strip_rows), columns,
                         r->u.unit ? ABOVE_DIAGONAL : UPPER_HALF};
}

static void find_strip(const replacement *r, const strip_block *own, scalar *strip) {
    const cholesky_kernels *k = active_cholesky_kernels();
    upper_triangle rest = r->u;
    int64_t i = r->u.order - own->columns;
    rest.at = from_element(r->u.at, i, i);
    rest.order = own->columns;
    if (rest.reciprocals) rest.reciprocals += i;
    if (r->inverts) {
        k->invert_strip(&rest, own->rows, strip);
    } else {
        k->load_strip(own, strip);
        k->gram_strip(&rest, own->rows, strip);
    }
}

/* ---- On a team ---- */

/* Where this task's strip is set aside, or null if it has none. */
static scalar *aside_for(const replacement *r, int task, strip_block *own) {
    int64_t number = strip_of_task(&r->aside, task);
    if (number >= r->aside.count) return NULL;
    *own = block_at(r, number * active_cholesky_kernels()->strip_rows);
    return room_of_strip(&r->aside, number);
}

static void find_task(UNUSED execution *e, const void *shared, int task) {
    strip_block own;
    scalar *strip = aside_for(shared, task, &own);
    if (strip) find_strip(shared, &own, strip);
}

static void store_task(UNUSED execution *e, const void *shared, int task) {
    strip_block own;
    scalar *strip = aside_for(shared, task, &own);
    if (strip) active_cholesky_kernels()->store_strip(&own, strip);
}

/* Returns false, having written nothing, if there is no team or no memory. */
static bool replace_on_team(execution *e, replacement *r) {
    if (!deal_strips(e, r->u.order, r->u.order, &r->aside)) return false;
    run_on_strips(e, &r->aside, find_task, r);
    run_on_strips(e, &r->aside, store_task, r);
    release_scratch(e, r->aside.room);
    return true;
}

/* ---- Up to STRIP_ORDER ---- */

/* Returns false, having written nothing, if there is no memory. */
static bool replace_by_strips(execution *e, replacement *r) {
    if (r->u.order >= SMALLEST_SHARED_ORDER && replace_on_team(e, r)) return true;
    const cholesky_kernels *k = active_cholesky_kernels();
    stack_strip on_stack;
    scalar *strip = take_strip(e, r->u.order, &on_stack);
    if (!strip) return false;
    for (int64_t i = 0; i < r->u.order; i += k->strip_rows) {
        strip_block own = block_at(r, i);
        find_strip(r, &own, strip);
        k->store_strip(&own, strip);
    }
    release_strip(e, strip, &on_stack);
    return true;
}

/* Up to this order, the elements take less time singly than a strip takes to set up. */
enum { SINGLY_ORDER = 3 };

NOT_INLINE void invert_small(execution *e, const dense *a, bool lower, bool unit) {
    replacement r = {.u = {.at = steps_of(*a, lower), .order = a->rows, .unit = unit},
                     .inverts = true};
    scalar reciprocals[STRIP_ORDER];
    bool has_reciprocals = find_reciprocals(&r.u, reciprocals);
    if (a->rows <= SINGLY_ORDER || !has_reciprocals || !replace_by_strips(e, &r))
        active_cholesky_kernels()->invert_singly(&r.u);
}

NOT_INLINE void multiply_small(execution *e, const dense *a, bool lower) {
    replacement r = {.u = {.at = steps_of(*a, lower), .order = a->rows}};
    if (a->rows <= SINGLY_ORDER || !replace_by_strips(e, &r))
        active_cholesky_kernels()->gram_singly(&r.u);
}

/* ---- By halves ---- */

/* X12 is the solution of X12 U22 = -X11 U12, as its rows would be in a strip. */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves the triangle */
void invert_nonsingular(execution *e, const dense *a, bool lower, bool unit) {
    if (a->rows <= STRIP_ORDER) {
        invert_small(e, a, lower, unit);
        return;
    }
    halves h = halves_of(*a, lower);
    invert_nonsingular(e, &h.first, lower, unit);
    triangular_matmul step =
        applied_in_place(triangle_of(h.first, lower, unit), lower, &minus_one, h.between);
    cpu_multiply_triangular(e, &step);
    step = applied_in_place(triangle_of(h.last, lower, unit), !lower, &one, h.between);
    cpu_solve_matrix(e, &step);
    invert_nonsingular(e, &h.last, lower, unit);
}

/* The first half is U11 U11^H + U12 U12^H, and the rectangle is U12 U22^H. */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves the triangle */
static void multiply_by_halves(execution *e, const dense *a, bool lower) {
    if (a->rows <= STRIP_ORDER) {
        multiply_small(e, a, lower);
        return;
    }
    halves h = halves_of(*a, lower);
    multiply_by_halves(e, &h.first, lower);
    matrix plain = as_input(h.between), adjoint = adjoint_input(h.between);
    matmul sum = product_into(h.first, h.last.rows, &one, lower ? adjoint : plain,
                              lower ? plain : adjoint, &one);
    sum.c_structure = HERMITIAN;
    sum.c_lower = lower;
    matmul_by_chains(e, &sum);
    triangular_matmul step =
        applied_in_place(adjoint_of(triangle_of(h.last, lower, false)), !lower, &one, h.between);
    cpu_multiply_triangular(e, &step);
    multiply_by_halves(e, &h.last, lower);
}

void multiply_by_adjoint(execution *e, const dense *a, bool lower) {
    multiply_by_halves(e, a, lower);
    clear_imaginary_diagonal(*a);
}
