/* Bringing columns up to date, a batch at a time. Threads take runs of columns, which change little
 * from one step to the next, so a column that is awake stays in one thread's cache. */
#include "lapack/pivoted_qr/steps.h"

/* ---- A batch ---- */

void settle_column(const pivoted_qr *f, scalar *column, real settled, int64_t k) {
    reflector_group group = group_of_step(f, k);
    if (k == group.head) return;
    column_batch batch = {.settled = {in_both_parts(settled)}, .columns = {column}, .count = 1};
    group_pass pass = {.reflectors = (int)(k - group.head), .earlier_passes = -1, .settles = true};
    f->kernels->reflect_batch(&group, &pass, &batch);
}

/* For column c of a batch, whose norm is in doubt at step k. */
NOT_INLINE void resolve_doubt(execution *e, const pivoted_qr *f, column_batch *batch, int c,
                              int64_t k) {
    settle_column(f, batch->columns[c], __real__ batch->settled[c], k);
    batch->settled[c] = in_both_parts((real)(k - group_of_step(f, k).head));
    out_vector below = {batch->columns[c] + k, 1};
    renew_norm(e, f->a.rows - k, below, batch->norms + c, batch->floors + c);
}

static void advance_batch(execution *e, const pivoted_qr *f, const sweep *s, column_batch *batch) {
    bool has_neighbours = !s->of_awake && s->least == 0;
    int passes = 0;
    for (int64_t k = s->of_awake ? s->until - 1 : f->block.begin; k < s->until; passes += 2) {
        reflector_group group = group_of_step(f, k);
        int count = (int)min(s->until - group.head, REFLECTOR_GROUP);
        group_pass pass = {.reflectors = count,
                           .downdates = {k - group.head, count},
                           .earlier_passes = has_neighbours ? passes : -1};
        pass_outcome outcome = f->kernels->reflect_batch(&group, &pass, batch);
        k = group.head + outcome.reflectors;
        for (int c = 0; outcome.doubtful && c < batch->count; c++)
            if (outcome.doubtful >> c * PARTS & 1) resolve_doubt(e, f, batch, c, k);
    }
}

static void sweep_batch(execution *e, const pivoted_qr *f, const sweep *s, const int64_t *columns,
                        int count, sweep_result *result) {
    column_records records = f->records;
    column_batch batch;
    memset(&batch, 0, offsetof(column_batch, columns));
    batch.count = count;
    for (int c = 0; c < count; c++) {
        int64_t j = columns[c];
        batch.columns[c] = column_of(f, j);
        batch.norms[c] = in_both_parts(LIBM(fabs)(records.norms[j]));
        batch.floors[c] = in_both_parts(records.floors[j]);
        batch.settled[c] = in_both_parts(records.settled[j]);
    }

    advance_batch(e, f, s, &batch);

    for (int c = 0; c < count; c++) {
        int64_t j = columns[c];
        real norm = __real__ batch.norms[c];
        records.norms[j] = s->leaves_awake ? -norm : norm;
        records.floors[j] = __real__ batch.floors[c];
        records.settled[j] = __real__ batch.settled[c];
        if (norm > result->best.norm) result->best = (candidate){j, norm};
    }
    result->columns += count;
}

/* ---- A sweep ---- */

/* A bit for each of the sweep's columns, from j on. */
INLINE uint64_t scan_from(const pivoted_qr *f, const sweep *s, int64_t j, int64_t end) {
    return f->kernels->scan_norms(f->records.norms + j, min(end - j, NORMS_IN_SCAN),
                                  s->of_awake ? -s->least : s->least);
}

static sweep_result sweep_run(execution *e, const pivoted_qr *f, const sweep *s, range run) {
    sweep_result result = {NO_CANDIDATE, 0};
    int64_t columns[LINE];
    int count = 0;
    for (int64_t j = run.begin; j < run.end; j += NORMS_IN_SCAN) {
        for (uint64_t found = scan_from(f, s, j, run.end); found; found &= found - 1) {
            columns[count++] = j + __builtin_ctzll(found);
            if (count < f->kernels->batch_columns) continue;
            sweep_batch(e, f, s, columns, count, &result);
            count = 0;
        }
    }
    if (count > 0) sweep_batch(e, f, s, columns, count, &result);
    return result;
}

enum { MOST_TASKS = 128 }; /* Their results are on the stack. */

typedef struct {
    const pivoted_qr *f;
    const sweep *s;
    int tasks;
    sweep_result *results;
} shared_sweep;

static void sweep_task(execution *e, const void *shared, int task) {
    const shared_sweep *all = shared;
    range run = even_part_of((range){all->s->until, all->f->a.columns}, 1, all->tasks, task);
    all->results[task] = sweep_run(e, all->f, all->s, run);
}

static int64_t count_columns(const pivoted_qr *f, const sweep *s) {
    int64_t count = 0;
    for (int64_t j = s->until; j < f->a.columns; j += NORMS_IN_SCAN)
        count += __builtin_popcountll(scan_from(f, s, j, f->a.columns));
    return count;
}

/* A column is read at least once, and the work in its lane takes as long as a few lines do. */
INLINE int64_t time_of_sweep(const pivoted_qr *f, const sweep *s, int64_t columns) {
    int64_t rows = f->a.rows - s->until + 8 * LINE;
    int64_t steps = s->of_awake ? 1 : s->until - f->block.begin;
    return time_to_read(rows * columns) + time_to_multiply(rows, columns, 2 * steps);
}

/* Columns that other threads have written must come back to this one, to be woken or chosen. That
 * takes longer than sharing saves, unless they are many or would leave its cache anyway. */
INLINE bool repays_sharing(const pivoted_qr *f, int64_t k, int64_t nanoseconds) {
    enum { SHORTEST_NS = 12000, FEWEST_COLUMNS = 320 };
    int64_t columns = f->a.columns - k;
    bool is_far = (f->a.rows - k) * columns > 2 * machine()->operands.beyond_l2 / SCALAR_BYTES;
    return nanoseconds >= SHORTEST_NS && (columns >= FEWEST_COLUMNS || is_far);
}

sweep_result sweep_columns(execution *e, const pivoted_qr *f, const sweep *s, int64_t most) {
    range all = {s->until, f->a.columns};
    if (most == 0) return (sweep_result){NO_CANDIDATE, 0};
    if (!repays_sharing(f, s->until, time_of_sweep(f, s, most))) return sweep_run(e, f, s, all);
    int64_t columns = s->least > 0 ? count_columns(f, s) : most;
    int64_t nanoseconds = time_of_sweep(f, s, columns);
    if (!repays_sharing(f, s->until, nanoseconds)) return sweep_run(e, f, s, all);

    /* Several tasks for each thread even out its share. Their order alternates, so that a sweep
     * starts on what the last one has left in the cache. But each ends with a short batch. */
    enum { TASKS_PER_THREAD = 8, FEWEST_COLUMNS = 8 * LINE };
    int threads = (int)min(tsri_threads_worth(e, nanoseconds), columns);
    int64_t per_thread = clamp(columns / (threads * FEWEST_COLUMNS), 1, TASKS_PER_THREAD);
    sweep_result results[MOST_TASKS];
    shared_sweep shared = {f, s, (int)min(threads * per_thread, MOST_TASKS), results};
    tsri_run(e, &(job){.run = sweep_task,
                       .shared = &shared,
                       .tasks = shared.tasks,
                       .nanoseconds = nanoseconds,
                       .sweep = per_thread > 1});
    sweep_result total = {NO_CANDIDATE, 0};
    for (int task = 0; task < shared.tasks; task++) {
        total.best = better_of(total.best, results[task].best);
        total.columns += results[task].columns;
    }
    return total;
}

/* ---- The first norms ---- */

typedef struct {
    const pivoted_qr *f;
    int tasks;
} shared_norms;

/* A column with a NaN counts as infinite, and so goes first. */
static void norms_task(execution *e, const void *shared, int task) {
    const shared_norms *all = shared;
    const pivoted_qr *f = all->f;
    range run = even_part_of((range){f->steps.begin, f->a.columns}, 1, all->tasks, task);
    for (int64_t j = run.begin; j < run.end; j++) {
        out_vector below = {column_of(f, j) + f->steps.begin, 1};
        real norm = LIBM(fabs)(norm_of(e, f->a.rows - f->steps.begin, below));
        if (isnan(norm)) norm = INFINITY;
        f->records.norms[j] = norm;
        f->records.floors[j] = norm * NORM_FLOOR;
        f->records.settled[j] = 0;
    }
}

void find_first_norms(execution *e, const pivoted_qr *f) {
    int64_t columns = f->a.columns - f->steps.begin;
    int64_t nanoseconds = time_to_read((f->a.rows - f->steps.begin) * columns);
    int threads =
        repays_sharing(f, f->steps.begin, nanoseconds) ? tsri_threads_worth(e, nanoseconds) : 1;
    shared_norms shared = {f, (int)min(threads, columns)};
    tsri_run(e, &(job){.run = norms_task,
                       .shared = &shared,
                       .tasks = shared.tasks,
                       .nanoseconds = nanoseconds});
}
