/* Stands before the pool in tessera_tsan, through the linker's --wrap. However short a job is, it
 * goes to all the threads allowed, and they take turns even on one processor. */
#include "runtime/pool.h"

#include <sched.h>

__typeof__(tsri_run) __real_tsri_run, __wrap_tsri_run;
__typeof__(tsri_threads_worth) __wrap_tsri_threads_worth;

int __wrap_tsri_threads_worth(tsr_handle h, int64_t nanoseconds) {
    return tsri_thread_limit(h, nanoseconds);
}

static void yield_and_run(const void *context, int task) {
    const job *work = context;
    sched_yield();
    work->run(work->context, task);
}

void __wrap_tsri_run(tsr_handle h, const job *work) {
    __real_tsri_run(h, &(job){yield_and_run, work, work->tasks, INT32_MAX, work->sweep});
}
