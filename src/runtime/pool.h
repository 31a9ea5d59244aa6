/* Runs the tasks of one call on the calling thread and the pool's workers. */
#pragma once

#include "runtime/thread_count.h"

typedef void task_function(const void *context, int task);

typedef struct {
    task_function *run;
    const void *context;
    int tasks;
    /* A rough time for all the tasks on one core. It decides only how many threads take part. */
    int64_t nanoseconds;
    /* Successive sweeps by one caller run each thread's tasks in opposite orders. A program that
     * multiplies by the same matrix again then starts on the part that is still in the cache. */
    bool sweep;
} job;

/* How many threads a job of this length is worth, within the handle's limit. */
int tsri_threads_worth(tsr_handle h, int64_t nanoseconds);

int tsri_count_workers(void);

/* Returns when every task has run. Tasks must not depend on each other or on their order. */
void tsri_run(tsr_handle h, const job *work);
