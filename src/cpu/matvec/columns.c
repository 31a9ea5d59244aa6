/* Triangles and wide bands, by columns. Each task takes a run of columns and keeps its own sums,
 * which are then added in task order. The cuts fix the bits, so only the sizes decide them. */
#include "cpu/matvec/matvec.h"

typedef struct {
    const matvec *p;
    const matvec_kernels *kernels;
    const scalar *x;
    scalar *totals; /* the dot products at first */
    int tasks, finishing_tasks;
    range columns[MOST_PARTS]; /* of each task */
    scalar *sums[MOST_PARTS];
} plan;

/* The inverse of area_of. The integer part of this root is the same in every rounding mode. */
static int64_t columns_with_area(int64_t area, int64_t diagonals) {
    int64_t corner = diagonals * diagonals / 2;
    return area < corner ? (int64_t)sqrt(2 * (double)area) : (area + corner) / diagonals;
}

static void cut_columns(plan *s, int64_t area) {
    int64_t n = s->p->n;
    int64_t from_short_side = 0;
    for (int t = 0; t < s->tasks; t++) {
        int64_t wanted = columns_with_area(area / s->tasks * (t + 1), diagonals_held(&s->p->a));
        int64_t next = t == s->tasks - 1 ? n : min((wanted + LINE / 2) / LINE * LINE, n);
        s->columns[t] =
            s->p->a.lower ? (range){n - next, n - from_short_side} : (range){from_short_side, next};
        from_short_side = next;
    }
}

static range lines_of_task(const plan *s, int t) {
    if (!adds_columns(&s->p->a)) return (range){0, 0};
    return summed_lines(&s->p->a, s->p->m, s->columns[t].begin, s->columns[t].end);
}

static void multiply_task(UNUSED execution *e, const void *context, int t) {
    const plan *s = context;
    range columns = s->columns[t];
    s->kernels->multiply_columns(&s->p->a, s->p->m, s->x, columns.begin, columns.end, s->sums[t],
                                 s->totals);
}

static void finish_chunk(const plan *s, range rows) {
    const matvec *p = s->p;
    scalar *totals = s->totals + rows.begin;
    if (!dots_columns(&p->a)) memset(totals, 0, length_of(rows) * sizeof *totals);
    for (int t = 0; t < s->tasks; t++) {
        range lines = lines_of_task(s, t);
        int64_t i = max(lines.begin, rows.begin);
        int64_t shared = min(lines.end, rows.end) - i;
        scalar *total = s->totals + i;
        if (shared > 0) s->kernels->finish(shared, total, s->sums[t] + i, NULL, NULL, NULL, total);
    }
    finish_results(p, rows, totals, p->a.unit ? s->x + rows.begin : NULL);
}

static void finish_task(UNUSED execution *e, const void *context, int t) {
    const plan *s = context;
    range rows = even_part(results_of(s->p), LINE, s->finishing_tasks, t);
    for (int64_t i = rows.begin; i < rows.end; i += CHUNK)
        finish_chunk(s, piece_at(i, CHUNK, rows.end));
}

void matvec_by_columns(execution *e, const matvec *p) {
    int64_t area = area_of(p);
    int tasks = tasks_by_columns(p);
    plan s;
    s.p = p;
    s.kernels = active_matvec_kernels();
    s.tasks = tasks;
    if (p->a.structure == GENERAL)
        for (int t = 0; t < tasks; t++) s.columns[t] = even_part(p->n, LINE, tasks, t);
    else
        cut_columns(&s, area);

    int64_t totals = round_up(results_of(p), LINE);
    int64_t copy_of_x = p->x.inc == 1 ? 0 : round_up(terms_of(p), LINE);
    int64_t scalars = totals + copy_of_x;
    for (int t = 0; t < tasks; t++) scalars += length_of(lines_of_task(&s, t));
    _Alignas(64) scalar on_stack[3 * SMALL_ORDER + 2 * LINE];
    bool small = scalars <= (int64_t)(sizeof on_stack / sizeof(scalar));
    scalar *next = small ? on_stack : take_scratch(e, scalars * sizeof(scalar));
    if (!next) {
        s.kernels->multiply_runs_singly(p, s.columns, tasks);
        return;
    }

    s.totals = next;
    next += totals;
    s.x = p->x.first;
    if (p->x.inc != 1) {
        gather(p->x, (range){0, terms_of(p)}, next);
        s.x = next;
        next += copy_of_x;
    }
    for (int t = 0; t < tasks; t++) {
        range lines = lines_of_task(&s, t);
        s.sums[t] = next - lines.begin;
        next += length_of(lines);
    }

    tsri_run(e, &(job){multiply_task, &s, tasks, time_to_read(area), .sweep = true});
    s.finishing_tasks = tsri_threads_worth(e, time_to_read(scalars));
    tsri_run(e, &(job){finish_task, &s, s.finishing_tasks, time_to_read(scalars), .sweep = false});
    if (!small) release_scratch(e, s.totals);
}
