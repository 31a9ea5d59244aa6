/* Which bands are narrow enough to go by rows, and their launches. */
#include "cuda/matvec/matvec.h"

KERNELS_OF(bands) = {"save_borders", "multiply_band", "multiply_thin_band", "multiply_diagonals",
                     NULL};

/* A band with up to this many stored diagonals would leave most of a cell or a patch's crew idle,
 * so it goes by rows however few they are. */
enum { ALWAYS_BY_ROWS = WARP };

/* The diagonals of op(A), with those of a mirror image. */
static int64_t band_width(const matvec_arguments *m) {
    return has_mirror(&m->a) ? 2 * m->reach + 1 : m->terms;
}

bool goes_by_rows(const matvec_arguments *m, int multiprocessors) {
    bool is_packed = m->a.curve != 0;
    bool is_hardly_a_band = m->a.structure == GENERAL && m->terms >= min(m->m, m->n);
    if (is_packed || is_hardly_a_band) return false;
    if (m->terms <= ALWAYS_BY_ROWS) return true;
    /* A block takes the diagonals one after another, so a wider band needs the rows to give every
     * multiprocessor a block. */
    bool fills_device = m->members * m->outputs >= THREADS * multiprocessors;
    return band_width(m) <= WIDEST_BAND && fills_device;
}

void queue_rows(visit *v, matvec_arguments *m, bool in_place) {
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

void queue_diagonals(visit *v, matvec_arguments *m) {
    launch_members(v, "multiply_diagonals", divide_up(m->n, DIAGONAL_ITEM_ROWS), m);
}
