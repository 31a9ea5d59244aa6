/* Stands before the pool in tessera_tsan, through the linker's --wrap. However short a job is, it
 * goes to all the threads allowed, and they take turns even on one processor. */
#include "runtime/team.h"
#include "runtime/thread_count.h"

#include <sched.h>

__typeof__(tsri_run) __real_tsri_run, __wrap_tsri_run;
__typeof__(tsri_threads_worth) __wrap_tsri_threads_worth;

int __wrap_tsri_threads_worth(execution *e, int64_t nanoseconds) {
    return e->size ? e->size : tsri_thread_limit(e->handle, nanoseconds);
}

static void yield_and_run(execution *e, const void *context, int task) {
    const job *work = context;
    sched_yield();
    work->run(e, work->shared, task);
}

void __wrap_tsri_run(execution *e, const job *work) {
    __real_tsri_run(e,
                    &(job){yield_and_run, work, work->tasks, INT32_MAX, work->sweep, work->nests});
}
