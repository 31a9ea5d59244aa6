/* Threads share C as a grid of parts, and each task takes its part through all the terms. A task
 * packs for itself, so no thread waits for another before the end, and some packing is repeated.
 *
 *      a general C          a lower half, cut into equal areas
 *     +-----+-----+          |\
 *     |  0  |  2  |          |0 \
 *     +-----+-----+          |---|2\
 *     |  1  |  3  |          | 1 |---\
 *     +-----+-----+          +---+-3--+
 */
#include "cpu/matmul/matmul.h"

typedef struct {
    const matmul *p;
    int64_t row_parts, column_parts;
} grid;

/* The elements with i - j < diagonal, in the first rows and columns. Columns before `first` have
 * none, those from `end` on have all, and those between have j + diagonal. */
static int64_t area_above(int64_t diagonal, int64_t rows, int64_t columns) {
    int64_t first = clamp(1 - diagonal, 0, columns);
    int64_t end = clamp(rows - diagonal, first, columns);
    return (end - first) * (first + end - 1 + 2 * diagonal) / 2 + (columns - end) * rows;
}

/* The elements that half a C holds in these columns of its first rows. */
static int64_t area_held(const matmul *p, int64_t rows, range columns) {
    int64_t diagonal = p->c_lower ? columns.begin : columns.begin + 1;
    int64_t above = area_above(diagonal, rows, length_of(columns));
    return p->c_lower ? rows * length_of(columns) - above : above;
}

typedef enum { BETWEEN_ROWS, BETWEEN_COLUMNS } cut_direction;

/* Where a part starts, if these columns of half a C are cut into parts of equal area. A bisection
 * finds the first line whose middle has the earlier parts' area before it. */
static int64_t start_of_part(const matmul *p, range columns, cut_direction direction, int64_t parts,
                             int64_t part) {
    if (part == 0) return 0;
    if (part == parts) return p->n;
    int64_t wanted = area_held(p, p->m, columns) / parts * part;
    range lines = whole(p->n / LINE);
    while (lines.begin < lines.end) {
        int64_t line = (lines.begin + lines.end) / 2;
        int64_t middle = line * LINE + LINE / 2;
        int64_t before = direction == BETWEEN_ROWS ? area_held(p, middle, columns)
                                                   : area_held(p, p->m, whole(middle));
        if (before < wanted)
            lines.begin = line + 1;
        else
            lines.end = line;
    }
    return lines.begin * LINE;
}

static range part_of(const matmul *p, range columns, cut_direction direction, int64_t parts,
                     int64_t part) {
    if (p->c_structure == GENERAL)
        return even_part(direction == BETWEEN_ROWS ? p->m : p->n, LINE, parts, part);
    return (range){start_of_part(p, columns, direction, parts, part),
                   start_of_part(p, columns, direction, parts, part + 1)};
}

static void multiply_task(execution *e, const void *shared, int task) {
    const grid *g = shared;
    const matmul *p = g->p;
    range columns = part_of(p, whole(p->n), BETWEEN_COLUMNS, g->column_parts, task / g->row_parts);
    range rows = part_of(p, columns, BETWEEN_ROWS, g->row_parts, task % g->row_parts);
    if (length_of(rows) == 0 || length_of(columns) == 0) return;
    if (!multiply_streaming(e, p, rows, columns)) multiply_part(e, p, rows, columns, whole(p->k));
}

/* For each term, a task does rows x columns multiply-adds. It also packs an element for each row,
 * and fetches one for each column. With those counted as so many more of the other,
 *
 *     time = rounds of tasks x (rows + FETCHING_ROWS) x (columns + PACKING_COLUMNS)
 *
 * which is least for squarish parts that fill their last round. */
static int64_t cost_of(const grid *g, int threads) {
    enum {
        PACKING_COLUMNS = 8,
        FETCHING_ROWS = 2 * LINE,
        /* A line of C that two threads store to costs each column this many multiply-adds. */
        SPLIT_LINE_COST = 128 * LINE,
    };
    const matmul *p = g->p;
    int64_t rows = round_up(divide_up(p->m, g->row_parts), LINE);
    int64_t columns = min(round_up(divide_up(p->n, g->column_parts), LINE), p->n);
    bool cuts_split_lines = ((uintptr_t)p->c | p->ldc * SCALAR_BYTES) % CACHE_LINE_BYTES != 0;
    if (g->row_parts > 1 && cuts_split_lines) rows += SPLIT_LINE_COST / p->k;
    int64_t rounds = divide_up(g->row_parts * g->column_parts, threads);
    return rounds * (rows + FETCHING_ROWS) * (columns + PACKING_COLUMNS);
}

/* The grid for threads that stand `down` by `across`. Where B is not packed, a task may as well be
 * one block of A, which lets a faster thread take more of them. */
static grid grid_for(const matmul *p, int64_t down, int64_t across) {
    bool may_pack_b = p->b.structure != GENERAL || p->b.transposed || p->adds_mirror;
    int64_t row_parts = may_pack_b ? down : round_up(divide_up(p->m, packed_rows(p->k)), down);
    return (grid){p, min(row_parts, divide_up(p->m, LINE)), min(across, divide_up(p->n, LINE))};
}

static grid choose_grid(const matmul *p, int threads) {
    grid best = {p, 1, 1};
    int64_t least_cost = INT64_MAX;
    for (int across = 1; across <= threads; across++) {
        if (threads % across != 0) continue;
        grid g = grid_for(p, threads / across, across);
        int64_t cost = cost_of(&g, threads);
        if (cost < least_cost) {
            least_cost = cost;
            best = g;
        }
    }
    return best;
}

void multiply_on_grid(execution *e, const matmul *p, int threads, int64_t nanoseconds) {
    grid g = choose_grid(p, threads);
    tsri_run(e, &(job){.run = multiply_task,
                       .shared = &g,
                       .tasks = (int)(g.row_parts * g.column_parts),
                       .nanoseconds = nanoseconds});
}
