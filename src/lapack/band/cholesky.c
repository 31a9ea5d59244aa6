/* pbtrf and pbsv: the choice of method, and the loop over panels. */
#include "kernel/solve/kernels.h"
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
    band_forecast ahead =
        forecast_for(a, order * order / 2, (range){end, end + panel->width}, a->above);
    int64_t nanoseconds = time_to_multiply(order, order, panel->width) / 2;
    int threads = threads_for_update(e, nanoseconds);
    if (threads == 1) {
        active_band_kernels()->cholesky_update(a, panel, (range){panel->width, panel->rows}, ahead);
        return;
    }
    ahead.count = 0;
    shared_window window = {a, panel, ahead, threads};
    tsri_run(e, &(job){.run = window_task,
                       .shared = &window,
                       .tasks = window.tasks,
                       .nanoseconds = nanoseconds});
}

static failed_step factor_by_panels(execution *e, const band *a, scalar *x) {
    const band_kernels *kernels = active_band_kernels();
    band_panel room = take_panel(e, half_width(a));
    matrix triangle = cholesky_triangle(a, true);
    int64_t used_by_solve = 0;
    failed_step failed = 0;
    for (int64_t j = 0; j < a->columns; j += room.width) {
        band_panel panel = panel_at(room, a, half_width(a), j);
        failed = room.values ? kernels->cholesky_panel(a, &panel)
                             : kernels->cholesky_without_memory(a, &panel);
        if (failed) break;
        if (room.values && panel.rows > panel.width) update_beside(e, a, &panel);
        if (x) used_by_solve = continue_forwards(&triangle, a->columns, x, used_by_solve, j + panel.width);
    }
    release_scratch(e, room.values);
    return failed;
}

failed_step band_cholesky(execution *e, const band *a, dense b) {
    matrix forwards = cholesky_triangle(a, true);
    matrix backwards = cholesky_triangle(a, false);
    bool is_narrow = half_width(a) <= NARROW_HALF_WIDTH;
    /* A side can go along where the factorisation takes the same way as tbsv does. */
    early_side side = start_early_side(e, b, is_narrow == is_narrow_band(&forwards, a->columns));
    failed_step failed = is_narrow ? active_band_kernels()->cholesky_narrow(a, side.x)
                                   : factor_by_panels(e, a, side.x);
    end_early_side(e, side, b, failed);
    if (failed || b.columns == 0) return failed;
    if (!side.x) solve_triangular_band(e, &forwards, b);
    solve_triangular_band(e, &backwards, b);
    return 0;
}
