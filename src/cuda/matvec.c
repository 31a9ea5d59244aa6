/* Level 2 on the GPU: the choice of kernel and the size of its work. Only the last launch of a call
 * writes the result, so one that is refused leaves it as it was. */
#include "cuda/matvec.h"

enum { CELLS_PER_MULTIPROCESSOR = 16 }; /* enough that the last wave of blocks matters little */

static void cut_cells(matvec_arguments *m, int side) {
    m->side = side;
    m->cells = divide_up(m->n, side);
    m->distances = min(divide_up(m->reach, side) + 1, m->cells);
}

/* Larger cells leave fewer sums to add, but in a band they hold more that is empty. */
static void by_cells(visit *v, matvec_arguments *m, bool reads_a) {
    cut_cells(m, SMALLEST_SIDE);
    while (m->side < LARGEST_SIDE && m->distances > 4 &&
           m->members * m->distances * (m->cells - m->distances / 2) / 4 >=
               CELLS_PER_MULTIPROCESSOR * v->gpu->multiprocessors)
        cut_cells(m, 2 * m->side);
    if (!reads_a) m->distances = 0;
    take_workspace(v, (m->adds + m->dots) * m->distances * m->n, m);
    if (reads_a) launch_members(v, "multiply_cells", m->cells * m->distances, m);
    launch_members(v, "finish_matvec", divide_up(m->n, WARP), m);
}

/* A block takes a band's diagonals one after another, so a wide one needs rows for every
 * multiprocessor. Patches suit a general matrix that is not much of a band, and cells a symmetric
 * one that is wide enough to fill them. */
static bool goes_by_rows(const matvec_arguments *m, int multiprocessors) {
    if (m->a.curve || (m->a.structure == GENERAL && m->terms >= min(m->m, m->n))) return false;
    int64_t terms = m->adds && m->dots ? 2 * m->reach + 1 : m->terms;
    return m->terms <= WARP ||
           (terms <= WIDEST_BAND && m->members * m->outputs >= THREADS * multiprocessors);
}

static void by_rows(visit *v, matvec_arguments *m, bool in_place) {
    bool thin = m->terms <= THIN_BAND && !(m->adds && m->dots && m->reach > THIN_BAND / 2);
    if (m->adds && m->dots) {
        m->first_term = -m->reach;
        m->terms = 2 * m->reach + 1;
    }
    m->rows_per_item = thin ? PACK * THREADS : THREADS;
    int64_t items = divide_up(m->outputs, m->rows_per_item);
    int64_t saved = in_place && items > 1 ? items * m->reach : 0;
    take_workspace(v, saved, m);
    if (saved) launch_members(v, "save_borders", divide_up(saved, THREADS), m);
    launch_members(v, thin ? "multiply_thin_band" : "multiply_band", items, m);
}

tsr_status cuda_matvec_batch(execution *e, const matvec *p, const matvec_members *members) {
    visit v = typed_visit(e->handle, p->routine);
    matvec_arguments m = arguments_of(&p->a, p->m, p->n);
    m.members = max(members->count, 1);
    m.alpha = multiplier_of(&v, "alpha", p->alpha, false);
    m.beta = multiplier_of(&v, "beta", p->beta, false);
    bool triangular = m.a.structure == TRIANGULAR;
    bool in_place = triangular && p->x.first == p->z.first;
    bool reads_a = triangular ? m.terms > 0 : !is_known_zero(m.alpha);
    if (reads_a) m.a_members = location_of(&v, "a", p->a.base, members->a);
    if (reads_a || triangular) m.x_members = location_of(&v, "x", p->x.first, members->x);
    if (!is_known_zero(m.beta)) m.y = numbers_at(&v, "y", p->y.first);
    const char *output = in_place ? "x" : triangular || p->y.first == p->z.first ? "y" : "z";
    m.z_members = location_of(&v, output, p->z.first, members->z);
    m.x = p->x.first;
    m.z = members->count ? NULL : p->z.first;
    m.incx = p->x.inc;
    m.incy = p->y.inc;
    m.incz = p->z.inc;

    if (reads_a && p->a.by_diagonals)
        launch_members(&v, "multiply_diagonals", divide_up(m.n, DIAGONAL_ITEM), &m);
    else if (reads_a && goes_by_rows(&m, v.gpu->multiprocessors))
        by_rows(&v, &m, in_place);
    else if (m.a.structure == GENERAL)
        by_patches(&v, &m, reads_a);
    else
        by_cells(&v, &m, reads_a);
    return tsri_leave(&v);
}

tsr_status cuda_matvec(execution *e, const matvec *p) {
    return cuda_matvec_batch(e, p, SINGLE_CALL(matvec_members));
}
