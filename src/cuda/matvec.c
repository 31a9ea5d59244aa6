/* Level 2 on the GPU: the choice of kernel and the size of its work. Only the last launch of a call
 * writes the result, so one that is refused leaves it as it was. */
#include "cuda/matvec.h"

enum { CELLS_PER_MULTIPROCESSOR = 16 }; /* enough that the last wave of blocks matters little */

static void launch(visit *v, kernel_id kernel, int64_t member_items, matvec_arguments *arguments) {
    arguments->member_items = member_items;
    arguments->items = arguments->members * member_items;
    tsri_launch(v, MODULE, kernel, arguments->items, arguments);
}

static void begin(visit *v, gpu *g, const char *routine, int64_t numbers, matvec_arguments *m) {
    m->member_workspace = numbers;
    m->workspace = tsri_begin_product(v, g, routine, m->members * numbers * sizeof(number));
}

static void cut_cells(matvec_arguments *m, int side) {
    m->side = side;
    m->cells = divide_up(m->n, side);
    m->distances = min(divide_up(m->reach, side) + 1, m->cells);
}

/* Larger cells leave fewer sums to add, but in a band they hold more that is empty. */
static void choose_cells(matvec_arguments *m, int multiprocessors) {
    cut_cells(m, SMALLEST_SIDE);
    while (m->side < LARGEST_SIDE && m->distances > 4 &&
           m->members * m->distances * (m->cells - m->distances / 2) / 4 >=
               CELLS_PER_MULTIPROCESSOR * multiprocessors)
        cut_cells(m, 2 * m->side);
}

static void by_cells(visit *v, gpu *g, const char *routine, bool reads_a, matvec_arguments *m) {
    choose_cells(m, g->multiprocessors);
    if (!reads_a) m->distances = 0;
    begin(v, g, routine, (m->adds + m->dots) * m->distances * m->n, m);
    if (reads_a) launch(v, MULTIPLY_CELLS, m->cells * m->distances, m);
    launch(v, FINISH_MATVEC, divide_up(m->n, WARP), m);
}

/* A block takes a band's diagonals one after another, so a wide one needs rows for every
 * multiprocessor. Patches suit a general matrix that is not much of a band, and cells a symmetric
 * one that is wide enough to fill them. */
static bool goes_by_rows(const matvec_arguments *m, int multiprocessors) {
    if (m->curve || (m->shape == GENERAL && m->terms >= min(m->m, m->n))) return false;
    int64_t terms = m->adds && m->dots ? 2 * m->reach + 1 : m->terms;
    return m->terms <= WARP ||
           (terms <= WIDEST_BAND && m->members * m->outputs >= THREADS * multiprocessors);
}

static void by_rows(visit *v, gpu *g, const char *routine, bool in_place, matvec_arguments *m) {
    bool thin = m->terms <= THIN_BAND && !(m->adds && m->dots && m->reach > THIN_BAND / 2);
    if (m->adds && m->dots) {
        m->first_term = -m->reach;
        m->terms = 2 * m->reach + 1;
    }
    m->rows_per_item = thin ? PACK * THREADS : THREADS;
    int64_t items = divide_up(m->outputs, m->rows_per_item);
    int64_t saved = in_place && items > 1 ? items * m->reach : 0;
    begin(v, g, routine, saved, m);
    if (saved) launch(v, SAVE_BORDERS, divide_up(saved, THREADS), m);
    launch(v, thin ? MULTIPLY_THIN_BAND : MULTIPLY_BAND, items, m);
}

static void by_diagonals(visit *v, gpu *g, const char *routine, matvec_arguments *m) {
    m->rows_per_item = DIAGONAL_ROWS * THREADS;
    tsri_begin_product(v, g, routine, 0);
    launch(v, MULTIPLY_DIAGONALS, divide_up(m->n, m->rows_per_item), m);
}

static void by_patches(visit *v, gpu *g, const char *routine, bool reads_a, matvec_arguments *m) {
    cut_product(m, g->multiprocessors, reads_a);
    begin(v, g, routine, m->splits > 1 ? m->splits * m->outputs : 0, m);
    launch_patches(v, m);
    if (m->splits > 1) launch(v, FINISH_MATVEC, divide_up(m->outputs, WARP), m);
}

static matvec_arguments arguments_for(tsr_handle h, const matvec *p, const batch *members) {
    matvec_arguments m = arguments_of(&p->a, p->m, p->n);
    m.alpha = multiplier_of(h, p->alpha);
    m.beta = multiplier_of(h, p->beta);
    m.x = (const number *)p->x.first;
    m.y = (const number *)p->y.first;
    m.z = members ? NULL : (number *)p->z.first;
    m.incx = p->x.inc;
    m.incy = p->y.inc;
    m.incz = p->z.inc;
    m.members = members ? members->count : 1;
    m.a_members = location_of(p->a.base, members ? &members->a : NULL);
    m.x_members = location_of(p->x.first, members ? &members->b : NULL);
    m.z_members = location_of(p->z.first, members ? &members->c : NULL);
    return m;
}

/* `members` is null in a single call. */
tsr_status cuda_matvec_batch(tsr_handle h, const matvec *p, const batch *members) {
    matvec_arguments m = arguments_for(h, p, members);
    bool triangular = m.shape == TRIANGULAR;
    bool in_place = triangular && p->x.first == p->z.first;
    bool reads_a = triangular ? m.terms > 0 : !known_to_be(h, p->alpha, 0);
    bool reads_y = !triangular && !known_to_be(h, p->beta, 0);
    const char *output = in_place ? "x" : triangular || p->y.first == p->z.first ? "y" : "z";
    if (!reads_a) m.a_members = (location){0};
    if (!reads_a && !triangular) m.x_members = (location){0};
    if (!(check_multipliers(p->routine, m.alpha, m.beta) &&
          check_location(p->routine, "a", m.a_members) &&
          check_location(p->routine, "x", m.x_members) &&
          (!reads_y || check_aligned(p->routine, "y", m.y)) &&
          check_location(p->routine, output, m.z_members)))
        return TSR_INVALID_ARGUMENT;

    visit v;
    if (reads_a && p->a.by_diagonals)
        by_diagonals(&v, h->gpu, p->routine, &m);
    else if (reads_a && goes_by_rows(&m, h->gpu->multiprocessors))
        by_rows(&v, h->gpu, p->routine, in_place, &m);
    else if (m.shape == GENERAL)
        by_patches(&v, h->gpu, p->routine, reads_a, &m);
    else
        by_cells(&v, h->gpu, p->routine, reads_a, &m);
    return tsri_end_product(&v);
}

tsr_status cuda_matvec(tsr_handle h, const matvec *p) { return cuda_matvec_batch(h, p, NULL); }
