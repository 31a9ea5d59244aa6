#include "recording.h"

#include "runtime/pool.h"
#include "runtime/team.h"

#include <stdlib.h>

__typeof__(tsri_run) __real_tsri_run, __wrap_tsri_run;
__typeof__(tsri_run_nested) __real_tsri_run_nested, __wrap_tsri_run_nested;
__typeof__(tsri_recruit) __real_tsri_recruit, __wrap_tsri_recruit;
__typeof__(tsri_reserve_members) __real_tsri_reserve_members, __wrap_tsri_reserve_members;

static recorded_task whole_call;
static _Thread_local recorded_task *current_task;
static _Thread_local recorded_job *starting_job;

static recorded_step *last_step(const recorded_task *task) { return &task->steps[task->count - 1]; }

static void add_step(recorded_task *task) {
    task->count++;
    task->steps = reallocarray(task->steps, task->count, sizeof *task->steps);
    if (!task->steps) abort();
    *last_step(task) = (recorded_step){0};
}

void begin_recording(void) {
    whole_call = (recorded_task){0};
    current_task = &whole_call;
    add_step(current_task);
}

recorded_task end_recording(void) {
    current_task = NULL;
    return whole_call;
}

void record_work(double nanoseconds) { last_step(current_task)->nanoseconds += nanoseconds; }

void record_packing(void) { current_task->has_packed = true; }

void record_use_of_block(void) {
    if (!current_task->has_packed) current_task->borrows_block = true;
}

typedef struct {
    const job *work;
    recorded_job *record;
} watched_job;

static void run_recorded(execution *e, const void *shared, int task) {
    const watched_job *watched = shared;
    recorded_task *interrupted = current_task;
    current_task = &watched->record->tasks[task];
    if (current_task->count != 0) abort(); /* A task runs once. */
    add_step(current_task);
    watched->work->run(e, watched->work->shared, task);
    current_task = interrupted;
}

void __wrap_tsri_run(execution *e, const job *work) {
    recorded_job *record = malloc(sizeof *record);
    if (!record) abort();
    *record = (recorded_job){.count = work->tasks,
                             .tasks = calloc(work->tasks, sizeof *record->tasks),
                             .estimate = work->nanoseconds,
                             .team_size = 1,
                             .nests = work->nests};
    last_step(current_task)->job = record;
    add_step(current_task);

    job watching = *work;
    watching.run = run_recorded;
    watching.shared = &(watched_job){work, record};
    starting_job = record;
    __real_tsri_run(e, &watching);
    starting_job = NULL;
}

/* The pool wakes no sleeper for a short job. Who sleeps depends on how many cores run this test, so
 * here every job counts as long. */
team *__wrap_tsri_recruit(int limit, int wanted, UNUSED int64_t nanoseconds) {
    team *recruited = __real_tsri_recruit(limit, wanted, INT32_MAX);
    if (recruited) starting_job->team_size = recruited->size;
    return recruited;
}

void __wrap_tsri_run_nested(execution *e, const job *work) {
    starting_job->was_posted = true;
    __real_tsri_run_nested(e, work);
}

void __wrap_tsri_reserve_members(const execution *e, int members) {
    last_step(current_task)->reserves = true;
    last_step(current_task)->members = members;
    add_step(current_task);
    __real_tsri_reserve_members(e, members);
}

/* NOLINTBEGIN(misc-no-recursion): jobs nest a few levels deep */
double total_work(const recorded_task *task) {
    double total = 0;
    for (const recorded_step *step = task->steps; step < task->steps + task->count; step++) {
        total += step->nanoseconds;
        for (int i = 0; step->job && i < step->job->count; i++)
            total += total_work(&step->job->tasks[i]);
    }
    return total;
}

void free_recording(recorded_task *task) {
    for (recorded_step *step = task->steps; step < task->steps + task->count; step++) {
        if (!step->job) continue;
        for (int i = 0; i < step->job->count; i++) free_recording(&step->job->tasks[i]);
        free(step->job->tasks);
        free(step->job);
    }
    free(task->steps);
}
/* NOLINTEND(misc-no-recursion) */
