#include "crew.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Some tens of microseconds. After that, the awaited thread may be waiting for this core. */
enum { SPINS_BEFORE_YIELDING = 50000 };

static struct {
    /* Two cache lines, so that finishing a share does not disturb the members that spin. */
    _Alignas(64) atomic_ulong shares_done;
    _Alignas(64) crew_job *job;
    const void *context;
    int members;
    atomic_int last_member;
    atomic_ulong jobs_posted;
} crew;

static void wait_until(const atomic_ulong *counter, unsigned long value) {
    for (long spins = 0; *counter != value; spins++)
        if (spins > SPINS_BEFORE_YIELDING) sched_yield();
}

_Noreturn static void *serve_crew(void *unused) {
    (void)unused;
    int member = ++crew.last_member;
    for (unsigned long job = 1;; job++) {
        wait_until(&crew.jobs_posted, job);
        crew.job(crew.context, member, crew.members);
        crew.shares_done++;
    }
}

bool start_crew(int members) {
    crew.members = members;
    for (int i = 1; i < members; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, serve_crew, NULL) != 0) return false;
    }
    return true;
}

int crew_size(void) { return crew.members; }

void run_on_crew(crew_job *job, const void *context) {
    crew.job = job;
    crew.context = context;
    unsigned long jobs = ++crew.jobs_posted;
    job(context, 0, crew.members);
    wait_until(&crew.shares_done, jobs * (unsigned long)(crew.members - 1));
}
