/* Linux keeps a mask for each thread and none for the process. That of the main thread stands in
 * for one: it is what `taskset`, an MPI launcher and sched_setaffinity(getpid()) set, and a cpuset
 * bounds it. So a thread that has pinned only itself does not confine the workers. The exception is
 * a main thread that an OpenMP runtime has pinned, and the runtime then knows what was allowed. */
#include "runtime/processors.h"

#include "runtime/openmp.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

/* A look takes a few system calls, about a microsecond, which a job of this length cannot feel. */
enum { WORTH_A_LOOK_NS = 300000 };

bool tsri_find_processors(processor_set *callers, processor_set *usable) {
    int callers_errno = errno;
    tsri_find_openmp_runtimes();
    bool found = sched_getaffinity(0, sizeof *callers, callers->sets) == 0 &&
                 sched_getaffinity(getpid(), sizeof *usable, usable->sets) == 0;
    if (found) {
        tsri_undo_openmp_binding(usable);
        add_processors(usable, callers);
    }
    errno = callers_errno;
    return found;
}

/* Shorter jobs look once in each tick of the coarse clock, which is 1 to 10 ms. */
bool tsri_is_time_to_look(int64_t *last_look, int64_t job_nanoseconds) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &t);
    int64_t tick = t.tv_sec * 1000000000LL + t.tv_nsec;
    if (tick == *last_look && job_nanoseconds < WORTH_A_LOOK_NS) return false;
    *last_look = tick;
    return true;
}
