/* The size of the cells in a product with a triangle or a symmetric matrix, and its launches. */
#include "cuda/matvec/matvec.h"

KERNELS_OF(cells) = {"multiply_cells", "finish_matvec", NULL};

enum {
    /* A launch ends with a few cells running alone, which costs in proportion to their area. With
     * this many, that is about what the partial sums cost, which fall as the side grows. */
    CELLS_PER_MULTIPROCESSOR = 8,
    /* The cells at a band's edges are partly empty, so they stop growing when a column has only
     * this many. */
    FEW_DISTANCES = 4,
};

static void cut_cells(matvec_arguments *m, int side_log2) {
    int side = 1 << side_log2;
    assert(divide_up(m->n, side) < INT32_MAX / 2); /* or A would take over a terabyte */
    m->side_log2 = side_log2;
    m->cells = (int)divide_up(m->n, side);
    m->distances = (int)min(divide_up(m->reach, side) + 1, m->cells);
    bool is_lower = m->a.lower != m->a.transposed; /* of op(A) */
    m->cells_before = is_lower || has_mirror(&m->a) ? m->distances - 1 : 0;
    m->cells_after = !is_lower || has_mirror(&m->a) ? m->distances - 1 : 0;
}

/* Larger cells leave fewer sums to add. Doubling their side leaves about a quarter of the cells. */
static bool cells_can_double(const matvec_arguments *m, int multiprocessors) {
    bool is_largest = 1 << m->side_log2 == MOST_PANELS_DOWN * PANEL_ROWS;
    if (is_largest || m->distances <= FEW_DISTANCES) return false;
    int64_t stored_cells = m->members * m->distances * (m->cells - m->distances / 2);
    return stored_cells / 4 >= CELLS_PER_MULTIPROCESSOR * multiprocessors;
}

void queue_finish(visit *v, matvec_arguments *m, int64_t slots) {
    /* An item has a sector of each slot at least, unless the outputs are fewer than that. */
    int fewest_down_log2 = threads_log2_for(min(m->outputs, SECTOR), 1);
    int sharers_log2 = threads_log2_for(slots, SLOTS_AT_ONCE);
    m->down_log2 = (int)max(THREADS_LOG2 - sharers_log2, fewest_down_log2);
    launch_members(v, "finish_matvec", divide_up(m->outputs, 1 << m->down_log2), m);
}

void queue_cells(visit *v, matvec_arguments *m, bool reads_a) {
    assert(m->m == m->n);
    cut_cells(m, threads_log2_for(PANEL_ROWS, 1));
    while (cells_can_double(m, v->gpu->multiprocessors)) cut_cells(m, m->side_log2 + 1);

    int slots = reads_a ? (int)min(m->cells_before + 1 + m->cells_after, m->cells) : 0;
    take_workspace(v, slots * m->n, m);
    /* See find_cell. */
    int64_t items = divide_up(m->cells, 2) * min(m->cells + 1, 2 * m->distances);
    if (reads_a) launch_members(v, "multiply_cells", items, m);
    queue_finish(v, m, slots);
}
