/* Cutting the C of a product of tiles into a grid of parts, which the tasks share out. Each part
 * decodes its own rows of A and columns of B, so the parts do not wait for each other. */
#include "cpu/tile_product/product.h"

enum {
    /* A packed part keeps its sums and its rows of A in scratch memory, which this bounds. */
    LONGEST_SIDE = 1536,
    /* A skinny part is wide if it reads B a few terms at a time, so that those are long runs. */
    SKINNY_COLUMNS = 8 * B_PANEL,
    WIDE_SKINNY_COLUMNS = 64 * B_PANEL,
    /* With this many parts for each thread, it matters little whether they share out evenly. */
    AMPLE_PARTS_PER_THREAD = 4,
    /* This keeps the count within an int. A task then takes several parts. */
    MOST_GRID_TASKS = 1 << 20,
};

typedef struct {
    const oriented_product *product;
    bool packs;
    int64_t row_parts, column_parts;
    /* Task t takes the parts t, t + tasks, and so on. They are numbered down the columns of the
     * grid, or else along its rows. */
    int64_t tasks;
    bool numbered_along_rows;
} part_grid;

/* The rows are cut at even numbers, and the columns at whole panels. */
INLINE c_rectangle part_numbered(const part_grid *grid, int64_t number) {
    const tile_product *p = &grid->product->p;
    int64_t down =
        grid->numbered_along_rows ? number / grid->column_parts : number % grid->row_parts;
    int64_t across =
        grid->numbered_along_rows ? number % grid->column_parts : number / grid->row_parts;
    return (c_rectangle){.rows = even_part(p->m, 2, grid->row_parts, down),
                         .columns = even_part(p->n, B_PANEL, grid->column_parts, across)};
}

static void multiply_task(execution *e, const void *shared, int task) {
    const part_grid *grid = shared;
    for (int64_t number = task; number < grid->row_parts * grid->column_parts;
         number += grid->tasks) {
        c_rectangle part = part_numbered(grid, number);
        bool had_memory = grid->packs ? tsri_multiply_packed(e, grid->product, part)
                                      : tsri_multiply_skinny(e, grid->product, part);
        if (!had_memory) tsri_multiply_on_stack(grid->product, part);
    }
}

/* The fewest parts that are small enough for their path. */
static void cut_by_size(part_grid *grid) {
    const tile_product *p = &grid->product->p;
    int64_t highest = MOST_SKINNY_ROWS;
    int64_t widest = lies_by_panels(&p->b) ? SKINNY_COLUMNS : WIDE_SKINNY_COLUMNS;
    if (grid->packs) {
        highest = starts_from_zero(p) ? LONGEST_SIDE / 2 : LONGEST_SIDE; /* for a second buffer */
        widest = LONGEST_SIDE;
    }
    grid->row_parts = divide_up(p->m, highest);
    grid->column_parts = divide_up(p->n, widest);
}

/* A few parts must share out evenly, so more cuts are added until they do. Each goes across the
 * longer side, since parts with equal sides repeat the least decoding. */
static void cut_for_threads(part_grid *grid, int threads) {
    const tile_product *p = &grid->product->p;
    int64_t down = grid->row_parts;
    int64_t across = grid->column_parts;
    while (down * across % threads != 0 && down * across < AMPLE_PARTS_PER_THREAD * threads) {
        bool has_panels_to_spare = across * B_PANEL < p->n;
        if (has_panels_to_spare && p->n / across >= p->m / down)
            across++;
        else if (p->m / down >= 2 * PANEL_COLUMNS) /* Each half still fills a register block. */
            down++;
        else
            break;
    }
    grid->row_parts = down;
    grid->column_parts = across;
    grid->tasks = min(down * across, MOST_GRID_TASKS);
}

/* No two tasks may write to one byte of C. The cuts are at even numbers, so they split a byte only
 * in a 4-bit C whose start or pitch is odd. One of its two steps is 1, and the other is the pitch.
 */
INLINE bool cuts_split_bytes(const tile_view *c) {
    return bits_of(c->type) == 4 && (index_of(c, 0, 0) | (c->down.step & c->across.step)) % 2 != 0;
}

/* Each task then takes a band of whole rows, or of whole columns if those are contiguous. If a byte
 * would still join two bands, one task takes everything. */
static void cut_into_bands(part_grid *grid, int threads) {
    const tile_product *p = &grid->product->p;
    bool by_columns = p->c.across.step != 1;
    int64_t *bands = by_columns ? &grid->column_parts : &grid->row_parts;
    int64_t most_bands = by_columns ? divide_up(p->n, B_PANEL) : divide_up(p->m, MOST_SKINNY_ROWS);
    *bands = min(round_up(*bands, threads), most_bands);
    bool is_tight = by_columns ? p->c.across.step == p->m : p->c.down.step == p->n;
    bool bands_share_bytes = is_tight && index_of(&p->c, 0, 0) % 2 != 0;
    grid->tasks = bands_share_bytes || *bands > MOST_GRID_TASKS ? 1 : *bands;
    grid->numbered_along_rows = by_columns;
}

/* Decoding B counts as two more rows, and the ending as eight more terms. */
INLINE int64_t time_of_tile_product(const tile_product *p) {
    enum { DECODING_ROWS = 2, ENDING_TERMS = 8 };
    return time_to_multiply(p->m + DECODING_ROWS, max(p->n, B_PANEL), p->k + ENDING_TERMS);
}

void tsri_multiply_in_parts(execution *e, const oriented_product *product) {
    const tile_product *p = &product->p;
    int64_t nanoseconds = time_of_tile_product(p);
    int threads = tsri_threads_worth(e, nanoseconds);
    part_grid grid = {.product = product, .packs = p->m > MOST_SKINNY_ROWS && p->k > 0};
    cut_by_size(&grid);
    if (cuts_split_bytes(&p->c))
        cut_into_bands(&grid, threads);
    else
        cut_for_threads(&grid, threads);
    /* A skinny product reads B just once, so it gains from finding a part of it in the cache. */
    tsri_run(e, &(job){.run = multiply_task,
                       .shared = &grid,
                       .tasks = (int)grid.tasks,
                       .nanoseconds = nanoseconds,
                       .sweep = !grid.packs});
}
