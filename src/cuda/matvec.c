/* Matrix-vector products on the GPU: the choice of method, and the size of its items. Only the last
 * launch of a call writes the result, so a launch that is refused leaves that as it was. */
#include "cuda/matvec.h"

/* ---- By cells ---- */

enum {
    /* With this many, it matters little that the last wave of blocks is not full. */
    CELLS_PER_MULTIPROCESSOR = 16,
    /* The cells at a band's edges are partly empty, so they stop growing when a column has only
     * this many. */
    FEW_DISTANCES = 4,
};

static void cut_cells(matvec_arguments *m, int side) {
    m->cell_side = side;
    m->cells = divide_up(m->n, side);
    m->distances = min(divide_up(m->reach, side) + 1, m->cells);
}

/* Larger cells leave fewer sums to add. Doubling their side leaves about a quarter of the cells. */
static bool cells_can_double(const matvec_arguments *m, int multiprocessors) {
    if (m->cell_side >= LARGEST_CELL_SIDE || m->distances <= FEW_DISTANCES) return false;
    int64_t stored_cells = m->members * m->distances * (m->cells - m->distances / 2);
    return stored_cells / 4 >= CELLS_PER_MULTIPROCESSOR * multiprocessors;
}

static void queue_cells(visit *v, matvec_arguments *m, bool reads_a) {
    assert(m->m == m->n);
    cut_cells(m, SMALLEST_CELL_SIDE);
    while (cells_can_double(m, v->gpu->multiprocessors)) cut_cells(m, 2 * m->cell_side);
    assert(m->cell_side <= LARGEST_CELL_SIDE);
    if (!reads_a) m->distances = 0;

    int slots_per_distance = m->adds && m->dots ? 2 : 1;
    take_workspace(v, slots_per_distance * m->distances * m->n, m);
    if (reads_a) launch_members(v, "multiply_cells", m->cells * m->distances, m);
    launch_members(v, "finish_matvec", divide_up(m->n, WARP), m);
}

/* ---- By rows ---- */

/* A band with up to this many stored diagonals would leave most of a cell or a patch's crew idle,
 * so it goes by rows however few they are. */
enum { ALWAYS_BY_ROWS = WARP };

/* The diagonals of op(A), with those of a mirror image. */
static int64_t band_width(const matvec_arguments *m) {
    return has_mirror(&m->a) ? 2 * m->reach + 1 : m->terms;
}

static bool goes_by_rows(const matvec_arguments *m, int multiprocessors) {
    bool is_packed = m->a.curve != 0;
    bool is_hardly_a_band = m->a.structure == GENERAL && m->terms >= min(m->m, m->n);
    if (is_packed || is_hardly_a_band) return false;
    if (m->terms <= ALWAYS_BY_ROWS) return true;
    /* A block takes the diagonals one after another, so a wider band needs the rows to give every
     * multiprocessor a block. */
    bool fills_device = m->members * m->outputs >= THREADS * multiprocessors;
    return band_width(m) <= WIDEST_BAND && fills_device;
}

static void queue_rows(visit *v, matvec_arguments *m, bool in_place) {
    m->terms = band_width(m);
    if (has_mirror(&m->a)) m->first_term = -m->reach;
    assert(m->terms <= WIDEST_BAND);
    bool thin = m->terms <= WIDEST_THIN_BAND;
    m->rows_per_item = thin ? PACK * THREADS : THREADS;
    int64_t items = divide_up(m->outputs, m->rows_per_item);

    int64_t in_borders = in_place && items > 1 ? items * m->reach : 0;
    take_workspace(v, in_borders, m);
    if (in_borders > 0) launch_members(v, "save_borders", divide_up(in_borders, THREADS), m);
    launch_members(v, thin ? "multiply_thin_band" : "multiply_band", items, m);
}

/* ---- The operations ---- */

/* What the caller knows the result as, for messages. */
static const char *name_of_output(const matvec *p) {
    if (p->a.structure == TRIANGULAR) return p->x.first == p->z.first ? "x" : "y";
    return p->y.first == p->z.first ? "y" : "z";
}

tsr_status cuda_matvec_batch(execution *e, const matvec *p, const matvec_members *members) {
    visit v = typed_visit(e->handle, p->routine);
    matvec_arguments m = arguments_of(&p->a, p->m, p->n);
    m.members = max(members->count, 1);
    m.alpha = multiplier_of(&v, "alpha", p->alpha, false);
    m.beta = multiplier_of(&v, "beta", p->beta, false);
    bool triangular = m.a.structure == TRIANGULAR;
    bool in_place = triangular && p->x.first == p->z.first;
    /* A triangle may be nothing but its unit diagonal. */
    bool reads_a = triangular ? m.terms > 0 : !is_known_zero(m.alpha);

    /* Only what is read is checked. */
    if (reads_a) m.a_members = location_of(&v, "a", p->a.base, members->a);
    if (reads_a || triangular) m.x_members = location_of(&v, "x", p->x.first, members->x);
    if (!is_known_zero(m.beta)) m.y = numbers_at(&v, "y", p->y.first);
    m.z_members = location_of(&v, name_of_output(p), p->z.first, members->z);
    m.x = p->x.first;
    m.z = members->count > 0 ? NULL : p->z.first;
    m.incx = p->x.inc;
    m.incy = p->y.inc;
    m.incz = p->z.inc;

    if (reads_a && p->a.by_diagonals)
        launch_members(&v, "multiply_diagonals", divide_up(m.n, DIAGONAL_ITEM_ROWS), &m);
    else if (reads_a && goes_by_rows(&m, v.gpu->multiprocessors))
        queue_rows(&v, &m, in_place);
    else if (m.a.structure == GENERAL)
        queue_patches(&v, &m, reads_a);
    else
        queue_cells(&v, &m, reads_a);
    return tsri_leave(&v);
}

tsr_status cuda_matvec(execution *e, const matvec *p) {
    return cuda_matvec_batch(e, p, SINGLE_CALL(matvec_members));
}
