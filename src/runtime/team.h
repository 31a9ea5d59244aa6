/* Sharing a call's work among threads.
 *
 * A job is a number of independent tasks. tsri_run recruits a team for it, which is the calling
 * thread (rank 0) and some of the pool's idle workers, and returns when every task has run. That
 * return is the team's barrier. It waits for tasks and not for threads, so a worker that is slow to
 * arrive delays nothing: the others do its tasks.
 *
 * A team splits by nesting. In a job that `nests`, a task may run jobs of its own, and members that
 * have no task left divide themselves among those. This is how a factorisation looks ahead:
 *
 *     rank 0:  | task 0: the next panel     | helps |
 *     rank 1:  | task 1: runs the update as a job   |
 *     rank 2:  | has no task, and helps rank 1      |
 *
 * In any other job, what a task calls stays on the task's own thread. */
#pragma once

#include "runtime/execution.h"

#include <stdint.h>

/* `e` is the context of the thread that runs the task. `shared` is the job's. */
typedef void task_function(execution *e, const void *shared, int task);

/* For a parameter that a function has only because of its type, as most tasks have `e`. */
#define UNUSED __attribute__((unused))

typedef struct {
    task_function *run;
    const void *shared;
    int tasks;
    /* A rough time for all the tasks on one core. It decides only how many threads take part. */
    int64_t nanoseconds;
    /* Successive sweeps by one caller run each thread's tasks in opposite orders. A program that
     * multiplies by the same matrix again then starts on the part that is still in the cache. */
    bool sweep;
    /* The tasks run jobs that the team may help with. The team may then outnumber the tasks. */
    bool nests;
} job;

/* How many threads a job of this length repays, of those that this context can have just now. It is
 * advice for cutting the work, and must not decide the order of a sum. */
int tsri_threads_worth(execution *e, int64_t nanoseconds);

/* Returns when every task has run. Tasks must not depend on each other or on their order. */
void tsri_run(execution *e, const job *work);

/* A member that joins a nested job stays until that has no task left. So a task with many short
 * jobs, such as a factorisation's panel, would get no help beside a task with a long one.
 *
 * From this call on, so many members help with no jobs but this task's own. They are its thread and
 * the ranks after that. The others may still help it too. The task must end by reserving 0. A team
 * has one reservation at a time, and without a team this does nothing. */
void tsri_reserve_members(const execution *e, int members);
