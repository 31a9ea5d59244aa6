#include "team.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Some tens of microseconds. After that, the awaited thread may be waiting for this core. */
enum { SPINS_BEFORE_YIELDING = 50000 };

static struct {
    /* Two cache lines, so that finishing a share does not disturb the members that spin. */
    _Alignas(64) atomic_ulong shares_done;
    _Alignas(64) team_job *job;
    const void *context;
    int members;
    atomic_int last_member;
    atomic_ulong jobs_posted;
} team;

static void wait_until(const atomic_ulong *counter, unsigned long value) {
    for (long spins = 0; *counter != value; spins++)
        if (spins > SPINS_BEFORE_YIELDING) sched_yield();
}

_Noreturn static void *serve_team(void *unused) {
    (void)unused;
    int member = ++team.last_member;
    for (unsigned long job = 1;; job++) {
        wait_until(&team.jobs_posted, job);
        team.job(team.context, member, team.members);
        team.shares_done++;
    }
}

bool start_team(int members) {
    team.members = members;
    for (int i = 1; i < members; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, serve_team, NULL) != 0) return false;
    }
    return true;
}

void run_on_team(team_job *job, const void *context) {
    team.job = job;
    team.context = context;
    unsigned long jobs = ++team.jobs_posted;
    job(context, 0, team.members);
    wait_until(&team.shares_done, jobs * (unsigned long)(team.members - 1));
}
