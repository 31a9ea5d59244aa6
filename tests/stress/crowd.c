/* 64 callers at once, while one thread changes the settings and another forks. Every result must
 * have the bits of the same call made alone.
 *
 *   crowd SEED */
#include "behaviour/process.h"
#include "behaviour/samples.h"
#include "harness/suites.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef THREAD_SANITIZER
#define THREAD_SANITIZER 0
#endif

enum { CALLERS = 64, TURNS = 6, MOST_CASES = 96, LEAST_WORK = 60000, MOST_WORK = 600000 };

static struct {
    struct test_case c;
    uint64_t digest;
} cases[MOST_CASES];
static int case_count;
static uint64_t seed;
static struct target targets[2]; /* with the null handle, and with one that is shared */
static pthread_barrier_t start;
static atomic_int callers_left = CALLERS;

/* Keeps an even sample of those that threads may share, in the types that are instrumented. */
static void consider(const struct test_case *c, void *random) {
    static int seen;
    if (work_of(c) < LEAST_WORK || (c->type != TYPE_S && c->type != TYPE_Z)) return;
    const int64_t place = seen < MOST_CASES ? case_count++ : random_between(random, 0, seen);
    seen++;
    if (place >= MOST_CASES) return;
    cases[place].c = *c;
    cases[place].c.threads = cases[place].c.batch_invariant = 0;
}

static void require_same_bits(uint64_t *random) {
    const int64_t index = random_between(random, 0, case_count - 1);
    REQUIRE(required_digest(&PICK(random, targets), &cases[index].c) == cases[index].digest);
}

/* A thread's message is its own, whatever the others are refused meanwhile. */
static void require_own_error(int caller) {
    char expected[32];
    snprintf(expected, sizeof expected, "threads is %d,", -1 - caller);
    REQUIRE(tsr_set_num_threads(targets[1].handle, -1 - caller) == TSR_INVALID_ARGUMENT);
    sched_yield();
    REQUIRE(strstr(tsr_last_error(), expected));
}

static void *call(void *number) {
    const int caller = *(const int *)number;
    uint64_t random = hash_pair(seed, caller);
    pthread_barrier_wait(&start);
    for (int turn = 0; turn < TURNS; turn++) {
        require_same_bits(&random);
        require_own_error(caller);
    }
    callers_left--;
    return NULL;
}

static void *change_settings(__attribute__((unused)) void *unused) {
    uint64_t random = seed;
    while (callers_left > 0) {
        tsr_handle handle = PICK(&random, targets).handle;
        REQUIRE(tsr_set_num_threads(handle, (int)random_between(&random, 0, 9)) == TSR_SUCCESS);
        REQUIRE(tsr_get_num_threads(handle) >= 1 && tsr_set_log(handle, 0) == TSR_SUCCESS);
        usleep(500);
    }
    return NULL;
}

/* In the child of a process with threads, ThreadSanitizer can neither allocate nor start one. */
static void compute_in_child(uint64_t *random) {
    enum { N = 48 };
    static float ones[N * N], c[N * N];
    for (int i = 0; i < N * N; i++) ones[i] = 1;
    if (THREAD_SANITIZER) tsr_set_num_threads(NULL, 1);
    REQUIRE(!tsr_sgemm(NULL, TSR_TRANS, TSR_TRANS, N, N, N, ones, ones, N, ones, N, ones, c, N));
    for (int i = 0; i < N * N; i++) REQUIRE(c[i] == N);
    if (!THREAD_SANITIZER) require_same_bits(random);
}

static void fork_and_compute(uint64_t *random) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        compute_in_child(random);
        syscall(SYS_exit_group, EXIT_SUCCESS); /* without the sanitizer's count of threads */
    }
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    *random = hash_pair(*random, 0);
}

int main(int argc, char **argv) {
    seed = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
    uint64_t random = seed;
    for_each_case(&(struct selection){NULL, (int64_t)seed, 100, MOST_WORK, true}, consider,
                  &random);
    targets[0] = targets[1] = host_target;
    REQUIRE(tsr_create(&targets[1].handle) == TSR_SUCCESS);
    tsr_set_num_threads(NULL, 1);
    for (int i = 0; i < case_count; i++)
        cases[i].digest = required_digest(&host_target, &cases[i].c);

    pthread_t threads[CALLERS + 1];
    int numbers[CALLERS];
    pthread_barrier_init(&start, NULL, CALLERS + 1);
    for (int i = 0; i < CALLERS; i++) {
        numbers[i] = i;
        REQUIRE(pthread_create(&threads[i], NULL, call, &numbers[i]) == 0);
    }
    REQUIRE(pthread_create(&threads[CALLERS], NULL, change_settings, NULL) == 0);
    pthread_barrier_wait(&start);
    int forks = 0;
    for (; callers_left > 0; forks++) fork_and_compute(&random);
    for (int i = 0; i <= CALLERS; i++) pthread_join(threads[i], NULL);
    REQUIRE(count_threads() > 2); /* there were workers; a sanitizer has one thread of its own */
    printf("%d calls from %d threads, and %d forks\n", CALLERS * TURNS, CALLERS, forks);
    return tsr_destroy(targets[1].handle) != TSR_SUCCESS;
}
