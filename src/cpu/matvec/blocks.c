/* A rectangle with no structural zero, by blocks, which are the tasks.
 *
 *                  the terms
 *               part 0   part 1
 *     piece 0 |        |        |     Cutting the results into pieces changes no bit, so that cut
 *     piece 1 |        |        |     may follow the threads. Where it would give too few tasks,
 * the piece 2 |        |        |     terms are cut too. Each part keeps its own sums, which are
 *                sums  +  sums        added in order, so the parts follow from the sizes alone. */
#include "cpu/matvec/methods.h"

/* Strided results wait on the stack, this many at a time. */
enum { BUFFERED_RESULTS = 2 * CHUNK };

typedef struct {
    const matvec *p;
    product_kernel *multiply;
    in_vector x; /* p's, or a contiguous copy */
    int pieces, parts;
    int finishing_tasks;
    scalar *sums; /* of each part, if there are several */
    int64_t sums_step;
} block_grid;

/* The tasks that the rectangle would repay. */
static int64_t natural_tasks(const matvec *p) {
    return min(p->m * p->n / TASK_SCALARS, MATVEC_MOST_PARTS);
}

/* The pieces that cost nothing, even on one thread. */
static int64_t natural_pieces(const matvec *p) {
    int64_t most = p->a.transposed ? p->n / GEMV_GRAIN : p->m / GEMV_LONG_STRETCH;
    return clamp(most, 1, natural_tasks(p));
}

static int count_rectangle_parts(const matvec *p) {
    int64_t most = p->a.transposed ? p->m / GEMV_LONG_STRETCH : p->n / MATVEC_PART_COLUMNS;
    return count_parts(min(natural_tasks(p) / natural_pieces(p), most));
}

/* Enough pieces for the threads to share evenly, as far as there are results for them. */
static int count_pieces(execution *e, const matvec *p, int parts) {
    int threads = tsri_threads_worth(e, time_to_read(p->m * p->n));
    int64_t for_threads = p->a.transposed ? divide_up(tasks_for_threads(threads), parts)
                                          : count_row_pieces(threads, parts, p->m);
    int64_t wanted = round_up(natural_pieces(p), for_threads);
    int64_t fewest_results = p->a.transposed ? GEMV_GRAIN : (int)SHORT_STRETCH;
    return (int)clamp(results_of(p) / fewest_results, 1, wanted);
}

static range terms_of_part(const block_grid *g, int part) {
    return even_part(terms_of(g->p), GEMV_GRAIN, g->parts, part);
}

/* One block's product goes into z. Or if there are `sums`, it goes there, without alpha and y. */
INLINE void multiply_block(const block_grid *g, range results, range terms, scalar *sums) {
    const matrix *a = &g->p->a;
    range rows = a->transposed ? terms : results;
    range columns = a->transposed ? results : terms;
    matvec block = *g->p;
    block.m = length_of(rows);
    block.n = length_of(columns);
    block.a.base += rows.begin + columns.begin * a->step;
    block.x = (in_vector){g->x.first + terms.begin * g->x.inc, g->x.inc};
    if (sums) {
        block.z = (out_vector){sums, 1};
        block.alpha = NULL;
    } else {
        assert(has_contiguous_results(g->p));
        block.z.first += results.begin;
        if (*block.beta != 0) block.y.first += results.begin; /* Otherwise it may be null. */
    }
    g->multiply(&block);
}

/* Some results, where all the terms are one part. */
static void multiply_piece(const block_grid *g, range results) {
    const matvec *p = g->p;
    range terms = {0, terms_of(p)};
    if (has_contiguous_results(p)) {
        multiply_block(g, results, terms, NULL);
        return;
    }
    _Alignas(CACHE_LINE_BYTES) scalar sums[BUFFERED_RESULTS];
    for (int64_t i = results.begin; i < results.end; i += BUFFERED_RESULTS) {
        range chunk = piece_at(i, BUFFERED_RESULTS, results.end);
        multiply_block(g, chunk, terms, sums);
        finish_results(p, chunk, sums, NULL);
    }
}

static void multiply_task(UNUSED execution *e, const void *shared, int task) {
    const block_grid *g = shared;
    int part = task / g->pieces;
    range results = even_part(results_of(g->p), GEMV_GRAIN, g->pieces, task % g->pieces);
    if (g->parts == 1)
        multiply_piece(g, results);
    else
        multiply_block(g, results, terms_of_part(g, part),
                       g->sums + part * g->sums_step + results.begin);
}

/* Adds the parts' sums into the first part's, a chunk at a time. The last part's join them on the
 * way into z. */
static void finish_task(UNUSED execution *e, const void *shared, int task) {
    const block_grid *g = shared;
    range results = even_part(results_of(g->p), CACHE_LINE, g->finishing_tasks, task);
    int last = g->parts - 1;
    for (int64_t i = results.begin; i < results.end; i += CHUNK) {
        range chunk = piece_at(i, CHUNK, results.end);
        scalar *total = g->sums + i;
        for (int part = 1; part < last; part++)
            active_matvec_kernels()->add_sums(length_of(chunk), total + part * g->sums_step, total);
        finish_results(g->p, chunk, total, total + last * g->sums_step);
    }
}

static void multiply_in_tasks(execution *e, block_grid *g) {
    tsri_run(e, &(job){.run = multiply_task,
                       .shared = g,
                       .tasks = g->pieces * g->parts,
                       .nanoseconds = time_to_read(g->p->m * g->p->n),
                       .sweep = true});
    if (g->parts == 1) return;
    int64_t time = time_to_read(g->parts * g->sums_step);
    g->finishing_tasks = tsri_threads_worth(e, time);
    job adding = {
        .run = finish_task, .shared = g, .tasks = g->finishing_tasks, .nanoseconds = time};
    tsri_run(e, &adding);
}

/* Without memory, a few results at a time go through all of the parts. */
static __attribute__((cold, noinline)) void multiply_without_memory(const block_grid *g) {
    const matvec *p = g->p;
    _Alignas(CACHE_LINE_BYTES) scalar total[CHUNK];
    _Alignas(CACHE_LINE_BYTES) scalar more[CHUNK];
    for (int64_t i = 0; i < results_of(p); i += CHUNK) {
        range chunk = piece_at(i, CHUNK, results_of(p));
        multiply_block(g, chunk, terms_of_part(g, 0), total);
        for (int part = 1; part < g->parts; part++) {
            multiply_block(g, chunk, terms_of_part(g, part), more);
            active_matvec_kernels()->add_sums(length_of(chunk), more, total);
        }
        finish_results(p, chunk, total, NULL);
    }
}

void matvec_by_blocks(execution *e, const matvec *p) {
    assert(p->a.structure == GENERAL && p->a.below == p->m - 1 && p->a.above == p->n - 1);
    rectangle_kernel kernel = rectangle_kernel_for(p);
    block_grid g = {.p = p, .multiply = kernel.multiply, .x = p->x, .pieces = 1, .parts = 1};
    if (!is_one_block(p)) {
        g.parts = count_rectangle_parts(p);
        g.pieces = count_pieces(e, p, g.parts);
    }

    /* The memory holds the sums of the parts, and then the copy of x. */
    g.sums_step = g.parts > 1 ? round_up(results_of(p), CACHE_LINE) : 0;
    int64_t all_sums = g.parts * g.sums_step;
    bool copies_x = p->x.inc != 1 && !takes_strided_x(kernel);
    int64_t scalars = all_sums + (copies_x ? terms_of(p) : 0);
    _Alignas(CACHE_LINE_BYTES) scalar on_stack[CHUNK];
    scalar *memory = scalars <= CHUNK ? on_stack : take_scratch(e, scalars * sizeof(scalar));
    if (!memory) {
        if (copies_x) g.multiply = kernel.with_strided_x;
        multiply_without_memory(&g);
        return;
    }
    g.sums = memory;
    if (copies_x) {
        gather(p->x, (range){0, terms_of(p)}, memory + all_sums);
        g.x = (in_vector){memory + all_sums, 1};
    }

    if (is_one_block(p))
        multiply_piece(&g, (range){0, results_of(p)});
    else
        multiply_in_tasks(e, &g);
    if (memory != on_stack) release_scratch(e, memory);
}
