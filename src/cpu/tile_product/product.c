/* The tile product: which way round it is done, by which path, and in what patches. */
#include "cpu/tile_product/product.h"

/* A patch's sums, and its rows of A, bound a thread's scratch memory. */
enum { LONGEST_SIDE = 1536, SKINNY_ROWS = 16, MOST_TASKS = 1 << 20 };

typedef struct {
    product w;
    bool packs;
    bool by_columns; /* the patches are numbered along the rows, so a task stays in its columns */
    int64_t row_parts, column_parts, tasks;
} grid;

/* The short side of a skinny product goes down C. Otherwise the cost is an extra pass over A, and
 * one over a C whose rows are not contiguous. */
static bool is_better_transposed(const tile_product *p) {
    double area = (double)p->m * (double)p->n;
    if (min(p->m, p->n) <= SKINNY_ROWS && max(p->m, p->n) > SKINNY_ROWS) return p->n < p->m;
    return (double)(p->m - p->n) * (double)p->k + (p->c.across.step == 1 ? -area : area) > 0;
}

static void multiply_task(execution *e, const void *context, int task) {
    const grid *g = context;
    for (int64_t i = task; i < g->row_parts * g->column_parts; i += g->tasks) {
        int64_t down = g->by_columns ? i / g->column_parts : i % g->row_parts;
        int64_t across = g->by_columns ? i % g->column_parts : i / g->row_parts;
        patch part = {even_part(g->w.p.m, 2, g->row_parts, down),
                      even_part(g->w.p.n, PANEL, g->column_parts, across)};
        if (!(g->packs ? tsri_multiply_packed : tsri_multiply_skinny)(e, &g->w, part))
            tsri_multiply_on_stack(&g->w, part);
    }
}

/* No two tasks may share a byte of C. The cuts are even, so they split one only in a 4-bit C whose
 * start or pitch is odd. A task then takes a band of whole rows, or of whole columns if those are
 * contiguous; or everything, if a byte would still join two bands. */
static void cut_into_bands(grid *g, int threads) {
    const tile_product *p = &g->w.p;
    g->by_columns = p->c.across.step != 1;
    bool is_tight = g->by_columns ? p->c.across.step == p->m : p->c.down.step == p->n;
    int64_t *bands = g->by_columns ? &g->column_parts : &g->row_parts;
    int64_t most = g->by_columns ? divide_up(p->n, PANEL) : divide_up(p->m, SKINNY_ROWS);
    *bands = min(round_up(*bands, threads), most);
    g->tasks = (is_tight && index_of(&p->c, 0, 0) % 2) || *bands > MOST_TASKS ? 1 : *bands;
}

/* Squarish patches repeat the least decoding. A few of them must share out evenly. */
static void cut(grid *g, int threads) {
    const tile_product *p = &g->w.p;
    int64_t widest = runs_down(&p->b) ? 8 * PANEL : 64 * PANEL;
    int64_t highest = SKINNY_ROWS;
    if (g->packs) {
        widest = LONGEST_SIDE;
        highest = starts_from_zero(p) ? LONGEST_SIDE / 2 : LONGEST_SIDE;
    }
    int64_t down = g->row_parts = divide_up(p->m, highest);
    int64_t across = g->column_parts = divide_up(p->n, widest);
    if (bits_of(p->c.type) == 4 &&
        (index_of(&p->c, 0, 0) | (p->c.down.step & p->c.across.step)) % 2) {
        cut_into_bands(g, threads);
        return;
    }
    while (down * across % threads && down * across < 4 * threads) {
        if (across * PANEL < p->n && p->n / across >= p->m / down)
            across++;
        else if (p->m / down >= 2 * TILE_COLUMNS)
            down++;
        else
            break;
    }
    g->row_parts = down;
    g->column_parts = across;
    g->tasks = min(down * across, MOST_TASKS);
}

static void multiply(execution *e, const tile_product *p) {
    grid g = {.w.p = *p};
    g.w.transposed = is_better_transposed(p);
    if (g.w.transposed) {
        SWAP(g.w.p.m, g.w.p.n);
        SWAP(g.w.p.a_scales, g.w.p.b_scales);
        g.w.p.a = view_transposed(p->b);
        g.w.p.b = view_transposed(p->a);
        g.w.p.c = view_transposed(p->c);
    }
    g.packs = g.w.p.m > SKINNY_ROWS && p->k > 0;
    int64_t nanoseconds = time_to_multiply(g.w.p.m + 2, max(g.w.p.n, PANEL), p->k + 8);
    cut(&g, tsri_threads_worth(e, nanoseconds));
    tsri_run(e, &(job){multiply_task, &g, (int)g.tasks, nanoseconds, .sweep = !g.packs});
}

INLINE bool is_plain(const tile_view *v) {
    return v->type == TSR_F32 && is_ungrouped(&v->down) && is_ungrouped(&v->across);
}

/* A plain view, or its transpose, as level 3 sees it. */
static matrix matrix_of(const tile_view *v, bool transposed) {
    bool by_rows = v->down.step != 1;
    return (matrix){.base = (const float *)v->data + index_of(v, 0, 0),
                    .step = by_rows ? v->down.step : v->across.step,
                    .transposed = by_rows != transposed};
}

static void multiply_as_sgemm(execution *e, const tile_product *p) {
    matrix c = matrix_of(&p->c, false);
    bool by_rows = c.transposed;
    matmul_by_chains(e, &(matmul){by_rows ? p->n : p->m, by_rows ? p->m : p->n, p->k,
                                  .a = matrix_of(by_rows ? &p->b : &p->a, by_rows),
                                  .b = matrix_of(by_rows ? &p->a : &p->b, by_rows),
                                  .c = (float *)c.base, .ldc = c.step, .alpha = &p->alpha,
                                  .beta = &p->beta});
    if (!p->bias && !p->rectifies && !p->saturates) return;
    multiply(e, &(tile_product){p->m, p->n, .c = p->c, .bias = p->bias, .beta = 1,
                                .rectifies = p->rectifies, .saturates = p->saturates});
}

/* sgemm's chains would pack the large operand, and turning it a panel at a time is faster. */
INLINE bool is_skinny_by_terms(const tile_product *p) {
    bool by_terms = p->m < p->n ? p->b.down.step == 1 : p->a.across.step == 1;
    return by_terms && min(p->m, p->n) <= FEW && p->k >= DEPTH && max(p->m, p->n) >= 8 * PANEL;
}

tsr_status tsri_cpu_multiply_tiles(execution *e, const tile_product *p) {
    bool is_scaled = p->a_scales.data || p->b_scales.data || p->column_scales;
    if (p->k > 0 && !is_scaled && is_plain(&p->a) && is_plain(&p->b) && is_plain(&p->c) &&
        !is_skinny_by_terms(p))
        multiply_as_sgemm(e, p);
    else
        multiply(e, p);
    return TSR_SUCCESS;
}
