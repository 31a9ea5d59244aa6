/* A small C with many terms. Threads that shared C would each read all of A or B, so they sum
 * different blocks of terms instead, a wave of blocks at a time. Then they share C, and each adds
 * the wave's sums to its own part in the order of the blocks, as one thread would have.
 *
 *     first job:   | block 0 | block 1 | block 2 | ...     a task for each block
 *     second job:  C(part) += sums 0, then sums 1, ...     a task for each part of C
 */
#include "cpu/matmul/matmul.h"

enum {
    /* A thread's sums should stay in its L2 cache until they are added. */
    WAVE_BYTES_PER_THREAD = 1 << 20,
    MOST_WAVE_BYTES = 16 << 20,
    /* Each thread needs this many blocks, for the threads to end at nearly the same time. */
    FEWEST_BLOCKS_PER_THREAD = 2,
    /* Sums that another core wrote take this many times as long to read. */
    REMOTE_READ_FACTOR = 4,
};

typedef struct {
    const matmul *p;
    summation how;
    int64_t depth; /* of a block */
    int64_t first_term;
    int blocks;
    dense sums; /* those of the blocks, side by side */
    int row_parts, column_parts;
} wave;

static dense sums_of(const wave *w, int index) {
    return block(w->sums, 0, index * w->p->n, w->p->m, w->p->n);
}

static void sum_task(execution *e, const void *shared, int index) {
    const wave *w = shared;
    range terms = piece_at(w->first_term + index * w->depth, w->depth, w->p->k);
    dense sums = sums_of(w, index);
    matmul p = *w->p;
    p.k = length_of(terms);
    p.a = corner_of(p.a, 0, terms.begin);
    p.b = corner_of(p.b, terms.begin, 0);
    p.c = sums.base;
    p.ldc = sums.ld;
    p.alpha = NULL;
    if (w->how == BY_DOTS)
        matmul_by_dots(e, &p);
    else
        multiply_part(e, &p, whole(p.m), whole(p.n), whole(p.k));
}

/* to = alpha from + beta to, or without alpha to = from, on the diagonals that are held. */
static void deliver(dense from, dense to, diagonal_range held, const scalar *alpha,
                    const scalar *beta) {
    active_matmul_kernels()->deliver(from.rows, from.columns, from.base, from.ld, held,
                                     &(destination){to.base, to.ld, alpha, beta});
}

/* The parts of C may share cache lines, which would go to and fro for every block. So the running
 * total takes the place of the first block's sums, whose parts are whole lines. */
static void add_task(UNUSED execution *e, const void *shared, int task) {
    const wave *w = shared;
    const matmul *p = w->p;
    range rows = even_part(p->m, LINE, w->row_parts, task % w->row_parts);
    range columns = even_part(p->n, 1, w->column_parts, task / w->row_parts);
    diagonal_range held = seen_from(diagonals_of_c(p), rows.begin, columns.begin);
    dense c = block_of_ranges(result_of(p), rows, columns);
    dense total = block_of_ranges(sums_of(w, 0), rows, columns);

    deliver(total, c, held, p->alpha, w->first_term == 0 ? p->beta : &one);
    deliver(c, total, held, NULL, NULL);
    for (int index = 1; index < w->blocks; index++)
        deliver(block_of_ranges(sums_of(w, index), rows, columns), total, held, p->alpha, &one);
    deliver(total, c, held, NULL, NULL);
}

static void run_wave(execution *e, wave *w) {
    const matmul *p = w->p;
    int64_t summing = time_to_multiply(w->sums.ld, p->n, w->blocks * w->depth);
    tsri_run(e, &(job){.run = sum_task, .shared = w, .tasks = w->blocks, .nanoseconds = summing});

    int64_t adding = REMOTE_READ_FACTOR * time_to_read(w->blocks * w->sums.ld * p->n);
    int threads = tsri_threads_worth(e, adding);
    w->column_parts = (int)min(threads, p->n);
    w->row_parts = (int)min(threads / w->column_parts, w->sums.ld / LINE);
    int tasks = w->row_parts * w->column_parts;
    tsri_run(e, &(job){.run = add_task, .shared = w, .tasks = tasks, .nanoseconds = adding});
}

/* Whether threads that shared C would each have less than about a strip's square of it. Dot
 * products come here only when their rows are too few for the threads. */
static bool is_small(const matmul *p, summation how, int threads) {
    enum { MANY_THREADS = 8 };
    int most_strips = threads < MANY_THREADS ? 2 : 4;
    return how == BY_DOTS || max(p->m, p->n) <= most_strips * TALLEST_STRIP;
}

bool multiply_deep(execution *e, const matmul *p, summation how, int threads) {
    int64_t depth = how == BY_DOTS ? DOT_DEPTH : DEPTH;
    if (!is_small(p, how, threads) || p->k < FEWEST_BLOCKS_PER_THREAD * depth * threads)
        return false;
    assert(p->a.structure == GENERAL && p->b.structure == GENERAL && !p->adds_mirror);
    int64_t ld = round_up(p->m, LINE);
    int64_t wave_bytes = min((int64_t)threads * WAVE_BYTES_PER_THREAD, MOST_WAVE_BYTES);
    int64_t rounds = wave_bytes / (threads * ld * p->n * SCALAR_BYTES);
    if (rounds == 0) return false;
    int64_t most_blocks = min(rounds * threads, divide_up(p->k, depth));
    scalar *room = take_scratch(e, most_blocks * ld * p->n * sizeof *room);
    if (!room) return false;

    wave w = {.p = p, .how = how, .depth = depth, .sums = {room, p->m, most_blocks * p->n, ld}};
    for (; w.first_term < p->k; w.first_term += most_blocks * depth) {
        w.blocks = (int)min(most_blocks, divide_up(p->k - w.first_term, depth));
        run_wave(e, &w);
    }
    release_scratch(e, room);
    return true;
}
