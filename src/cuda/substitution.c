/* trsv, tbsv and tpsv on the GPU. One block solves a small system or a narrow band in one launch.
 * Any other goes by panels, each of which is solved and then subtracted from the rows that it
 * reaches. That happens in the workspace, so that a refused launch leaves x as it was. */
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
    m.z = (number *)x.first + panel.begin * x.inc;
    m.incz = x.inc;
    tsri_launch(v, MODULE, SOLVE_PANEL, 1, &m);
}

/* x[rest] -= op(A)[rest, panel] x[panel] */
static void subtract_panel(visit *v, const matrix *a, range panel, range rest, number *x) {
    range rows = a->transposed ? panel : rest;
    range columns = a->transposed ? rest : panel;
    matrix part = part_of(a, rows, columns);
    part.structure = GENERAL;
    matvec_arguments m = arguments_of(&part, length_of(rows), length_of(columns));
    memcpy(&m.alpha.value, &(real){-1}, sizeof(real));
    memcpy(&m.beta.value, &(real){1}, sizeof(real));
    m.x = x + panel.begin;
    m.y = m.z = x + rest.begin;
    m.incx = m.incy = m.incz = 1;
    cut_product(&m, v->gpu->multiprocessors, false);
    launch_patches(v, &m);
}

static void solve_by_panels(visit *v, const vector_solve *p, int64_t reach, number *workspace) {
    out_vector copy = {(scalar *)workspace, 1};
    bool forwards = p->a.lower != p->a.transposed;
    launch_copy(v, p->n, p->x, copy);
    int64_t panels = divide_up(p->n, THREADS);
    for (int64_t turn = 0; turn < panels; turn++) {
        int64_t first = (forwards ? turn : panels - 1 - turn) * THREADS;
        range panel = {first, min(first + THREADS, p->n)};
        range rest = forwards ? (range){panel.end, min(panel.end + reach, p->n)}
                              : (range){max(first - reach, 0), first};
        solve_panel(v, &p->a, panel, copy);
        if (length_of(rest) > 0) subtract_panel(v, &p->a, panel, rest, workspace);
    }
    launch_copy(v, p->n, copy, p->x);
}

tsr_status cuda_solve_vector(tsr_handle h, const vector_solve *p) {
    if (!(check_aligned(p->routine, "a", p->a.base) && check_aligned(p->routine, "x", p->x.first)))
        return TSR_INVALID_ARGUMENT;
    int64_t reach = max(p->a.below, p->a.above);
    bool at_once = p->n <= THREADS || reach <= WIDEST_SOLVED_REACH;
    visit v;
    number *workspace =
        tsri_begin_product(&v, h->gpu, p->routine, at_once ? 0 : p->n * sizeof(number));
    if (at_once)
        solve_panel(&v, &p->a, (range){0, p->n}, p->x);
    else if (workspace)
        solve_by_panels(&v, p, reach, workspace);
    return tsri_end_product(&v);
}
