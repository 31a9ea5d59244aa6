/* Threads that obey their host: its affinity masks, and the real OpenMP runtimes. A runtime is
 * opened late and locally, as a Python package's is. */
#include "harness/random.h"
#include "process.h"

#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <tessera.h>
#include <unistd.h>

/* Each child has two processors, unless it is confined to the second. */
static cpu_set_t both, second;

static void confine(const cpu_set_t *mask) {
    REQUIRE(sched_setaffinity(0, sizeof *mask, mask) == 0);
}

static void *multiply(void *unused) {
    enum { N = 400 };
    double *a = calloc(2 * N * N, sizeof *a);
    REQUIRE(a);
    const double one = 1;
    REQUIRE(!tsr_dgemm(NULL, TSR_NO_TRANS, TSR_NO_TRANS, N, N, N, &one, a, N, a, N, &one, a + N * N,
                       N));
    free(a);
    return unused;
}

static bool is_worker(const char *thread) {
    char path[300], name[32] = "";
    snprintf(path, sizeof path, "/proc/self/task/%s/comm", thread);
    FILE *file = fopen(path, "r");
    if (!file) return false;
    const bool named = fgets(name, sizeof name, file) && strcmp(name, "tessera\n") == 0;
    fclose(file);
    return named;
}

static int count_workers_with(const cpu_set_t *mask) {
    int count = 0;
    DIR *threads = opendir("/proc/self/task");
    REQUIRE(threads);
    for (const struct dirent *thread; (thread = readdir(threads));) {
        if (!is_worker(thread->d_name)) continue;
        cpu_set_t own;
        REQUIRE(sched_getaffinity((pid_t)strtol(thread->d_name, NULL, 10), sizeof own, &own) == 0);
        REQUIRE(mask && CPU_EQUAL(&own, mask));
        count++;
    }
    closedir(threads);
    return count;
}

/* Tessera has so many workers, and each has this mask. A worker has no name until it has run. */
static void require_workers(int count, const cpu_set_t *mask) {
    for (int tries = 0; tries < 200; tries++) {
        usleep(50000);
        if (count_workers_with(mask) == count) return;
    }
    REQUIRE(count_workers_with(mask) == count);
}

static void on_new_thread(void *(*body)(void *)) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, body, NULL) == 0);
    pthread_join(thread, NULL);
}

static void *multiply_pinned(void *unused) {
    confine(&second);
    return multiply(unused);
}

static void call_first_from_pinned_thread(__attribute__((unused)) const void *unused) {
    on_new_thread(multiply_pinned);
    require_workers(1, &both);
    REQUIRE(tsr_get_num_threads(NULL) == 2);
}

static void change_the_mask(__attribute__((unused)) const void *unused) {
    multiply_pinned(NULL);
    require_workers(0, NULL);
    confine(&both);
    multiply(NULL);
    require_workers(1, &both);
    confine(&second);
    REQUIRE(tsr_get_num_threads(NULL) == 1);
    tsr_set_num_threads(NULL, 2);
    multiply(NULL);
    require_workers(1, &second);
}

static void need_two_processors(void) {
    if (CPU_COUNT(&both) == 2) return;
    print_message("there are not two processors to be had\n");
    skip();
}

TEST(pinned_thread_does_not_confine_the_process) {
    need_two_processors();
    run_silent_child(call_first_from_pinned_thread, NULL);
}

TEST(count_and_masks_follow_the_process) {
    need_two_processors();
    run_silent_child(change_the_mask, NULL);
}

/* ---- OpenMP ---- */

static struct {
    void (*parallel)(void (*body)(void *), void *argument, unsigned threads, unsigned flags);
    void (*set_threads)(int threads);
} openmp;

static void do_nothing(__attribute__((unused)) void *unused) {}
static void multiply_in_region(void *unused) { multiply(unused); }

static void load_runtime(const char *name) {
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    REQUIRE(library);
    openmp.parallel = dlsym(library, "GOMP_parallel");
    openmp.set_threads = dlsym(library, "omp_set_num_threads");
    REQUIRE(openmp.parallel && openmp.set_threads);
}

static void bind_to_places(const char *runtime) {
    setenv("OMP_PROC_BIND", "true", 1);
    setenv("OMP_PLACES", "threads", 1);
    load_runtime(runtime);
    openmp.parallel(do_nothing, NULL, 1, 0);
    openmp.parallel(do_nothing, NULL, 2, 0);
    cpu_set_t own;
    REQUIRE(sched_getaffinity(0, sizeof own, &own) == 0 && CPU_COUNT(&own) == 1);
}

static void call_when_bound(const void *runtime) {
    bind_to_places(runtime);
    multiply(NULL);
    require_workers(1, &both);
}

static void call_when_bound_with_own_count(const void *runtime) {
    setenv("TESSERA_NUM_THREADS", "2", 1);
    call_when_bound(runtime);
}

static void call_when_bound_under_taskset(const void *runtime) {
    confine(&second);
    bind_to_places(runtime);
    REQUIRE(tsr_get_num_threads(NULL) == 1);
    tsr_set_num_threads(NULL, 2);
    multiply(NULL);
    require_workers(1, &second);
}

static void call_in_region(const void *runtime) {
    setenv("OMP_NUM_THREADS", "2", 1);
    load_runtime(runtime);
    openmp.parallel(multiply_in_region, NULL, 2, 0);
    require_workers(0, NULL);
    multiply(NULL);
    require_workers(1, &both);
}

static void call_in_region_with_own_count(const void *runtime) {
    load_runtime(runtime);
    tsr_set_num_threads(NULL, 2);
    openmp.set_threads(1);
    openmp.parallel(multiply_in_region, NULL, 2, 0);
    require_workers(1, &both);
}

static void call_after_setting_one_thread(const void *runtime) {
    setenv("OPENBLAS_NUM_THREADS", "2", 1);
    REQUIRE(tsr_get_num_threads(NULL) == 2); /* before the runtime is there */
    load_runtime(runtime);
    openmp.set_threads(1);
    multiply(NULL);
    require_workers(0, NULL);
    REQUIRE(strstr(tsr_num_threads_reason(NULL), "OpenMP"));
    openmp.set_threads(2);
    multiply(NULL);
    require_workers(1, &both);
}

static void call_with_outranked_variable(const void *runtime) {
    setenv("OPENBLAS_NUM_THREADS", "2", 1);
    setenv("OMP_NUM_THREADS", "1", 1);
    load_runtime(runtime);
    openmp.parallel(do_nothing, NULL, 0, 0);
    REQUIRE(tsr_get_num_threads(NULL) == 2);
}

/* As a data loader does: its parent has other threads, and has made no large call. */
static void limit_a_forked_child(const void *runtime) {
    load_runtime(runtime);
    openmp.parallel(do_nothing, NULL, 2, 0);
    const pid_t child = fork();
    if (child == 0) {
        openmp.set_threads(1);
        multiply(NULL);
        require_workers(0, NULL);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void say_if_present(const void *runtime) {
    if (dlopen(runtime, RTLD_NOW)) printf("present");
}

static void try_runtime(const char *runtime) {
    need_two_processors();
    if (!*output_of_child(say_if_present, runtime)) {
        print_message("there is no %s\n", runtime);
        skip();
    }
    run_silent_child(call_when_bound, runtime);
    run_silent_child(call_when_bound_with_own_count, runtime);
    run_silent_child(call_when_bound_under_taskset, runtime);
    run_silent_child(call_in_region, runtime);
    run_silent_child(call_in_region_with_own_count, runtime);
    run_silent_child(call_after_setting_one_thread, runtime);
    run_silent_child(call_with_outranked_variable, runtime);
    run_silent_child(limit_a_forked_child, runtime);
}

TEST(threads_obey_gnu_openmp) { try_runtime("libgomp.so.1"); }
TEST(threads_obey_llvm_openmp) { try_runtime("libomp.so.5"); }

static void find_two_processors(__attribute__((unused)) const void *unused) {
    printf("%s", tsr_get_num_threads(NULL) >= 2 ? "yes" : "");
}

/* A quota may leave fewer than the mask has, so the library is asked. */
static int choose_processors(__attribute__((unused)) void **state) {
    cpu_set_t all;
    if (!*output_of_child(find_two_processors, NULL)) return 0;
    REQUIRE(sched_getaffinity(0, sizeof all, &all) == 0);
    for (int cpu = 0; cpu < CPU_SETSIZE && CPU_COUNT(&both) < 2; cpu++) {
        if (!CPU_ISSET(cpu, &all)) continue;
        CPU_SET(cpu, &both);
        if (CPU_COUNT(&both) == 2) CPU_SET(cpu, &second);
    }
    confine(&both);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pinned_thread_does_not_confine_the_process),
        cmocka_unit_test(count_and_masks_follow_the_process),
        cmocka_unit_test(threads_obey_gnu_openmp),
        cmocka_unit_test(threads_obey_llvm_openmp),
    };
    clear_settings();
    return cmocka_run_group_tests(tests, choose_processors, NULL);
}
