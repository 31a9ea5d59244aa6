/* trsv, tbsv and tpsv on the GPU. One block solves a small system or a narrow band in one launch.
 * Any other goes by panels of THREADS unknowns. One block solves for a panel, and then the whole
 * device subtracts it from the rows that it reaches. */
#include "cuda/matvec/matvec.h"

KERNELS_OF(substitution) = {"solve_panel", NULL};

/* The view of a rectangle of A, with as much of the band as lies in it. */
static matrix part_of(const matrix *a, range rows, range columns) {
    int64_t below_diagonal = rows.begin - columns.begin; /* of the rectangle's corner */
    matrix part = *a;
    part.base = element_at(a, rows.begin, columns.begin);
    part.step += a->curve * columns.begin;
    part.below = min(a->below - below_diagonal, length_of(rows) - 1);
    part.above = min(a->above + below_diagonal, length_of(columns) - 1);
    return part;
}

/* x[panel] = inverse(op(A)[panel, panel]) x[panel] */
static void queue_solve(visit *v, const matrix *a, range panel, out_vector x) {
    matrix part = part_of(a, panel, panel);
    matvec_arguments m = arguments_of(&part, length_of(panel), length_of(panel));
    assert(m.n <= THREADS || m.reach <= WIDEST_SOLVED_REACH);
    m.z = x.first + panel.begin * x.inc;
    m.incz = x.inc;
    tsri_launch(v, "solve_panel", 1, &m);
    v->has_written = true;
}

/* x[rest] -= op(A)[rest, panel] x[panel] */
static void queue_subtraction(visit *v, const matrix *a, range panel, range rest, out_vector x) {
    range rows = a->transposed ? panel : rest;
    range columns = a->transposed ? rest : panel;
    matrix part = part_of(a, rows, columns);
    part.structure = GENERAL;
    matvec_arguments m = arguments_of(&part, length_of(rows), length_of(columns));
    m.alpha.value = -1;
    m.beta.value = 1;
    m.x = x.first + panel.begin * x.inc;
    m.z = x.first + rest.begin * x.inc;
    m.y = m.z;
    m.incx = x.inc;
    m.incy = x.inc;
    m.incz = x.inc;
    queue_patches(v, &m, false);
}

tsr_status cuda_solve_vector(execution *e, const vector_solve *p) {
    visit v = typed_visit(e->handle, p->routine);
    check_matrix(&v, "a", &p->a);
    numbers_at(&v, "x", p->x.first);
    bool forwards = p->a.lower != p->a.transposed;
    int64_t reach = max(p->a.below, p->a.above);
    int64_t panel_length = reach <= WIDEST_SOLVED_REACH ? p->n : THREADS;
    int64_t panels = divide_up(p->n, panel_length);
    for (int64_t done = 0; done < panels; done++) {
        int64_t first = (forwards ? done : panels - 1 - done) * panel_length;
        range panel = {first, min(first + panel_length, p->n)};
        range rest = forwards ? (range){panel.end, min(panel.end + reach, p->n)}
                              : (range){max(first - reach, 0), first};
        queue_solve(&v, &p->a, panel, p->x);
        if (length_of(rest) > 0) queue_subtraction(&v, &p->a, panel, rest, p->x);
    }
    return tsri_leave(&v);
}
