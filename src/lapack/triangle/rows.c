/* Solves whose sides are the rows of a matrix, a strip at a time. Threads share the rows. */
#include "lapack/triangle/strips.h"

static void solve_singly(const row_solves *s, range rows) {
    const cholesky_kernels *k = active_cholesky_kernels();
    for (int64_t i = rows.begin; i < rows.end; i++)
        for (int turn = 0; turn < s->count; turn++)
            k->solve_singly(s->triangles + turn, element_of(s->x, i, 0), s->x.column_step);
}

static bool has_reciprocals(const row_solves *s) {
    for (int turn = 0; turn < s->count; turn++)
        if (!s->triangles[turn].unit && !s->triangles[turn].reciprocals) return false;
    return true;
}

NOT_INLINE void solve_on_this_thread(execution *e, const row_solves *s, range rows) {
    const cholesky_kernels *k = active_cholesky_kernels();
    int64_t order = s->triangles->order;
    stack_strip on_stack;
    scalar *strip = has_reciprocals(s) ? take_strip(e, order, &on_stack) : NULL;
    if (!strip) {
        solve_singly(s, rows);
        return;
    }
    for (int64_t i = rows.begin; i < rows.end; i += k->strip_rows) {
        strip_block own = {from_element(s->x, i, 0), min(rows.end - i, k->strip_rows), order,
                           ALL_ELEMENTS};
        k->load_strip(&own, strip);
        for (int turn = 0; turn < s->count; turn++)
            k->solve_strip(s->triangles + turn, 0, own.rows, strip);
        k->store_strip(&own, strip);
    }
    release_strip(e, strip, &on_stack);
}

typedef struct {
    const row_solves *solves;
    int tasks;
} shared_rows;

static void rows_task(execution *e, const void *shared, int task) {
    const shared_rows *split = shared;
    int64_t height = active_cholesky_kernels()->strip_rows;
    solve_on_this_thread(e, split->solves,
                         even_part(split->solves->rows, height, split->tasks, task));
}

void solve_rows(execution *e, const row_solves *solves) {
    enum { TASKS_PER_THREAD = 8 }; /* A slow thread then holds the others up only briefly. */
    int64_t order = solves->triangles->order;
    assert(solves->rows > 0 && 0 < order && order <= STRIP_ORDER);
    int64_t nanoseconds = solves->count * time_to_multiply(solves->rows, order, order / 2 + LINE);
    int64_t threads = nanoseconds < BRIEF_NS ? 1 : tsri_threads_worth(e, nanoseconds);
    if (threads == 1) {
        solve_on_this_thread(e, solves, whole(solves->rows));
        return;
    }
    int64_t strip_count = divide_up(solves->rows, active_cholesky_kernels()->strip_rows);
    shared_rows split = {solves, (int)min(strip_count, TASKS_PER_THREAD * threads)};
    tsri_run(e, &(job){.run = rows_task,
                       .shared = &split,
                       .tasks = split.tasks,
                       .nanoseconds = nanoseconds});
}
