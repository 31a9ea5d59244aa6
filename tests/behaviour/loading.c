/* dlopen and dlclose. This program is not linked with the library. */
#include "process.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <tessera.h>
#include <unistd.h>

enum { ORDER = 1200 };

static void *load(void) {
    void *library = dlopen(LIBRARY_PATH, RTLD_NOW | RTLD_LOCAL);
    REQUIRE(library);
    return library;
}

static void multiply_ones(void *library) {
    static double ones[ORDER * ORDER], y[ORDER];
    for (int i = 0; i < ORDER * ORDER; i++) ones[i] = 1;
    __typeof__(tsr_dsymv) *dsymv = dlsym(library, "tsr_dsymv");
    REQUIRE(dsymv);
    REQUIRE(dsymv(NULL, TSR_LOWER, ORDER, ones, ones, ORDER, ones, 1, &(double){0}, y, 1) ==
            TSR_SUCCESS);
    for (int i = 0; i < ORDER; i++) REQUIRE(y[i] == ORDER);
}

static void only_load(__attribute__((unused)) const void *unused) {
    setenv("TESSERA_LOG", "1", 1);
    setenv("TESSERA_ISA", "nonsense", 1);
    REQUIRE(!dlopen(LIBRARY_PATH, RTLD_NOW | RTLD_NOLOAD));
    const unsigned long long kib_before = status_number("/proc/self/status", "VmData:", 10);
    load();
    REQUIRE(count_threads() == 1);
    REQUIRE(SANITIZED || status_number("/proc/self/status", "VmData:", 10) < kib_before + 1024);
}

TEST(loading_starts_no_thread_takes_little_memory_and_prints_nothing) {
    run_silent_child(only_load, NULL);
}

/* The thread ends after the dlclose, and the library's state for it is freed then. */
static void *load_compute_and_close(__attribute__((unused)) void *unused) {
    void *library = load();
    multiply_ones(library);
    REQUIRE(count_threads() >= 3);
    REQUIRE(dlclose(library) == 0);
    return NULL;
}

static void close_again_and_again(__attribute__((unused)) const void *unused) {
    for (int round = 0; round < 20; round++) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, NULL, load_compute_and_close, NULL) == 0);
        pthread_join(thread, NULL);
        usleep(round % 2 ? 5000 : 0);
    }
    REQUIRE(count_threads() < 10); /* workers do not pile up */

    const pid_t child = fork(); /* runs the fork handlers that were left behind */
    if (child == 0) _exit(EXIT_SUCCESS);
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    exit(EXIT_SUCCESS);
}

TEST(dlclose_is_safe_while_workers_exist) { run_silent_child(close_again_and_again, NULL); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loading_starts_no_thread_takes_little_memory_and_prints_nothing),
        cmocka_unit_test(dlclose_is_safe_while_workers_exist),
    };
    clear_settings();
    setenv("TESSERA_NUM_THREADS", "3", 1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
