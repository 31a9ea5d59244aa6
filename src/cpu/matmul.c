/* Level 3: the choice of path, and the sharing of C among threads. */
#include "cpu/matmul.h"

typedef struct {
    const matmul *p;
    int64_t row_parts, column_parts;
} grid;

static void multiply_task(const void *context, int task) {
    const grid *g = context;
    multiply_part(g->p, even_part(g->p->m, LINE, g->row_parts, task / g->column_parts),
                  even_part(g->p->n, LINE, g->column_parts, task % g->column_parts));
}

/* Every task packs its own rows of A and reads its own columns of B, so the threads share nothing
 * and squarish parts repeat the least work. The count is made a multiple of the threads. */
static grid choose_grid(const matmul *p, int threads) {
    grid best = {p, 1, 1};
    int64_t least_cost = INT64_MAX;
    for (int across = 1; across <= threads; across++) {
        if (threads % across) continue;
        int64_t down = threads / across;
        /* A task packs B for itself, so more of them than threads pay only if it need not. */
        if (p->b.structure == GENERAL) down = round_up(divide_up(p->m, packed_rows()), down);
        down = min(down, divide_up(p->m, LINE));
        grid g = {p, down, min(across, divide_up(p->n, LINE))};
        int64_t rows = round_up(divide_up(p->m, g.row_parts), LINE);
        int64_t columns = min(round_up(divide_up(p->n, g.column_parts), LINE), p->n);
        /* Packing a row or fetching a column costs about as much as 8 or 32 more of the other. */
        int64_t cost =
            divide_up(g.row_parts * g.column_parts, threads) * (rows + 2 * LINE) * (columns + 8);
        if (cost < least_cost) {
            least_cost = cost;
            best = g;
        }
    }
    return best;
}

/* With more columns, arithmetic hides the cost of packing. From the right, the packed core would
 * also leave its vectors part empty, so the skinny path takes over sooner. */
static bool is_skinny(const matmul *p) {
    enum { MOST_COLUMNS = 256 / SCALAR_BYTES, SMALLEST_ORDER = 80 };
    bool from_right = p->a.structure == GENERAL;
    int64_t columns = from_right ? p->m : p->n;
    return p->k >= SMALLEST_ORDER && columns <= MOST_COLUMNS &&
           p->k >= (from_right ? 12 : 24) * columns;
}

tsr_status cpu_matmul(tsr_handle h, const matmul *p) {
    if (*p->alpha == 0) {
        for (int64_t j = 0; *p->beta != 1 && j < p->n; j++)
            active_matvec_kernels()->scale(p->m, p->beta, p->c + j * p->ldc);
        return TSR_SUCCESS;
    }
    if (is_skinny(p)) {
        matmul_skinny(h, p);
        return TSR_SUCCESS;
    }

    int64_t nanoseconds = time_to_multiply(p->m, p->n, p->k);
    int threads = tsri_threads_worth(h, nanoseconds);
    if (threads == 1 && p->m <= packed_rows()) {
        multiply_part(p, (range){0, p->m}, (range){0, p->n});
    } else {
        grid g = choose_grid(p, threads);
        int tasks = (int)(g.row_parts * g.column_parts);
        tsri_run(h, &(job){multiply_task, &g, tasks, nanoseconds, .sweep = false});
    }
    return TSR_SUCCESS;
}
