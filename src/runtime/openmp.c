/* A process may hold several runtimes, because Python's packages each bring their own, and most of
 * those are hidden from the global scope. So they are found by their files' names. */
#include "runtime/openmp.h"

#include "runtime/pool.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    int (*in_parallel)(void);
    int (*max_threads)(void);
    int (*count_places)(void);
    int (*count_in_place)(int place);
    void (*list_place)(int place, int *processors);
    int (*threads_started)(void *source_location); /* LLVM's and Intel's alone have this one */
} openmp_calls;

typedef struct {
    openmp_calls call;
    atomic_bool has_places; /* they never change once the runtime has started */
    processor_set first_place, all_places;
} runtime;

enum { MOST_RUNTIMES = 8 };

static runtime runtimes[MOST_RUNTIMES];
static atomic_int runtime_count;

/* Guards additions to this file's lists, and keeps a fork out of our walks over the loader's list.
 */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void add_runtime(openmp_calls call) {
    if (!call.in_parallel) return;
    pthread_mutex_lock(&lock);
    int i = 0;
    while (i < runtime_count && runtimes[i].call.in_parallel != call.in_parallel) i++;
    if (i == runtime_count && i < MOST_RUNTIMES) {
        runtimes[i].call = call;
        runtime_count++;
    }
    pthread_mutex_unlock(&lock);
}

/* ---- Finding the runtimes ---- */

/* These weak references reach one that is linked into the program itself, whatever its name. Of a
 * static one, they reach the parts that the program uses. */
#define WEAK __attribute__((weak, visibility("default")))
WEAK int omp_in_parallel(void);
WEAK int omp_get_max_threads(void);
WEAK int omp_get_num_places(void);
WEAK int omp_get_place_num_procs(int place);
WEAK void omp_get_place_proc_ids(int place, int *processors);
WEAK int __kmpc_global_num_threads(void *source_location);

/* The library is never closed, so that its functions stay where they are. */
static void add_library(const char *path) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (library)
        add_runtime((openmp_calls){.in_parallel = dlsym(library, "omp_in_parallel"),
                                   .max_threads = dlsym(library, "omp_get_max_threads"),
                                   .count_places = dlsym(library, "omp_get_num_places"),
                                   .count_in_place = dlsym(library, "omp_get_place_num_procs"),
                                   .list_place = dlsym(library, "omp_get_place_proc_ids"),
                                   .threads_started = dlsym(library, "__kmpc_global_num_threads")});
    dlerror(); /* the program must not find our failed searches there */
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* ThreadSanitizer cannot see the loader's lock, and would report a search that reads to the end of
 * a name. It does not watch basename, and these comparisons stop earlier. */
static bool is_named_like_a_runtime(const char *path) {
    const char *name = basename(path);
    return starts_with(name, "libgomp") || starts_with(name, "libomp") ||
           starts_with(name, "libiomp");
}

/* Whether one of the known runtimes has its functions in a segment of this library. */
static bool is_known(const struct dl_phdr_info *library) {
    for (int r = 0; r < runtime_count; r++) {
        uintptr_t address = (uintptr_t)runtimes[r].call.in_parallel - library->dlpi_addr;
        for (int i = 0; i < library->dlpi_phnum; i++)
            if (address - library->dlpi_phdr[i].p_vaddr < library->dlpi_phdr[i].p_memsz)
                return true;
    }
    return false;
}

/* The loader's lock forbids dlopen during a walk over its list, so the walk only notes paths. */
static struct candidate {
    char path[PATH_MAX];
    atomic_bool waits; /* to be opened */
} candidates[MOST_RUNTIMES];
static atomic_int candidate_count;

static void note_candidate(const char *path) {
    int i = 0;
    while (i < candidate_count && strcmp(candidates[i].path, path) != 0) i++;
    if (i == MOST_RUNTIMES) return;
    if (i == candidate_count) {
        (void)snprintf(candidates[i].path, PATH_MAX, "%s", path);
        candidate_count++;
    }
    candidates[i].waits = true;
}

/* The loader counts the libraries that it has added. This was the count at the last walk. */
static uint64_t walked_additions;

/* Returns 1 to end the walk, if there is nothing new. */
static int visit(struct dl_phdr_info *library, UNUSED size_t size, void *additions) {
    *(uint64_t *)additions = library->dlpi_adds;
    if (library->dlpi_adds == walked_additions) return 1;
    if (is_named_like_a_runtime(library->dlpi_name) && !is_known(library))
        note_candidate(library->dlpi_name);
    return 0;
}

/* glibc leaves the lock on its list held in a forked child, if another thread had it at the fork.
 * Our workers never take it, so only the child of a process with other threads keeps off the list.
 * That child has the candidates that were noted as it was forked. */
static bool had_other_threads, list_may_be_locked;

/* The caller holds `lock`. */
static void walk_libraries(void) {
    if (list_may_be_locked) return;
    uint64_t additions = 0;
    dl_iterate_phdr(visit, &additions);
    walked_additions = additions;
}

void tsri_find_openmp_runtimes(void) {
    pthread_mutex_lock(&lock);
    walk_libraries();
    pthread_mutex_unlock(&lock);
    for (struct candidate *c = candidates; c < candidates + candidate_count; c++) {
        if (!c->waits) continue;
        add_library(c->path);
        c->waits = false;
    }
}

/* A folder has a link from each folder in it, and two of its own. */
static bool has_other_threads(void) {
    struct stat threads;
    return stat("/proc/self/task", &threads) != 0 ||
           (int64_t)threads.st_nlink - 2 > 1 + tsri_count_workers();
}

static void before_fork(void) {
    int callers_errno = errno;
    pthread_mutex_lock(&lock);
    had_other_threads = has_other_threads();
    if (had_other_threads) walk_libraries();
    errno = callers_errno;
}

static void in_parent(void) { pthread_mutex_unlock(&lock); }

static void in_child(void) {
    list_may_be_locked |= had_other_threads;
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void prepare_openmp(void) {
    add_runtime((openmp_calls){.in_parallel = omp_in_parallel,
                               .max_threads = omp_get_max_threads,
                               .count_places = omp_get_num_places,
                               .count_in_place = omp_get_place_num_procs,
                               .list_place = omp_get_place_proc_ids,
                               .threads_started = __kmpc_global_num_threads});
    pthread_atfork(before_fork, in_parent, in_child);
}

/* ---- Asking them ---- */

/* GNU's starts when it is loaded. Any other question would start LLVM's or Intel's, which may pin
 * the caller, or abort if another has started. Until it has, it has nothing to tell anyway. */
static bool has_started(const runtime *r) {
    return !r->call.threads_started || r->call.threads_started(NULL) > 0;
}

bool tsri_is_in_openmp_region(void) {
    for (const runtime *r = runtimes; r < runtimes + runtime_count; r++)
        if (has_started(r) && r->call.in_parallel()) return true;
    return false;
}

int tsri_openmp_threads(int ignored) {
    int fewest = INT_MAX;
    for (const runtime *r = runtimes; r < runtimes + runtime_count; r++) {
        int threads = r->call.max_threads && has_started(r) ? r->call.max_threads() : 0;
        if (threads > 0 && threads != ignored && threads < fewest) fewest = threads;
    }
    return fewest;
}

static void add_place(const openmp_calls *call, int place, processor_set *to) {
    enum { LARGEST_PLACE = 1024 };
    int processors[LARGEST_PLACE];
    int count = call->count_in_place(place);
    if (count > LARGEST_PLACE) return;
    call->list_place(place, processors);
    for (int i = 0; i < count; i++) CPU_SET_S(processors[i], sizeof *to, to->sets);
}

static __attribute__((noinline)) void learn_places(runtime *r) {
    processor_set first = {0};
    processor_set all = {0};
    bool tells = r->call.count_places && r->call.count_in_place && r->call.list_place;
    int places = tells ? r->call.count_places() : 0;
    for (int place = 0; place < places; place++) {
        add_place(&r->call, place, &all);
        if (place == 0) first = all;
    }
    pthread_mutex_lock(&lock);
    if (!r->has_places) {
        r->first_place = first;
        r->all_places = all;
        r->has_places = true;
    }
    pthread_mutex_unlock(&lock);
}

/* A runtime that was loaded after another had pinned the thread has only that one place. It widens
 * nothing, so the order of asking does not matter. */
void tsri_undo_openmp_binding(processor_set *main_mask) {
    for (runtime *r = runtimes; r < runtimes + runtime_count; r++) {
        if (!has_started(r)) continue;
        if (!r->has_places) learn_places(r);
        if (are_same_processors(main_mask, &r->first_place))
            add_processors(main_mask, &r->all_places);
    }
}
