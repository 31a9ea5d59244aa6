/* A panel of LU is halved down to its leaves, so a tall one is read only a few times in all. */
#include "lapack/lu/panel.h"

/* ---- Applying steps ---- */

enum {
    /* These many columns are exchanged and then eliminated, while they are in the L2 cache. Each
     * such chunk packs L again. */
    CHUNK_COLUMNS = 192,
    /* A task's columns are whole register blocks, and about this many repay that packing. */
    COLUMN_GRAIN = 12,
    TASK_COLUMNS = 48,
    /* A task's rows are whole strips on every processor. */
    ROW_GRAIN = 4 * LINE,
};

typedef struct {
    const lu_state *f;
    range steps, columns, rows;
    int tasks;
} application;

static void eliminate(const application *p, range rows, range columns) {
    const dense *a = &p->f->a;
    int64_t top = p->steps.begin;
    p->f->kernels->eliminate(&(elimination){.l = a->base + top + top * a->ld,
                                            .c = a->base + top + columns.begin * a->ld,
                                            .ld = a->ld,
                                            .terms = length_of(p->steps),
                                            .columns = length_of(columns),
                                            .rows = {rows.begin - top, rows.end - top}});
}

/* The tasks go from the right, so a thread that comes late from a panel gets the columns of its
 * next panels into its cache. */
static void columns_task(UNUSED execution *e, const void *shared, int task) {
    const application *p = shared;
    range own = even_part_of(p->columns, COLUMN_GRAIN, p->tasks, p->tasks - 1 - task);
    exchanges list = exchanges_of(p->f->pivots, p->steps);
    for (int64_t j = own.begin; j < own.end; j += CHUNK_COLUMNS) {
        range chunk = piece_at(j, CHUNK_COLUMNS, own.end);
        p->f->kernels->exchange(&p->f->a, chunk, &list);
        eliminate(p, p->rows, chunk);
    }
}

static void rows_task(UNUSED execution *e, const void *shared, int task) {
    const application *p = shared;
    eliminate(p, even_part_of(p->rows, ROW_GRAIN, p->tasks, task), p->columns);
}

INLINE void share(execution *e, task_function *run, application *p, int64_t nanoseconds,
                  int64_t most_tasks) {
    p->tasks = count_lu_tasks(e, nanoseconds, most_tasks);
    if (p->tasks == 1)
        run(e, p, 0);
    else
        tsri_run(e, &(job){.run = run, .shared = p, .tasks = p->tasks, .nanoseconds = nanoseconds});
}

/* Tasks with columns of their own would each read all of L. So where the rows below the
 * triangle far outnumber the columns, they have a job of their own. */
void apply_lu_steps(execution *e, const lu_state *f, range steps, range columns, int64_t end_row) {
    int64_t width = length_of(columns);
    range below = {steps.end, end_row};
    int64_t time_below = time_to_multiply(length_of(below), width + LINE, length_of(steps));
    bool goes_by_rows = length_of(below) > 2 * width && count_lu_tasks(e, time_below, 2) > 1;
    application p = {f, steps, columns, .rows = {steps.begin, goes_by_rows ? steps.end : end_row}};
    share(e, columns_task, &p, time_to_apply(steps, width, p.rows.end),
          divide_up(width, TASK_COLUMNS));
    if (!goes_by_rows) return;
    p.rows = below;
    share(e, rows_task, &p, time_below, length_of(below) / ROW_GRAIN);
}

/* ---- Leaves ---- */

/* Each sweep of a shared leaf ends with a barrier. A task's rows repay that, and the tasks' results
 * fit on the stack. */
enum { FEWEST_SWEPT_ROWS = (64 << 10) / SCALAR_BYTES, MOST_SWEEP_TASKS = 64 };

typedef struct {
    const lu_kernels *kernels;
    leaf *own;
    int column, tasks;
    candidate *found;
} shared_sweep;

static void sweep_task(UNUSED execution *e, const void *shared, int task) {
    const shared_sweep *s = shared;
    range rows = even_part(s->own->a.rows, ROW_GRAIN, s->tasks, task);
    s->found[task] = s->kernels->sweep_leaf(s->own, s->column, rows);
}

NOT_INLINE void share_leaf(execution *e, const lu_kernels *kernels, leaf *own) {
    candidate found[MOST_SWEEP_TASKS];
    int64_t nanoseconds = own->a.rows; /* Such columns come from beyond the L2 cache. */
    int64_t most_tasks = min(own->a.rows / FEWEST_SWEPT_ROWS, MOST_SWEEP_TASKS);
    shared_sweep s = {kernels, own, 0, count_lu_tasks(e, nanoseconds, most_tasks), found};
    job sweep = {.run = sweep_task, .shared = &s, .tasks = s.tasks, .nanoseconds = nanoseconds};
    for (; s.column < own->a.columns; s.column++) {
        tsri_run(e, &sweep);
        candidate best = found[0];
        for (int task = 1; task < s.tasks; task++)
            if (found[task].key > best.key) best = found[task];
        kernels->take_pivot(own, s.column, best);
    }
    tsri_run(e, &sweep);
}

static void factor_leaf(execution *e, lu_state *f, range steps) {
    int64_t k = steps.begin;
    leaf own = {.a = block(f->a, k, k, f->a.rows - k, length_of(steps)),
                .pivots = indices_from(f->pivots, k),
                .rows_above = k,
                .failed = f->failed};
    if (own.a.rows >= 2 * FEWEST_SWEPT_ROWS && count_lu_tasks(e, own.a.rows, 2) > 1)
        share_leaf(e, f->kernels, &own);
    else
        f->kernels->factor_leaf(&own);
    f->failed = own.failed;
}

/* ---- Halving ---- */

/* The cut falls on a line where it can, so that both halves start on one. */
static int64_t first_half_of(int64_t width) {
    int64_t half = (width + 1) / 2;
    return width > LINE ? round_up(half, LINE) : round_up(half, LEAF_COLUMNS);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the columns */
void factor_lu_panel(execution *e, lu_state *f, range steps) {
    if (length_of(steps) <= LEAF_COLUMNS) {
        factor_leaf(e, f, steps);
        return;
    }
    range early = {steps.begin, steps.begin + first_half_of(length_of(steps))};
    range late = {early.end, steps.end};
    factor_lu_panel(e, f, early);
    apply_lu_steps(e, f, early, late, f->a.rows);
    factor_lu_panel(e, f, late);
    dense left = block(f->a, 0, early.begin, f->a.rows, length_of(early));
    exchanges list = exchanges_of(f->pivots, late);
    exchange_rows(e, &left, &list);
}
