/* Level 2 on the GPU: the choice of kernel and the size of its work. Only the last launch of a call
 * writes the result, so one that is refused leaves it as it was. */
#include "cuda/typed.h"

enum { CELLS_PER_MULTIPROCESSOR = 16 }; /* enough that the last wave of blocks matters little */

static void launch(visit *v, kernel_id kernel, int64_t items, matvec_arguments *arguments) {
    arguments->items = items;
    tsri_launch(v, MODULE, kernel, items, arguments);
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
           m->distances * (m->cells - m->distances / 2) / 4 >=
               CELLS_PER_MULTIPROCESSOR * multiprocessors)
        cut_cells(m, 2 * m->side);
}

static void by_cells(visit *v, gpu *g, const char *routine, bool reads_a, matvec_arguments *m) {
    choose_cells(m, g->multiprocessors);
    if (!reads_a) m->distances = 0;
    m->workspace = tsri_begin_product(v, g, routine,
                                      (m->adds + m->dots) * m->distances * m->n * sizeof(number));
    if (reads_a) launch(v, MULTIPLY_CELLS, m->cells * m->distances, m);
    launch(v, FINISH_MATVEC, divide_up(m->n, WARP), m);
}

/* A block takes a band's diagonals one after another, so a wide one needs rows for every
 * multiprocessor. */
static bool goes_by_rows(const matvec_arguments *m, int multiprocessors) {
    return m->terms <= WARP || (m->terms <= WIDEST_BAND && m->n >= THREADS * multiprocessors);
}

static void by_rows(visit *v, gpu *g, const char *routine, matvec_arguments *m) {
    bool thin = m->terms <= THIN_BAND;
    m->rows_per_item = thin ? PACK * THREADS : THREADS;
    int64_t items = divide_up(m->n, m->rows_per_item);
    int64_t saved = m->x == m->z && items > 1 ? items * m->reach : 0;
    m->workspace = tsri_begin_product(v, g, routine, saved * sizeof(number));
    if (saved) launch(v, SAVE_BORDERS, divide_up(saved, THREADS), m);
    launch(v, thin ? MULTIPLY_THIN_BAND : MULTIPLY_BAND, items, m);
}

static void by_diagonals(visit *v, gpu *g, const char *routine, matvec_arguments *m) {
    m->rows_per_item = DIAGONAL_ROWS * THREADS;
    tsri_begin_product(v, g, routine, 0);
    launch(v, MULTIPLY_DIAGONALS, divide_up(m->n, m->rows_per_item), m);
}

static matvec_arguments arguments_for(tsr_handle h, const matvec *p) {
    const matrix *a = &p->a;
    return (matvec_arguments){
        .alpha = multiplier_of(h, p->alpha),
        .beta = multiplier_of(h, p->beta),
        .a = (const number *)a->base,
        .x = (const number *)p->x.first,
        .y = (const number *)p->y.first,
        .z = (number *)p->z.first,
        .n = p->n,
        .step = a->step,
        .below = a->below,
        .above = a->above,
        .incx = p->x.inc,
        .incy = p->y.inc,
        .incz = p->z.inc,
        .first_term = offsets_in_row(a).begin,
        .terms = diagonals_held(a),
        .reach = max(max(a->below, a->above), 0),
        .shape = a->structure,
        .lower = a->lower,
        .unit = a->unit,
        .transposed = a->transposed,
        .conjugated = a->conjugated,
        .adds = adds_columns(a),
        .dots = dots_columns(a),
    };
}

/* The kernels take a square matrix with evenly spaced columns, and a real diagonal if it is
 * mirrored. */
static bool has_kernels_for(const matrix *a) {
    return a->structure != GENERAL && !a->curve && !(IS_COMPLEX && a->structure == SYMMETRIC);
}

tsr_status cuda_matvec(tsr_handle h, const matvec *p) {
    if (!has_kernels_for(&p->a)) return tsri_not_on_gpu(p->routine);
    matvec_arguments m = arguments_for(h, p);
    bool triangular = m.shape == TRIANGULAR;
    bool reads_a = triangular ? m.terms > 0 : !known_to_be(h, p->alpha, 0);
    bool reads_y = !triangular && !known_to_be(h, p->beta, 0);
    const char *output = triangular ? (m.x == m.z ? "x" : "y") : m.y == m.z ? "y" : "z";
    if (!(check_multipliers(p->routine, m.alpha, m.beta) &&
          (!reads_a || check_aligned(p->routine, "a", m.a)) &&
          (!(reads_a || triangular) || check_aligned(p->routine, "x", m.x)) &&
          (!reads_y || check_aligned(p->routine, "y", m.y)) &&
          check_aligned(p->routine, output, m.z)))
        return TSR_INVALID_ARGUMENT;

    visit v;
    if (reads_a && p->a.by_diagonals)
        by_diagonals(&v, h->gpu, p->routine, &m);
    else if (reads_a && triangular && goes_by_rows(&m, h->gpu->multiprocessors))
        by_rows(&v, h->gpu, p->routine, &m);
    else
        by_cells(&v, h->gpu, p->routine, reads_a, &m);
    return tsri_end_product(&v);
}
