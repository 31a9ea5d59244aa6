/* The sharing of C among threads. No cut changes a sum. */
#include "cpu/matmul/matmul.h"

typedef struct {
    const matmul *p;
    int64_t row_parts, column_parts;
} grid;

/* The elements with i - j < diagonal, in the first rows and columns. */
static int64_t area_above(int64_t diagonal, int64_t rows, int64_t columns) {
    int64_t first = clamp(1 - diagonal, 0, columns); /* of the columns that are partly above */
    int64_t end = clamp(rows - diagonal, first, columns);
    return (end - first) * (first + end - 1 + 2 * diagonal) / 2 + (columns - end) * rows;
}

static int64_t area_held(const matmul *p, int64_t rows, range columns) {
    int64_t diagonal = columns.begin + !p->c_lower;
    int64_t above = area_above(diagonal, rows, length_of(columns));
    return p->c_lower ? rows * length_of(columns) - above : above;
}

/* Where part `part` of `parts` equal areas of a half C starts: a column, or a row of `columns`. */
static int64_t cut_half(const matmul *p, bool across, range columns, int64_t parts, int64_t part) {
    if (part == 0 || part == parts) return part ? p->n : 0;
    int64_t wanted = area_held(p, p->m, columns) / parts * part;
    range lines = {0, p->n / LINE};
    while (lines.begin < lines.end) {
        int64_t line = (lines.begin + lines.end) / 2;
        int64_t at = line * LINE + LINE / 2;
        if ((across ? area_held(p, p->m, (range){0, at}) : area_held(p, at, columns)) < wanted)
            lines.begin = line + 1;
        else
            lines.end = line;
    }
    return lines.begin * LINE;
}

static range part_of(const matmul *p, bool across, range columns, int64_t parts, int64_t part) {
    if (p->c_structure == GENERAL) return even_part(across ? p->n : p->m, LINE, parts, part);
    return (range){cut_half(p, across, columns, parts, part),
                   cut_half(p, across, columns, parts, part + 1)};
}

INLINE bool is_general(const matmul *p) {
    return p->a.structure == GENERAL && p->b.structure == GENERAL && p->c_structure == GENERAL;
}

/* Rows that would leave a quarter of their vectors empty are better off as columns. */
INLINE bool are_few_rows(int64_t rows) {
    return rows <= FEW || 4 * rows <= 3 * round_up(rows, LINE);
}

static void multiply_share(execution *e, const matmul *p, range rows, range columns) {
    enum { FEWEST_TERMS = 16, LONG = 4 * TALLEST_TILE };
    bool deep = is_general(p) && p->k >= FEWEST_TERMS;
    bool tall = !p->a.transposed && length_of(columns) <= FEW && length_of(rows) >= LONG &&
                p->m * p->k > NEAR_SCALARS;
    bool wide =
        p->b.transposed && are_few_rows(length_of(rows)) && length_of(columns) >= TALLEST_TILE;
    if (length_of(rows) == 0 || length_of(columns) == 0) return;
    if (!(deep && (tall || wide) && multiply_streaming(e, p, rows, columns, wide)))
        multiply_part(e, p, rows, columns);
}

static void multiply_task(UNUSED execution *e, const void *context, int task) {
    const grid *g = context;
    range columns = part_of(g->p, true, (range){0, g->p->n}, g->column_parts, task / g->row_parts);
    range rows = part_of(g->p, false, columns, g->row_parts, task % g->row_parts);
    multiply_share(e, g->p, rows, columns);
}

/* Every task packs its own rows of A and reads its own columns of B, so the threads share nothing
 * and squarish parts repeat the least work. The count is made a multiple of the threads. */
static grid choose_grid(const matmul *p, int threads) {
    /* A task packs B for itself, so more of them than threads pay only if it need not. */
    bool packs_b = p->b.structure != GENERAL || p->b.transposed || p->adds_mirror;
    /* A cut between rows that splits a line of C costs each column as much as this many rows. */
    int64_t split = ((uintptr_t)p->c | p->ldc * SCALAR_BYTES) % 64 ? 128 * LINE / p->k : 0;
    grid best = {p, 1, 1};
    int64_t least_cost = INT64_MAX;
    for (int across = 1; across <= threads; across++) {
        if (threads % across) continue;
        int64_t down = threads / across;
        if (!packs_b) down = round_up(divide_up(p->m, packed_rows(p->k)), down);
        down = min(down, divide_up(p->m, LINE));
        grid g = {p, down, min(across, divide_up(p->n, LINE))};
        int64_t rows = round_up(divide_up(p->m, down), LINE) + (down > 1 ? split : 0);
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

NOT_INLINE void multiply_in_tasks(execution *e, const matmul *p, int64_t nanoseconds) {
    int threads = tsri_threads_worth(e, nanoseconds);
    if (threads == 1) {
        multiply_share(e, p, (range){0, p->m}, (range){0, p->n});
    } else if (!matmul_deep(e, p, false, threads)) {
        grid g = choose_grid(p, threads);
        int tasks = (int)(g.row_parts * g.column_parts);
        tsri_run(e, &(job){multiply_task, &g, tasks, nanoseconds, .sweep = false});
    }
}

/* One block of terms, with the least ado. A is used where it lies, or is one strip on the stack. */
enum { SMALL_STRIP = 16384 / SCALAR_BYTES };

INLINE void multiply_at_once(const matmul *p, const scalar *a, int64_t a_step) {
    const matmul_kernels *k = active_matmul_kernels();
    block_product block = {.rows = p->m,
                           .columns = p->n,
                           .depth = p->k,
                           .a = a,
                           .a_strip_step = k->tile_rows,
                           .a_step = a_step,
                           .b = p->b.base,
                           .b_step = row_step_of(&p->b),
                           .ldb = column_step_of(&p->b),
                           .to = {p->c, p->ldc, p->alpha, p->beta},
                           .a_conjugated = p->a.conjugated,
                           .b_conjugated = p->b.conjugated};
    if (p->c_structure == GENERAL)
        k->multiply_block(&block);
    else
        multiply_half_block(&block, diagonals_of_c(p), p->c_structure);
}

NOT_INLINE void pack_and_multiply(const matmul *p, int64_t height) {
    _Alignas(64) scalar strip[SMALL_STRIP];
    matrix plain = p->a;
    plain.conjugated = false; /* the kernel conjugates */
    active_matmul_kernels()->pack(&plain, (range){0, p->m}, (range){0, p->k},
                                  &(strips){strip, height, 0, height});
    multiply_at_once(p, strip, height);
}

void matmul_by_chains(execution *e, const matmul *p) {
    enum { STORING = 6 }; /* an element of C takes as long as this many of its terms */
    int64_t nanoseconds = time_to_multiply(max(p->m, LINE), max(p->n, 2), p->k + STORING);
    if (p->c_structure != GENERAL && !p->adds_mirror) nanoseconds /= 2;
    bool one_block = p->k <= DEPTH && p->b.structure == GENERAL && !p->adds_mirror;
    int64_t height = round_up(p->m, LINE);
    if (nanoseconds >= BRIEF_NS)
        multiply_in_tasks(e, p, nanoseconds);
    else if (one_block && p->a.structure == GENERAL && (!p->a.transposed || p->m == 1))
        multiply_at_once(p, p->a.base, column_step_of(&p->a));
    else if (one_block && height * p->k <= SMALL_STRIP &&
             height <= active_matmul_kernels()->tile_rows)
        pack_and_multiply(p, height);
    else
        multiply_part(e, p, (range){0, p->m}, (range){0, p->n});
}
