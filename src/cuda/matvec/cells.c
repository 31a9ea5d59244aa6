/* The size of the cells in a product with a triangle or a symmetric matrix, and its launches. */
#include "cuda/matvec/matvec.h"

KERNELS_OF(cells) = {"multiply_cells", "finish_matvec", NULL};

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

void queue_cells(visit *v, matvec_arguments *m, bool reads_a) {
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
