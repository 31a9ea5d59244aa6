/* The workers' conduct, many callers at once, and fork. */
#include "process.h"
#include "samples.h"

#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 3, CALLERS = 8, MOST_THREADS_ASKED = 5 };

/* This large case is an _into call, which leaves its inputs alone and so can be repeated. */
enum { REPEATABLE_CASE = 1 };
/* The tests take the large cases at this step, starting so that they meet that one. */
static int first_case, step;

static uint64_t expected[LARGE_CASES];

static void compute_expected_alone(void) {
    for (int index = first_case; index < LARGE_CASES; index += step) {
        struct test_case c = large_case(index);
        c.threads = 1;
        expected[index] = required_digest(&host_target, &c);
    }
}

static void require_expected_bits(const struct target *target, int index) {
    const struct test_case c = large_case(index);
    REQUIRE(required_digest(target, &c) == expected[index]);
}

static void start_workers(void) {
    const struct test_case c = large_case(0);
    required_digest(&host_target, &c);
    REQUIRE(count_threads() == THREADS);
}

static void make_small_calls(__attribute__((unused)) const void *unused) {
    for (enum routine routine = 0; routine < ALL_ROUTINES; routine++) {
        struct test_case c = plain_case(routine, TYPE_C, 8);
        c.k = 4;
        if (!case_exists(&c)) c.type = TYPE_D;
        require_right(&host_target, &c);
    }
    REQUIRE(count_threads() == 1);
}

TEST(small_calls_start_no_thread) { run_silent_child(make_small_calls, NULL); }

static void *call_everything(void *target) {
    static atomic_int callers;
    const int caller = callers++;
    for (int turn = 0; turn < LARGE_CASES; turn++) {
        const int index = (caller * step + turn) % LARGE_CASES;
        if (index % step == first_case) require_expected_bits(target, index);
    }
    return NULL;
}

/* By their name, since a caller that has been joined may still be listed for a moment. */
static int count_workers(void) {
    glob_t names;
    REQUIRE(glob("/proc/self/task/*/comm", 0, NULL, &names) == 0);
    int workers = 0;
    for (char **path = names.gl_pathv; *path; path++) {
        FILE *file = fopen(*path, "r");
        if (!file) continue;
        char name[32];
        if (fgets(name, sizeof name, file) && strcmp(name, "tessera\n") == 0) workers++;
        fclose(file);
    }
    globfree(&names);
    return workers;
}

static void call_from_many_threads(__attribute__((unused)) const void *unused) {
    compute_expected_alone();
    struct target targets[] = {host_target, host_target};
    REQUIRE(tsr_create(&targets[1].handle) == TSR_SUCCESS);
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        REQUIRE(pthread_create(&callers[i], NULL, call_everything, &targets[i % 2]) == 0);
    for (int i = 0; i < CALLERS; i++) {
        tsr_set_num_threads(targets[1].handle, 1 + i % MOST_THREADS_ASKED);
        pthread_join(callers[i], NULL);
    }
    /* The callers share one pool, and bring no workers of their own. */
    const int workers = count_workers();
    REQUIRE(workers > 0 && workers < MOST_THREADS_ASKED);
}

TEST(many_callers_and_a_shared_handle_get_the_same_bits) {
    run_silent_child(call_from_many_threads, NULL);
}

static void fork_and_compute(int index) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        require_expected_bits(&host_target, index);
        REQUIRE(index >= THREADED_CASES || count_threads() > 1); /* it has workers of its own */
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void fork_with_idle_workers(__attribute__((unused)) const void *unused) {
    compute_expected_alone();
    start_workers();
    usleep(100000);
    for (int index = first_case; index < LARGE_CASES; index += step) fork_and_compute(index);
    require_expected_bits(&host_target, first_case);
}

TEST(forked_child_computes) { run_silent_child(fork_with_idle_workers, NULL); }

static atomic_int calls_made;
static atomic_bool stop_calling;

static tsr_status repeat_until_stopped(const struct call *call) {
    for (; !stop_calling; calls_made++) REQUIRE(call_library(call) == TSR_SUCCESS);
    return TSR_SUCCESS;
}

static void *stay_in_the_library(__attribute__((unused)) void *unused) {
    struct target repeating = host_target;
    repeating.run = repeat_until_stopped;
    require_expected_bits(&repeating, REPEATABLE_CASE);
    return NULL;
}

static void fork_during_calls(__attribute__((unused)) const void *unused) {
    compute_expected_alone();
    pthread_t caller;
    REQUIRE(pthread_create(&caller, NULL, stay_in_the_library, NULL) == 0);
    while (calls_made < by_effort(100, 100, 10)) usleep(1000);
    for (int index = first_case; index < LARGE_CASES; index += step) fork_and_compute(index);
    stop_calling = true;
    pthread_join(caller, NULL);
}

TEST(child_forked_in_the_middle_of_a_call_computes) { run_silent_child(fork_during_calls, NULL); }

static void compute_in_each_mode(__attribute__((unused)) const void *unused) {
    start_workers(); /* a new thread would inherit the mode */
    for (int index = 0; index < LARGE_CASES; index += by_effort(1, 5, 9)) {
        struct test_case c = large_case(index);
        uint64_t nearest = 0;
        for (c.mode = MODE_NEAREST; c.mode < MODES; c.mode++) {
            if (c.mode == MODE_FLUSH) { /* subnormal arithmetic is slow, so only here */
                c.data = DATA_TINY;
                c.mode = MODE_NEAREST;
                nearest = required_digest(&host_target, &c);
                c.mode = MODE_FLUSH;
            }
            c.threads = 1;
            const uint64_t alone = required_digest(&host_target, &c);
            if (c.mode == MODE_NEAREST) nearest = alone;
            REQUIRE(c.mode == MODE_NEAREST || alone != nearest);
            c.threads = THREADS;
            for (int turn = 0; turn < 3; turn++)
                REQUIRE(required_digest(&host_target, &c) == alone);
        }
    }
}

TEST(workers_follow_the_callers_rounding_and_flushing) {
    run_silent_child(compute_in_each_mode, NULL);
}

static void inspect_signal_masks(__attribute__((unused)) const void *unused) {
    const unsigned long long unblockable = 1U << (SIGKILL - 1) | 1U << (SIGSTOP - 1);
    const unsigned long long standard_signals = 0x7fffffff & ~unblockable;
    const unsigned long long before = status_number("/proc/self/status", "SigBlk:", 16);
    start_workers();
    usleep(100000); /* a thread begins with all signals blocked, until it has run */
    REQUIRE(status_number("/proc/self/status", "SigBlk:", 16) == before);

    glob_t statuses;
    REQUIRE(glob("/proc/self/task/*/status", 0, NULL, &statuses) == 0);
    int blocking = 0;
    for (char **path = statuses.gl_pathv; *path; path++)
        blocking += (status_number(*path, "SigBlk:", 16) & standard_signals) == standard_signals;
    REQUIRE(blocking == THREADS - 1);
}

TEST(workers_block_signals_and_the_caller_keeps_its_mask) {
    run_silent_child(inspect_signal_masks, NULL);
}

/* Counts CPU time, which a busy machine can only lessen. */
static void sit_idle(__attribute__((unused)) const void *unused) {
    start_workers();
    usleep(100000);
    const clock_t before = clock();
    usleep(500000);
    REQUIRE(clock() - before < CLOCKS_PER_SEC / 40);
}

TEST(idle_workers_use_no_processor) { run_silent_child(sit_idle, NULL); }

static void exit_with_workers(__attribute__((unused)) const void *unused) {
    start_workers();
    exit(EXIT_SUCCESS);
}

TEST(exit_is_safe_while_workers_exist) { run_silent_child(exit_with_workers, NULL); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_calls_start_no_thread),
        cmocka_unit_test(many_callers_and_a_shared_handle_get_the_same_bits),
        cmocka_unit_test(forked_child_computes),
        cmocka_unit_test(child_forked_in_the_middle_of_a_call_computes),
        cmocka_unit_test(workers_follow_the_callers_rounding_and_flushing),
        cmocka_unit_test(workers_block_signals_and_the_caller_keeps_its_mask),
        cmocka_unit_test(idle_workers_use_no_processor),
        cmocka_unit_test(exit_is_safe_while_workers_exist),
    };
    step = by_effort(1, 3, 7);
    first_case = REPEATABLE_CASE % step;
    clear_settings();
    setenv("TESSERA_NUM_THREADS", (const char[]){'0' + THREADS, '\0'}, 1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
