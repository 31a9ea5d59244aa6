/* How the members of any batch are shared among threads:
 *
 *     members:  | task 0 | task 1 | task 2 | task 3 | ... | left over |
 *                 each on one thread                        each in turn, on all the threads
 *
 * A member has the bits of the single call either way, so the choice may follow the threads. */
#include "cpu/batch/batch.h"

enum {
    /* What it costs to hand one member's work to the team and to get it back. */
    HANDOVER_NS = 2000,
    /* A task is long beside the cost of taking it, and short enough to even out the threads. */
    TASK_NS = 10000,
    MOST_TASKS = 4096,
    /* When tasks run backwards, what a loop prefetches beyond its own members is wasted. With this
     * many members to a task, that is a small part. */
    MEMBERS_TO_SWEEP = 16,
};

typedef struct {
    const batch_work *work;
    int64_t count; /* of the members that go to tasks */
    int tasks;
} shared_members;

static void run_task(execution *e, const void *shared, int task) {
    const shared_members *s = shared;
    s->work->loop(e, s->work->view, s->work->spreads, even_part(s->count, 1, s->tasks, task));
}

/* The members that do not fill a last round of the threads take turns on them all, if that is
 * sooner done than the round. A lone member always has them all. */
static int64_t members_left_over(execution *e, const batch_work *work, int threads) {
    int64_t left = work->count % threads;
    int64_t turn_ns = work->member_ns / tsri_threads_worth(e, work->member_ns) + HANDOVER_NS;
    bool round_is_sooner = left * turn_ns > work->member_ns && work->count > 1;
    return round_is_sooner ? 0 : left;
}

tsr_status run_members(execution *e, const batch_work *work) {
    int64_t nanoseconds = time_of_many(work->count, work->member_ns);
    int threads = tsri_threads_worth(e, nanoseconds);
    int64_t left = members_left_over(e, work, threads);

    int64_t tasks = round_up(clamp(nanoseconds / TASK_NS, 1, MOST_TASKS), threads);
    shared_members s = {.work = work, .count = work->count - left};
    s.tasks = (int)min(tasks, s.count);
    bool sweep = !work->prefetches || s.count >= MEMBERS_TO_SWEEP * s.tasks;
    tsri_run(e, &(job){run_task, &s, s.tasks, nanoseconds, .sweep = sweep});
    if (left > 0) work->loop(e, work->view, work->spreads, (range){s.count, work->count});
    return TSR_SUCCESS;
}
