/* Triangles and wide bands, by columns, in two jobs. The first multiplies the slices of
 * column_cut.h. A dot product belongs to one column, so it goes straight into the totals. The
 * second job shares out the rows, adds the slices' sums to their totals, and finishes the results.
 */
#include "cpu/matvec/column_cut.h"

#include <stdatomic.h>

typedef struct {
    const matvec *p;
    const scalar *x;            /* p's, or a contiguous copy */
    scalar *totals;             /* the dot products at first */
    atomic_bool *lacked_memory; /* set by a task that could not do its work */
    int finishing_tasks;
    column_cut cut;
    scalar *sums[MATVEC_MOST_SLICES]; /* of each slice that hands them on, indexed by row number */
} column_product;

/* A run's last slice takes in the sums of its others. */
static int last_slice_of(const column_cut *cut, int run) {
    return (run + 1) * cut->slices_per_run - 1;
}

static bool hands_on_sums(const column_cut *cut, int slice) {
    return !cut->tasks_are_runs || slice == last_slice_of(cut, slice / cut->slices_per_run);
}

static void multiply_slice(const column_product *s, int slice, scalar *sums) {
    active_matvec_kernels()->multiply_columns(&s->p->a, s->p->m, s->x, s->cut.columns[slice], sums,
                                              s->totals);
}

/* Adds a slice's sums to a total, as far as it has any in these rows. */
static void add_slice(const column_product *s, int slice, range rows, const scalar *sums,
                      scalar *total) {
    rows = common_range(rows, lines_of_slice(s->p, &s->cut, slice));
    if (length_of(rows) > 0)
        active_matvec_kernels()->add_sums(length_of(rows), sums + rows.begin, total + rows.begin);
}

static void slice_task(UNUSED execution *e, const void *shared, int slice) {
    const column_product *s = shared;
    multiply_slice(s, slice, s->sums[slice]);
}

static void piece_task(UNUSED execution *e, const void *shared, int task) {
    const column_product *s = shared;
    int slice = task / s->cut.pieces;
    range lines = lines_of_piece(s->p, &s->cut, slice, task % s->cut.pieces);
    active_matvec_kernels()->add_to_lines(&s->p->a, s->p->n, s->x, s->cut.columns[slice], lines,
                                          s->sums[slice]);
}

/* All but the last slice use one buffer of this thread's, which stays in its cache from run to run.
 * So cutting a run into slices adds no traffic to memory. */
static void run_task(execution *e, const void *shared, int run) {
    const column_product *s = shared;
    int last = last_slice_of(&s->cut, run);
    range lines = lines_of_slice(s->p, &s->cut, last);
    scalar *buffer = take_scratch(e, length_of(lines) * sizeof(scalar));
    if (!buffer) {
        atomic_store(s->lacked_memory, true);
        return;
    }
    multiply_slice(s, last, s->sums[last]);
    for (int slice = last - 1; slice > last - s->cut.slices_per_run; slice--) {
        multiply_slice(s, slice, buffer - lines.begin);
        add_slice(s, slice, (range){0, s->p->m}, buffer - lines.begin, s->sums[last]);
    }
    release_scratch(e, buffer);
}

/* Returns false if a task lacked memory. No result has been written either way. */
static bool multiply_in_tasks(execution *e, column_product *s) {
    atomic_bool lacked_memory = false;
    s->lacked_memory = &lacked_memory;
    job work = {.run = s->cut.pieces > 1 ? piece_task : slice_task,
                .shared = s,
                .tasks = s->cut.slices * s->cut.pieces,
                .nanoseconds = time_to_read(area_of(s->p)),
                .sweep = true};
    if (s->cut.tasks_are_runs) {
        work.run = run_task;
        work.tasks = s->cut.slices / s->cut.slices_per_run;
    }
    tsri_run(e, &work);
    s->lacked_memory = NULL;
    return !lacked_memory;
}

static void finish_chunk(const column_product *s, range rows) {
    const matvec *p = s->p;
    scalar *totals = s->totals + rows.begin;
    if (!dots_columns(&p->a)) memset(totals, 0, length_of(rows) * sizeof *totals);
    int per_run = s->cut.slices_per_run;
    for (int last = per_run - 1; last < s->cut.slices; last += per_run) {
        if (!s->cut.tasks_are_runs)
            for (int slice = last - 1; slice > last - per_run; slice--)
                add_slice(s, slice, rows, s->sums[slice], s->sums[last]);
        add_slice(s, last, rows, s->sums[last], s->totals);
    }
    finish_results(p, rows, totals, p->a.unit ? s->x + rows.begin : NULL);
}

static void finish_task(UNUSED execution *e, const void *shared, int task) {
    const column_product *s = shared;
    range rows = even_part(results_of(s->p), CACHE_LINE, s->finishing_tasks, task);
    for (int64_t i = rows.begin; i < rows.end; i += CHUNK)
        finish_chunk(s, piece_at(i, CHUNK, rows.end));
}

static void finish_in_tasks(execution *e, column_product *s, int64_t scalars) {
    int64_t time = time_to_read(scalars);
    s->finishing_tasks = tsri_threads_worth(e, time);
    job work = {.run = finish_task, .shared = s, .tasks = s->finishing_tasks, .nanoseconds = time};
    tsri_run(e, &work);
}

/* The memory holds the totals, a copy of x if that is strided, and the sums that are handed on. */
static int64_t scalars_for_totals(const matvec *p) { return round_up(results_of(p), CACHE_LINE); }

static int64_t scalars_for_x(const matvec *p) {
    return p->x.inc == 1 ? 0 : round_up(terms_of(p), CACHE_LINE);
}

static int64_t scalars_needed(const column_product *s) {
    int64_t scalars = scalars_for_totals(s->p) + scalars_for_x(s->p);
    for (int slice = 0; slice < s->cut.slices; slice++)
        if (hands_on_sums(&s->cut, slice))
            scalars += length_of(lines_of_slice(s->p, &s->cut, slice));
    return scalars;
}

static void lay_out(column_product *s, scalar *memory) {
    const matvec *p = s->p;
    s->totals = memory;
    memory += scalars_for_totals(p);
    s->x = p->x.first;
    if (p->x.inc != 1) {
        gather(p->x, (range){0, terms_of(p)}, memory);
        s->x = memory;
        memory += scalars_for_x(p);
    }
    for (int slice = 0; slice < s->cut.slices; slice++) {
        if (!hands_on_sums(&s->cut, slice)) continue;
        range lines = lines_of_slice(p, &s->cut, slice);
        s->sums[slice] = memory - lines.begin;
        memory += length_of(lines);
    }
}

void matvec_by_columns(execution *e, const matvec *p) {
    column_product s; /* Its lists are long, and are not cleared. */
    s.p = p;
    cut_columns(p, tsri_threads_worth(e, time_to_read(area_of(p))), &s.cut);

    /* The stack has room for one slice of SMALL_ORDER, whose lines may pass both ends. */
    enum { ON_STACK = 3 * SMALL_ORDER + 2 * LINE };
    _Alignas(CACHE_LINE_BYTES) scalar on_stack[ON_STACK];
    int64_t scalars = scalars_needed(&s);
    scalar *memory = scalars <= ON_STACK ? on_stack : take_scratch(e, scalars * sizeof(scalar));
    if (memory) lay_out(&s, memory);

    if (memory && multiply_in_tasks(e, &s))
        finish_in_tasks(e, &s, scalars);
    else
        active_matvec_kernels()->multiply_runs_singly(p, s.cut.columns, s.cut.slices,
                                                      s.cut.slices_per_run);
    if (memory != on_stack) release_scratch(e, memory);
}
