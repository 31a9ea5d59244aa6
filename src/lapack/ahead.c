#include "lapack/ahead.h"

#include "runtime/team.h"

typedef struct {
    const panel_method *method;
    panel current, next;
    range rest;
    int64_t time_of_next, time_of_rest;
    bool *goes_on;
} step;

static panel panel_after(const panel_method *m, panel before) {
    int64_t first = before.columns.end;
    int64_t width = first < m->factored ? m->width_at(m->shared, first) : 0;
    return (panel){piece_at(first, width, m->factored), before.number + 1};
}

/* The next panel gets more than its share of the team, because it shares its work less well. If it
 * ends early, its members help with the rest, whereas if it ends late, most of the team waits. */
static int members_for_next(const step *s, int threads) {
    enum { FAVOUR = 2 };
    double next = FAVOUR * (double)s->time_of_next;
    return (int)clamp((int64_t)(threads * next / (next + (double)s->time_of_rest + 1)), 1, threads);
}

enum { NEXT_PANEL, THE_REST, STEP_TASKS };

static void step_task(execution *e, const void *shared, int task) {
    const step *s = shared;
    const panel_method *m = s->method;
    if (task == THE_REST) {
        m->update(e, m->shared, s->current, s->rest);
        return;
    }
    tsri_reserve_members(e, members_for_next(s, e->size));
    m->update(e, m->shared, s->current, s->next.columns);
    *s->goes_on = m->factor(e, m->shared, s->next);
    tsri_reserve_members(e, 0);
}

/* Updates all that follows the current panel, and factors the next, if there is one. Returns
 * whether there is a step after this one. */
static bool take_step(execution *e, const panel_method *m, panel current, panel next) {
    bool goes_on = length_of(next.columns) > 0;
    step s = {m, current, next, .rest = {next.columns.end, m->columns}, .goes_on = &goes_on};
    if (goes_on && length_of(s.rest) > 0) {
        s.time_of_next = m->time_to_update(m->shared, current, next.columns) +
                         m->time_to_factor(m->shared, next);
        s.time_of_rest = m->time_to_update(m->shared, current, s.rest);
        int64_t nanoseconds = s.time_of_next + s.time_of_rest;
        if (tsri_threads_worth(e, nanoseconds) > 1) {
            tsri_run(e, &(job){.run = step_task,
                               .shared = &s,
                               .tasks = STEP_TASKS,
                               .nanoseconds = nanoseconds,
                               .nests = true});
            return goes_on;
        }
    }
    range later = {current.columns.end, m->columns};
    if (length_of(later) > 0) m->update(e, m->shared, current, later);
    return goes_on && m->factor(e, m->shared, next);
}

void factor_by_panels(execution *e, const panel_method *method) {
    assert(0 < method->factored && method->factored <= method->columns);
    panel current = panel_after(method, (panel){.number = -1});
    bool goes_on = method->factor(e, method->shared, current);
    while (goes_on) {
        panel next = panel_after(method, current);
        goes_on = take_step(e, method, current, next);
        current = next;
    }
}
