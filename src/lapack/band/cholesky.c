/* pbtrf and pbsv: the choice of method, and the loop over panels. */
#include "lapack/band/shared.h"

typedef struct {
    const band *a;
    const band_panel *panel;
    band_forecast ahead;
    int tasks;
} shared_window;

/* Each task has an equal area of the window, in whole groups of columns. */
static void window_task(UNUSED execution *e, const void *shared, int task) {
    const shared_window *w = shared;
    const band_panel *panel = w->panel;
    int64_t groups = divide_up(panel->rows - panel->width, PANEL_GROUP);
    range own = triangle_part(groups, is_lower_half(w->a), w->tasks, task);
    range columns = {panel->width + own.begin * PANEL_GROUP,
                     min(panel->width + own.end * PANEL_GROUP, panel->rows)};
    if (length_of(columns) > 0)
        active_band_kernels()->cholesky_update(w->a, panel, columns, w->ahead);
}

INLINE void update_beside(execution *e, const band *a, const band_panel *panel) {
    int64_t order = panel->rows - panel->width;
    int64_t end = panel->first + panel->rows;
    band_forecast ahead = forecast_for(a, order * order / 2, end, a->above);
    int64_t nanoseconds = time_to_multiply(order, order, panel->width) / 2;
    int threads = threads_for_update(e, nanoseconds);
    if (threads == 1) {
        active_band_kernels()->cholesky_update(a, panel, (range){panel->width, panel->rows}, ahead);
        return;
    }
    ahead.length = 0;
    shared_window window = {a, panel, ahead, threads};
    tsri_run(e, &(job){.run = window_task,
                       .shared = &window,
                       .tasks = window.tasks,
                       .nanoseconds = nanoseconds});
}

static failed_step factor_by_panels(execution *e, const band *a, early_side side) {
    const band_kernels *kernels = active_band_kernels();
    int64_t width = half_width(a);
    band_panel room = has_history(width) ? take_panel(e, HISTORY_PANEL, width,
                                                      lines_in_history(width) * LINE * width)
                                         : take_panel(e, band_panel_width(width), width, 0);
    matrix triangle = cholesky_sweep(a, true).a;
    keep_side(side, a->columns);
    int64_t used = 0;
    int64_t entered = 0;
    failed_step failed = 0;
    for (int64_t j = 0; j < a->columns; j += room.width) {
        band_panel panel = panel_at(room, a, width, j);
        band_forecast ahead = forecast_for(a, 0, j + panel.width + a->above, a->above);
        /* The imaginary parts of the diagonal may hold anything, and must meet no arithmetic. */
        for (; IS_COMPLEX && entered < j + panel.rows; entered++)
            *band_element(a, entered, entered) = __real__(*band_element(a, entered, entered));
        failed = room.values ? kernels->cholesky_panel(a, &panel, &ahead)
                             : kernels->cholesky_without_memory(a, &panel);
        if (failed) break;
        if (room.values && !room.history && panel.rows > panel.width) update_beside(e, a, &panel);
        if (side.x) used = continue_forwards(&triangle, a->columns, side.x, used, j + panel.width);
    }
    release_scratch(e, room.values);
    if (failed) restore_side(side, a->columns);
    return failed;
}

failed_step band_cholesky(execution *e, const band *a, const dense *b) {
    band_sweep sweeps[] = {cholesky_sweep(a, true), cholesky_sweep(a, false)};
    bool is_narrow = half_width(a) <= NARROW_HALF_WIDTH;
    bool by_panels = half_width(a) > MEDIUM_HALF_WIDTH;
    /* A side can go along only where it takes the same way as in tbsv. */
    bool takes_side = is_narrow_band(&sweeps[0].a, a->columns) ? is_narrow : by_panels;
    early_side side = takes_side ? take_early_side(e, b) : (early_side){NULL, NULL};
    int were_clear = flags_clear_before(side);
    failed_step failed = is_narrow   ? active_band_kernels()->cholesky_narrow(a, side)
                         : by_panels ? factor_by_panels(e, a, side)
                                     : active_band_kernels()->cholesky_medium(a);
    release_scratch(e, side.kept);
    if (failed) feclearexcept(were_clear);
    int done = side.x ? 1 : 0;
    if (!failed && b->columns > 0) run_sweeps(e, sweeps + done, 2 - done, b);
    return failed;
}
