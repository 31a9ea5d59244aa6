/* A rectangle with no structural zero, by blocks. Cutting the results into pieces changes no bit.
 * Where that gives too few tasks the terms are cut too, into parts that keep their own sums. These
 * are added in order, so the parts follow from the sizes alone. */
#include "cpu/matvec/matvec.h"

enum {
    GRAIN = 16,                      /* of every cut: whole lines, and whole panels */
    LONG_RUN = 16384 / SCALAR_BYTES, /* of a column, which the hardware prefetches well */
    SHORT_RUN = 512 / SCALAR_BYTES,  /* the least that is worth it for another thread's sake */
};

typedef struct {
    const matvec *p;
    product_kernel *multiply;
    in_vector x;
    int pieces, parts, finishing_tasks;
    scalar *sums; /* of each part, if there are several */
    int64_t sums_step;
} plan;

static void cut(execution *e, plan *s) {
    const matvec *p = s->p;
    int64_t wanted = min(p->m * p->n / TASK_SCALARS, MOST_PARTS);
    int64_t pieces = clamp(p->a.transposed ? p->n / GRAIN : p->m / LONG_RUN, 1, wanted);
    int64_t most_parts = p->a.transposed ? p->m / LONG_RUN : p->n / TASK_COLUMNS;
    s->parts = count_tasks(min(wanted / pieces, most_parts));
    int threads = tsri_threads_worth(e, time_to_read(p->m * p->n));
    pieces = round_up(pieces, divide_up(threads, s->parts));
    s->pieces = (int)clamp(results_of(p) / (p->a.transposed ? GRAIN : SHORT_RUN), 1, pieces);
}

/* Into the product's z, or if there are `sums`, into them without alpha. */
INLINE void multiply_block(const plan *s, range results, range terms, scalar *sums) {
    const matrix *a = &s->p->a;
    range rows = a->transposed ? terms : results, columns = a->transposed ? results : terms;
    matvec block = *s->p;
    block.m = length_of(rows);
    block.n = length_of(columns);
    block.a.base += rows.begin + columns.begin * a->step;
    block.x = (in_vector){s->x.first + terms.begin * s->x.inc, s->x.inc};
    block.z = (out_vector){sums ? sums : block.z.first + results.begin, 1};
    if (sums) block.alpha = NULL;
    if (block.alpha && *block.beta != 0) block.y.first += results.begin;
    s->multiply(&block);
}

static void multiply_piece(const plan *s, range results) {
    const matvec *p = s->p;
    range terms = {0, terms_of(p)};
    if (has_contiguous_results(p)) {
        multiply_block(s, results, terms, NULL);
        return;
    }
    _Alignas(64) scalar sums[2 * CHUNK];
    for (int64_t i = results.begin; i < results.end; i += 2 * CHUNK) {
        range chunk = piece_at(i, 2 * CHUNK, results.end);
        multiply_block(s, chunk, terms, sums);
        finish_results(p, chunk, sums, NULL);
    }
}

static void multiply_task(UNUSED execution *e, const void *context, int t) {
    const plan *s = context;
    int part = t / s->pieces;
    range results = even_part(results_of(s->p), GRAIN, s->pieces, t % s->pieces);
    if (s->parts == 1)
        multiply_piece(s, results);
    else
        multiply_block(s, results, even_part(terms_of(s->p), GRAIN, s->parts, part),
                       s->sums + part * s->sums_step + results.begin);
}

static void finish_task(UNUSED execution *e, const void *context, int t) {
    const plan *s = context;
    const matvec *p = s->p;
    const matvec_kernels *k = active_matvec_kernels();
    range results = even_part(results_of(p), LINE, s->finishing_tasks, t);
    for (int64_t i = results.begin; i < results.end; i += CHUNK) {
        range chunk = piece_at(i, CHUNK, results.end);
        scalar *total = s->sums + i;
        const scalar *next = total + s->sums_step;
        for (int part = 1; part < s->parts - 1; part++, next += s->sums_step)
            k->finish(length_of(chunk), total, next, NULL, NULL, NULL, total);
        finish_results(p, chunk, total, next);
    }
}

/* Without memory, a few results at a time go through all of the parts. */
static __attribute__((cold, noinline)) void multiply_without_memory(const plan *s) {
    const matvec *p = s->p;
    _Alignas(64) scalar total[CHUNK], next[CHUNK];
    for (int64_t i = 0; i < results_of(p); i += CHUNK) {
        range chunk = piece_at(i, CHUNK, results_of(p));
        for (int part = 0; part < s->parts; part++) {
            range terms = even_part(terms_of(p), GRAIN, s->parts, part);
            multiply_block(s, chunk, terms, part == 0 ? total : next);
            if (part > 0)
                active_matvec_kernels()->finish(length_of(chunk), total, next, NULL, NULL, NULL,
                                                total);
        }
        finish_results(p, chunk, total, NULL);
    }
}

void matvec_by_blocks(execution *e, const matvec *p) {
    rectangle_kernel kernel = rectangle_kernel_for(p);
    plan s = {p, kernel.multiply, p->x, .pieces = 1, .parts = 1};
    if (!is_one_block(p)) cut(e, &s);
    s.sums_step = s.parts > 1 ? round_up(results_of(p), LINE) : 0;
    int64_t sums = s.parts * s.sums_step;
    bool copies_x = p->x.inc != 1 && !takes_strided_x(kernel);
    int64_t scalars = sums + (copies_x ? terms_of(p) : 0);
    _Alignas(64) scalar on_stack[CHUNK];
    s.sums = scalars <= CHUNK ? on_stack : take_scratch(e, scalars * sizeof(scalar));
    if (!s.sums) {
        if (copies_x) s.multiply = kernel.with_strided_x;
        multiply_without_memory(&s);
        return;
    }
    if (copies_x) {
        gather(p->x, (range){0, terms_of(p)}, s.sums + sums);
        s.x = (in_vector){s.sums + sums, 1};
    }

    if (is_one_block(p))
        multiply_piece(&s, (range){0, results_of(p)});
    else
        tsri_run(e, &(job){multiply_task, &s, s.pieces * s.parts, time_to_read(p->m * p->n),
                           .sweep = true});
    if (s.parts > 1) {
        s.finishing_tasks = tsri_threads_worth(e, time_to_read(sums));
        tsri_run(e, &(job){finish_task, &s, s.finishing_tasks, time_to_read(sums), .sweep = false});
    }
    if (scalars > CHUNK) release_scratch(e, s.sums);
}
