/* trsv, tbsv and tpsv on the GPU. One block solves a small system or a narrow band in one launch.
 * Any other goes by panels, each solved and then subtracted from the rows that it reaches. */
#include "cuda/matvec.h"

static matrix part_of(const matrix *a, range rows, range columns) {
    matrix part = *a;
    part.base = element_at(a, rows.begin, columns.begin);
    part.step += a->curve * columns.begin;
    part.below = min(a->below - (rows.begin - columns.begin), length_of(rows) - 1);
    part.above = min(a->above + (rows.begin - columns.begin), length_of(columns) - 1);
    return part;
}

static void solve_panel(visit *v, const matrix *a, range panel, out_vector x) {
    matrix part = part_of(a, panel, panel);
    matvec_arguments m = arguments_of(&part, length_of(panel), length_of(panel));
    m.z = x.first + panel.begin * x.inc;
    m.incz = x.inc;
    tsri_launch(v, "solve_panel", 1, &m);
    v->has_written = true;
}

/* x[rest] -= op(A)[rest, panel] x[panel] */
static void subtract_panel(visit *v, const matrix *a, range panel, range rest, out_vector x) {
    range rows = a->transposed ? panel : rest, columns = a->transposed ? rest : panel;
    matrix part = part_of(a, rows, columns);
    part.structure = GENERAL;
    matvec_arguments m = arguments_of(&part, length_of(rows), length_of(columns));
    m.alpha.value = -1;
    m.beta.value = 1;
    m.x = x.first + panel.begin * x.inc;
    m.y = m.z = x.first + rest.begin * x.inc;
    m.incx = m.incy = m.incz = x.inc;
    by_patches(v, &m, false);
}

tsr_status cuda_solve_vector(execution *e, const vector_solve *p) {
    visit v = typed_visit(e->handle, p->routine);
    numbers_at(&v, "a", p->a.base);
    numbers_at(&v, "x", p->x.first);
    bool forwards = p->a.lower != p->a.transposed;
    int64_t reach = max(p->a.below, p->a.above);
    int64_t rows = reach <= WIDEST_SOLVED_REACH ? p->n : THREADS;
    int64_t panels = divide_up(p->n, rows);
    for (int64_t turn = 0; turn < panels; turn++) {
        int64_t first = (forwards ? turn : panels - 1 - turn) * rows;
        range panel = {first, min(first + rows, p->n)};
        range rest = forwards ? (range){panel.end, min(panel.end + reach, p->n)}
                              : (range){max(first - reach, 0), first};
        solve_panel(&v, &p->a, panel, p->x);
        if (length_of(rest) > 0) subtract_panel(&v, &p->a, panel, rest, p->x);
    }
    return tsri_leave(&v);
}
