/* gbtrf and gbsv: the choice of method, and the loop over panels. */
#include "lapack/band/shared.h"

typedef struct {
    const band_elimination *lu;
    const band_panel *panel;
    range columns;
    band_forecast ahead;
    int tasks;
} shared_window;

static void window_task(UNUSED execution *e, const void *shared, int task) {
    const shared_window *w = shared;
    range own = even_part_of(w->columns, LINE, w->tasks, task);
    active_band_kernels()->lu_update(w->lu, w->panel, own, w->ahead);
}

/* `cleared` is where the columns begin that have not been touched yet. */
INLINE void update_beside(execution *e, const band_elimination *lu, const band_panel *panel,
                          int64_t cleared) {
    const band *a = &lu->a;
    range columns = {panel->width, lu->columns_reached - panel->first};
    band_forecast ahead = forecast_for(a, panel->rows * length_of(columns), cleared, room_above(a));
    int64_t nanoseconds = time_to_multiply(panel->rows, length_of(columns), panel->width);
    int threads = threads_for_update(e, nanoseconds);
    if (threads == 1) {
        active_band_kernels()->lu_update(lu, panel, columns, ahead);
        return;
    }
    ahead.length = 0;
    shared_window window = {lu, panel, columns, ahead, threads};
    tsri_run(e, &(job){.run = window_task,
                       .shared = &window,
                       .tasks = window.tasks,
                       .nanoseconds = nanoseconds});
}

static void factor_by_panels(execution *e, band_elimination *lu, early_side side) {
    const band_kernels *kernels = active_band_kernels();
    const band *a = &lu->a;
    int64_t width = multipliers_in(a, 0);
    band_panel room = take_panel(e, band_panel_width(width), width, 0);
    keep_side(side, a->rows);
    int64_t cleared = 0;
    for (int64_t j = 0; j < min(a->rows, a->columns); j += room.width) {
        /* The window widens as exchanges make fill-in. */
        room.width = band_panel_width(min(width, a->above + lu->longest_exchange));
        band_panel panel = panel_at(room, a, width, j);
        range steps = {j, j + panel.width};
        kernels->clear_fill(a, (range){cleared, steps.end + room_above(a)});
        cleared = steps.end + room_above(a);
        if (room.values) {
            kernels->lu_panel(lu, &panel);
            update_beside(e, lu, &panel, cleared);
        } else {
            kernels->lu_without_memory(lu, &panel);
        }
        if (side.x) kernels->apply_multipliers(a, lu->pivots, steps, side.x);
    }
    release_scratch(e, room.values);
    if (lu->failed) restore_side(side, a->rows);
}

failed_step band_lu(execution *e, const band *a, indices pivots, const dense *b) {
    band_elimination lu = {.a = *a, .pivots = pivots};
    early_side side = take_early_side(e, b);
    int were_clear = flags_clear_before(side);
    if (goes_by_columns(multipliers_in(a, 0), a->above))
        active_band_kernels()->lu_by_columns(&lu, side);
    else
        factor_by_panels(e, &lu, side);
    release_scratch(e, side.kept);
    if (lu.failed) feclearexcept(were_clear);
    if (lu.failed || b->columns == 0) return lu.failed;
    if (!side.x) {
        band_lu_solve(e, a, pivots, false, false, b);
        return 0;
    }
    /* Beyond the exchanges' reach, U holds zeros, or NaNs that a panel has spread there from L.
     * Those would change nothing, as all of x is NaN then, unless U is diagonal. */
    int64_t filled = lu.longest_exchange;
    band_sweep with_u = sweep_with_u(a, a->above + filled > 0 ? filled : diagonals_filled(a, 0));
    run_sweeps(e, &with_u, 1, b);
    return 0;
}
