/* getrf. A matrix that fits in the L2 cache is one panel. A larger one goes by wide panels, which
 * exchange rows only in the columns after them. The columns before take theirs once, at the end. */
#include "cpu/matmul/matmul.h"
#include "lapack/ahead.h"
#include "lapack/lu/panel.h"

typedef struct {
    lu_state lu;
    int64_t steps;
    int64_t unchained_width; /* of the panels after the wide ones. It changes no bit. */
} by_panels;

static int64_t width_at(const void *shared, int64_t column) {
    const by_panels *p = shared;
    int64_t chained = chained_width(p->steps - column);
    return chained > 0 ? chained : p->unchained_width;
}

static bool factor(execution *e, void *shared, panel own) {
    factor_lu_panel(e, &((by_panels *)shared)->lu, own.columns);
    return true;
}

static void update(execution *e, void *shared, panel from, range columns) {
    static const scalar minus_one = -1;
    const by_panels *p = shared;
    dense a = p->lu.a;
    range steps = from.columns;
    bool is_chained = chained_width(p->steps - steps.begin) > 0;
    apply_lu_steps(e, &p->lu, steps, columns, is_chained ? steps.end : a.rows);
    if (!is_chained) return;

    range below = {steps.end, a.rows};
    matmul product = product_into(block_of_ranges(a, below, columns), length_of(steps), &minus_one,
                                  as_input(block_of_ranges(a, below, steps)),
                                  as_input(block_of_ranges(a, steps, columns)), &one);
    matmul_by_chains(e, &product);
}

/* Each column has a search and a division to wait for, and each element about a nanosecond in its
 * leaf and in the narrow products round that. */
static int64_t time_to_factor(const void *shared, panel own) {
    enum { STEP_NS = 30 };
    int64_t rows = ((const by_panels *)shared)->lu.a.rows - own.columns.begin;
    int64_t width = length_of(own.columns);
    return width * (STEP_NS + rows) + time_to_multiply(rows, width, width / 2);
}

static int64_t time_to_update(const void *shared, panel from, range columns) {
    return time_to_apply(from.columns, length_of(columns), ((const by_panels *)shared)->lu.a.rows);
}

/* ---- The exchanges that are left ---- */

typedef struct {
    const by_panels *p;
    int tasks;
} shared_columns;

/* The columns of later panels have less to do, so the tasks take runs of columns in turn. Every
 * panel but the last is made of whole runs. */
enum { RUN_COLUMNS = 16 };

static void exchange_task(UNUSED execution *e, const void *shared, int task) {
    const shared_columns *s = shared;
    const by_panels *p = s->p;
    int64_t panel_end = 0;
    for (int64_t j = (int64_t)task * RUN_COLUMNS;; j += (int64_t)s->tasks * RUN_COLUMNS) {
        while (panel_end <= j) panel_end += width_at(p, panel_end);
        if (panel_end >= p->steps) return;
        assert(j + RUN_COLUMNS <= panel_end);
        exchanges list = exchanges_of(p->lu.pivots, (range){panel_end, p->steps});
        p->lu.kernels->exchange(&p->lu.a, (range){j, j + RUN_COLUMNS}, &list);
    }
}

static void exchange_before_panels(execution *e, const by_panels *p) {
    int64_t nanoseconds = time_to_exchange(p->steps, p->steps / 2);
    int tasks = count_lu_tasks(e, nanoseconds, p->steps / RUN_COLUMNS);
    tsri_run(e, &(job){.run = exchange_task,
                       .shared = &(shared_columns){p, tasks},
                       .tasks = tasks,
                       .nanoseconds = nanoseconds});
}

/* ---- The whole ---- */

NOT_INLINE failed_step factor_large(execution *e, const lu_state *lu, int64_t steps,
                                    int64_t unchained_width) {
    by_panels p = {*lu, steps, unchained_width};
    factor_by_panels(e, &(panel_method){.shared = &p,
                                        .factored = steps,
                                        .columns = lu->a.columns,
                                        .width_at = width_at,
                                        .factor = factor,
                                        .update = update,
                                        .time_to_factor = time_to_factor,
                                        .time_to_update = time_to_update});
    exchange_before_panels(e, &p);
    return p.lu.failed;
}

/* The last steps are one panel, unless a team can look ahead in them. A tall matrix gives a team
 * enough to share within one panel, which reads it less often. */
INLINE int64_t choose_unchained_width(execution *e, const dense *a, int64_t steps) {
    enum {
        NARROW = 3 * RUN_COLUMNS, /* whole lines, and whole register blocks */
        TALL = 4,
        /* Less work would not repay moving the matrix to another core's cache. */
        SHORTEST_AHEAD_NS = 200000,
    };
    int64_t last_steps = min(steps, LU_UNCHAINED_STEPS);
    int64_t rows = a->rows - steps + last_steps;
    int64_t nanoseconds = time_to_multiply(rows, last_steps, last_steps / 3);
    bool looks_ahead = nanoseconds >= SHORTEST_AHEAD_NS && last_steps >= 3 * NARROW &&
                       rows <= TALL * last_steps && tsri_threads_worth(e, nanoseconds) > 1;
    return looks_ahead ? NARROW : LU_UNCHAINED_STEPS;
}

failed_step lu_factor_blocks(execution *e, const dense *a, indices pivots) {
    lu_state lu = {*a, pivots, active_lu_kernels(), .failed = 0};
    int64_t steps = min(a->rows, a->columns);
    int64_t unchained_width = choose_unchained_width(e, a, steps);
    if (steps > unchained_width) return factor_large(e, &lu, steps, unchained_width);
    factor_lu_panel(e, &lu, whole(steps));
    if (a->columns > steps)
        apply_lu_steps(e, &lu, whole(steps), (range){steps, a->columns}, a->rows);
    return lu.failed;
}
