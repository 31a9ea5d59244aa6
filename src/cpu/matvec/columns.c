/* Triangles and wide bands, by columns. Each task takes a run of columns, all of about equal area,
 * and keeps its own sums for the rows that they reach. A dot product belongs to one column, so it
 * goes straight into the totals. A second job then adds the sums to those, in the order of the
 * runs. The runs fix the bits, so only the sizes decide them.
 *
 *     | \                  sums
 *     |  | \               |
 *     |  |   | \           |  |
 *     |  |   |   \         |  |  |
 *     | 2|  1|   0 \       2  1  0      A triangle's runs count from its short side. */
#include "cpu/matvec/methods.h"

typedef struct {
    const matvec *p;
    const scalar *x; /* p's, or a contiguous copy */
    scalar *totals;  /* the dot products at first */
    int runs;
    int finishing_tasks;
    range columns[MATVEC_MOST_PARTS]; /* of each run */
    scalar *sums[MATVEC_MOST_PARTS];  /* of each run, indexed by row number */
} column_cut;

/* The columns from a triangle's short side that have this area: the inverse of area_of. The integer
 * part of the root is the same in every rounding mode. */
static int64_t columns_with_area(int64_t area, int64_t diagonals) {
    int64_t corner = diagonals * diagonals / 2;
    return area < corner ? (int64_t)sqrt(2 * (double)area) : (area + corner) / diagonals;
}

static int64_t nearest_multiple(int64_t x, int64_t grain) {
    return (x + grain / 2) / grain * grain;
}

/* The columns from `begin` up to `end`, when those count from the triangle's short side. */
static range from_short_side(const matvec *p, int64_t begin, int64_t end) {
    return p->a.lower ? (range){p->n - end, p->n - begin} : (range){begin, end};
}

static void cut_into_runs(column_cut *s) {
    const matvec *p = s->p;
    if (p->a.structure == GENERAL) {
        for (int run = 0; run < s->runs; run++)
            s->columns[run] = even_part(p->n, LINE, s->runs, run);
        return;
    }
    int64_t area_of_run = area_of(p) / s->runs;
    int64_t begin = 0;
    for (int run = 0; run < s->runs; run++) {
        int64_t wanted = columns_with_area(area_of_run * (run + 1), diagonals_held(&p->a));
        int64_t end = run == s->runs - 1 ? p->n : min(nearest_multiple(wanted, LINE), p->n);
        s->columns[run] = from_short_side(p, begin, end);
        begin = end;
    }
}

/* The rows that a run has sums for. */
static range lines_of_run(const column_cut *s, int run) {
    if (!adds_columns(&s->p->a)) return (range){0, 0};
    return summed_lines(&s->p->a, s->p->m, s->columns[run]);
}

static void multiply_task(UNUSED execution *e, const void *shared, int run) {
    const column_cut *s = shared;
    active_matvec_kernels()->multiply_columns(&s->p->a, s->p->m, s->x, s->columns[run],
                                              s->sums[run], s->totals);
}

static void finish_chunk(const column_cut *s, range rows) {
    const matvec *p = s->p;
    scalar *totals = s->totals + rows.begin;
    if (!dots_columns(&p->a)) memset(totals, 0, length_of(rows) * sizeof *totals);
    for (int run = 0; run < s->runs; run++) {
        range summed = common_range(rows, lines_of_run(s, run));
        if (length_of(summed) > 0)
            add_sums(length_of(summed), s->sums[run] + summed.begin, s->totals + summed.begin);
    }
    finish_results(p, rows, totals, p->a.unit ? s->x + rows.begin : NULL);
}

static void finish_task(UNUSED execution *e, const void *shared, int task) {
    const column_cut *s = shared;
    range rows = even_part(results_of(s->p), CACHE_LINE, s->finishing_tasks, task);
    for (int64_t i = rows.begin; i < rows.end; i += CHUNK)
        finish_chunk(s, piece_at(i, CHUNK, rows.end));
}

/* The memory holds the totals, a copy of x if that is strided, and the sums of each run. */
static int64_t scalars_for_totals(const matvec *p) { return round_up(results_of(p), CACHE_LINE); }

static int64_t scalars_for_x(const matvec *p) {
    return p->x.inc == 1 ? 0 : round_up(terms_of(p), CACHE_LINE);
}

static int64_t scalars_needed(const column_cut *s) {
    int64_t scalars = scalars_for_totals(s->p) + scalars_for_x(s->p);
    for (int run = 0; run < s->runs; run++) scalars += length_of(lines_of_run(s, run));
    return scalars;
}

static void lay_out(column_cut *s, scalar *memory) {
    const matvec *p = s->p;
    s->totals = memory;
    memory += scalars_for_totals(p);
    s->x = p->x.first;
    if (p->x.inc != 1) {
        gather(p->x, (range){0, terms_of(p)}, memory);
        s->x = memory;
        memory += scalars_for_x(p);
    }
    for (int run = 0; run < s->runs; run++) {
        range lines = lines_of_run(s, run);
        s->sums[run] = memory - lines.begin;
        memory += length_of(lines);
    }
}

void matvec_by_columns(execution *e, const matvec *p) {
    column_cut s; /* Its lists are long, and are not cleared. */
    s.p = p;
    s.runs = count_runs(p);
    cut_into_runs(&s);

    /* The stack has room for one run of SMALL_ORDER, whose lines may pass both ends. */
    enum { ON_STACK = 3 * SMALL_ORDER + 2 * LINE };
    _Alignas(CACHE_LINE_BYTES) scalar on_stack[ON_STACK];
    int64_t scalars = scalars_needed(&s);
    scalar *memory = scalars <= ON_STACK ? on_stack : take_scratch(e, scalars * sizeof(scalar));
    if (!memory) {
        active_matvec_kernels()->multiply_runs_singly(p, s.columns, s.runs);
        return;
    }
    lay_out(&s, memory);

    tsri_run(e, &(job){.run = multiply_task,
                       .shared = &s,
                       .tasks = s.runs,
                       .nanoseconds = time_to_read(area_of(p)),
                       .sweep = true});
    int64_t time = time_to_read(scalars);
    s.finishing_tasks = tsri_threads_worth(e, time);
    tsri_run(
        e,
        &(job){.run = finish_task, .shared = &s, .tasks = s.finishing_tasks, .nanoseconds = time});
    if (memory != on_stack) release_scratch(e, memory);
}
