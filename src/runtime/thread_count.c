/* A count comes from the latest call that set one, or else from a variable, or else is as large as
 * can be. Tessera's own settings are then taken as they are. Any other yields to the machine and to
 * the host's OpenMP runtime, because whoever set it did not have Tessera's threads in mind. */
#include "runtime/thread_count.h"

#include "runtime/openmp.h"
#include "runtime/status.h"
#include "runtime/thread_state.h"

#include <unistd.h>

typedef enum {
    EXACT,
    WITHIN_OPENMP,
    WITHIN_MACHINE_AND_OPENMP,
} bounds;

typedef struct {
    int threads;
    const char *reason;
    bounds bounds;
    /* OpenMP's count is no news if it only repeats an OMP_NUM_THREADS that was outranked. */
    int outranked;
} thread_count;

/* The library that `tessera run` preloads defines this. It gives the count that the program has set
 * in the BLAS that Tessera displaces, or 0 if it has set none. */
__attribute__((weak, visibility("default"))) int tessera_run_displaced_threads(void);

static int displaced_threads(void) {
    return tessera_run_displaced_threads ? tessera_run_displaced_threads() : 0;
}

/* The process's counts from tsr_set_num_threads and openblas_set_num_threads; 0 for none. */
static atomic_int own_threads, host_threads;
/* The displaced library's count at the latest of those calls. If it differs, it was set later. */
static atomic_int displaced_before;

static thread_count count_asked_for(tsr_handle h) {
    int of_handle = h ? h->threads : 0;
    if (of_handle) return (thread_count){of_handle, "tsr_set_num_threads", .bounds = EXACT};

    const settings *s = process_settings();
    int own = own_threads;
    int host = host_threads;
    int displaced = displaced_threads();
    bool displaced_is_latest = displaced != displaced_before || (own == 0 && host == 0);
    thread_count count = {.bounds = WITHIN_MACHINE_AND_OPENMP, .outranked = s->openmp_variable};
    if (displaced && displaced_is_latest) {
        count.threads = displaced < MAX_THREADS ? displaced : MAX_THREADS;
        count.reason = "the count that the program set in its own BLAS";
    } else if (own) {
        count.threads = own;
        count.reason = "tsr_set_num_threads";
        count.bounds = EXACT;
    } else if (host) {
        count.threads = host;
        count.reason = "openblas_set_num_threads";
        count.bounds = WITHIN_OPENMP;
    } else {
        count.threads = s->default_threads;
        count.reason = s->default_threads_reason;
        if (s->has_own_variable) count.bounds = EXACT;
    }
    return count;
}

static void lower(thread_count *count, int limit, const char *reason) {
    if (limit < 1 || limit >= count->threads) return;
    count->threads = limit;
    count->reason = reason;
}

static __attribute__((noinline)) int count_usable_processors(void) {
    processor_set callers, usable;
    if (tsri_find_processors(&callers, &usable)) return count_processors(&usable);
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

/* Each thread remembers its last answer, since its own mask is a part of that. */
static int usable_processors(int64_t job_nanoseconds) {
    thread_state *state = tsri_thread_state();
    if (!state) return count_usable_processors();
    if (tsri_is_time_to_look(&state->last_look, job_nanoseconds))
        state->usable_processors = count_usable_processors();
    return state->usable_processors;
}

static void keep_within_machine(thread_count *count, int processors) {
    lower(count, processors, "the processors in the affinity mask");
    lower(count, process_settings()->cpu_quota, "the cgroup's CPU quota");
}

static thread_count count_before_openmp(tsr_handle h, int64_t job_nanoseconds) {
    thread_count count = count_asked_for(h);
    if (count.bounds == EXACT || count.threads == 1) return count;
    int processors = usable_processors(job_nanoseconds); /* which also finds OpenMP's runtimes */
    if (count.bounds == WITHIN_MACHINE_AND_OPENMP) keep_within_machine(&count, processors);
    return count;
}

static thread_count count_for(tsr_handle h, int64_t job_nanoseconds) {
    thread_count count = count_before_openmp(h, job_nanoseconds);
    if (count.bounds == EXACT || count.threads == 1) return count;
    if (tsri_is_in_openmp_region())
        lower(&count, 1, "an OpenMP parallel region");
    else
        lower(&count, tsri_openmp_threads(count.outranked), "OpenMP's number of threads");
    return count;
}

int tsri_thread_limit(tsr_handle h, int64_t nanoseconds) {
    return count_for(h, nanoseconds).threads;
}

int tsr_get_num_threads(tsr_handle h) { return count_for(h, INT64_MAX).threads; }
const char *tsr_num_threads_reason(tsr_handle h) { return count_for(h, INT64_MAX).reason; }

static void set_process_threads(int own, int host) {
    displaced_before = displaced_threads();
    own_threads = own;
    host_threads = host;
}

tsr_status tsr_set_num_threads(tsr_handle h, int threads) {
    if (threads < 0 || threads > MAX_THREADS)
        return tsri_fail(TSR_INVALID_ARGUMENT, __func__, "threads is %d, must be from 0 to %d",
                         threads, MAX_THREADS);
    if (h)
        h->threads = threads;
    else
        set_process_threads(threads, 0);
    return TSR_SUCCESS;
}

void tsri_set_host_threads(int threads) {
    if (threads < 0) threads = 0;
    set_process_threads(0, threads < MAX_THREADS ? threads : MAX_THREADS);
}

int tsri_host_threads(void) { return count_before_openmp(NULL, INT64_MAX).threads; }

int tsri_usable_processors(void) {
    thread_count count = {.threads = MAX_THREADS};
    keep_within_machine(&count, usable_processors(INT64_MAX));
    return count.threads;
}
