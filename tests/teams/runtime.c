/* Teams and arenas, through the runtime's own interface. Where a test needs threads to meet, its
 * tasks wait for each other, which no real task may do; a fault then shows as a hang. */
#include "behaviour/process.h"
#include "runtime/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

static const int64_t LONG_NS = 1000000000;

/* The linker's --wrap lets a test hold new workers back, and see who wakes a sleeper. */
__typeof__(pthread_setname_np) __wrap_pthread_setname_np;
__typeof__(sem_post) __wrap_sem_post, __real_sem_post;
__typeof__(sem_wait) __wrap_sem_wait, __real_sem_wait;

static atomic_bool holds_workers_back;
static atomic_int sleeping, wakings_by_workers;
static _Thread_local bool is_worker, stalls_after_waking;

/* Naming itself is the first thing that a worker does. */
int __wrap_pthread_setname_np(UNUSED pthread_t thread, UNUSED const char *name) {
    is_worker = true;
    while (holds_workers_back) sched_yield();
    return 0;
}

int __wrap_sem_wait(sem_t *alarm) {
    sleeping++;
    int status = __real_sem_wait(alarm);
    sleeping--;
    return status;
}

int __wrap_sem_post(sem_t *alarm) {
    int status = __real_sem_post(alarm);
    if (is_worker) wakings_by_workers++;
    while (stalls_after_waking && wakings_by_workers == 0) sched_yield();
    return status;
}

static void run_on(int threads, job work) {
    tsr_set_num_threads(NULL, threads);
    work.nanoseconds = LONG_NS;
    tsri_run(EXECUTION_OF(NULL), &work);
}

/* These counts are not atomic, so ThreadSanitizer also checks that a job's end is a barrier. */
static void count_task(UNUSED execution *e, const void *shared, int task) {
    ((int *)shared)[task]++;
    if (task % 16 == 0) sched_yield();
}

static void assert_each_task_runs_once(int threads, int tasks, bool sweep) {
    int *runs = calloc(tasks + 1, sizeof *runs);
    run_on(threads, (job){.run = count_task, .shared = runs, .tasks = tasks, .sweep = sweep});
    for (int task = 0; task <= tasks; task++) assert_int_equal(runs[task], task < tasks);
    free(runs);
}

TEST(a_job_ends_although_no_worker_starts) {
    assert_int_equal(tsri_count_workers(), 0);
    holds_workers_back = true;
    assert_each_task_runs_once(8, 100, false);
    assert_int_equal(tsri_count_workers(), 7);
    holds_workers_back = false;
}

static const int TEAM_SIZES[] = {1, 2, 3, 5, 64, 67, 256};
enum { SIZES = sizeof TEAM_SIZES / sizeof *TEAM_SIZES };

TEST(each_task_runs_once) {
    static const int task_counts[] = {0, 1, 2, 61, 256, 1000};
    for (int size = 0; size < SIZES; size++)
        for (size_t count = 0; count < sizeof task_counts / sizeof *task_counts; count++)
            for (int sweep = 0; sweep < 3; sweep++)
                assert_each_task_runs_once(TEAM_SIZES[size], task_counts[count], sweep > 0);
}

/* A tree of jobs that is deeper than the team follows. Each task holds scratch memory while it runs
 * its own job, whose tasks store their numbers of leaves there. */
enum { BRANCHES = 4, LEVELS = MOST_NESTING + 2 };

typedef struct {
    int levels_below;
    int *leaves; /* of each task */
} tree;

static void count_leaves(execution *e, const void *shared, int task) {
    const tree *own = shared;
    if (own->levels_below == 0) {
        own->leaves[task] = 1;
        if (task == 0) sched_yield();
        return;
    }
    tree below = {own->levels_below - 1, take_scratch(e, BRANCHES * sizeof(int))};
    REQUIRE(below.leaves);
    memset(below.leaves, 0, BRANCHES * sizeof(int));
    tsri_run(e, &(job){count_leaves, &below, BRANCHES, LONG_NS, .nests = true});
    for (int branch = 0; branch < BRANCHES; branch++) own->leaves[task] += below.leaves[branch];
    release_scratch(e, below.leaves);
}

TEST(jobs_nest) {
    for (int size = 0; size < SIZES; size++) {
        int leaves[BRANCHES] = {0};
        run_on(TEAM_SIZES[size],
               (job){count_leaves, &(tree){LEVELS - 1, leaves}, BRANCHES, .nests = true});
        for (int task = 0; task < BRANCHES; task++)
            assert_int_equal(leaves[task], 1 << 2 * (LEVELS - 1));
    }
}

static void ask_for_threads(execution *e, const void *shared, int task) {
    ((int *)shared)[task] = tsri_threads_worth(e, LONG_NS);
}

TEST(a_task_has_threads_only_if_its_job_nests) {
    for (int tasks = 1; tasks <= 2; tasks++) {
        int threads[2] = {0};
        run_on(5, (job){ask_for_threads, threads, tasks, .nests = false});
        assert_int_equal(threads[tasks - 1], 1);
        run_on(5, (job){ask_for_threads, threads, tasks, .nests = true});
        assert_int_equal(threads[tasks - 1], 5);
    }
}

TEST(a_larger_team_needs_more_work_for_each_thread) {
    tsr_set_num_threads(NULL, 256);
    int few = tsri_threads_worth(EXECUTION_OF(NULL), 20000);
    int many = tsri_threads_worth(EXECUTION_OF(NULL), 100 * 20000);
    assert_in_range(few, 2, 20);
    assert_in_range(many, 64, 20 * few);
}

/* Its tasks wait until `wanted` of them are running, so each must have a thread of its own. */
typedef struct {
    int wanted;
    atomic_int arrived;
} meeting;

static void wait_for_all(const meeting *m) {
    while (m->arrived < m->wanted) sched_yield();
}

static void meet(UNUSED execution *e, const void *shared, UNUSED int task) {
    meeting *m = (meeting *)shared;
    m->arrived++;
    wait_for_all(m);
}

static void meet_and_raise(execution *e, const void *shared, int task) {
    meet(e, shared, task);
    REQUIRE(fegetround() == FE_UPWARD);
    if (e->rank == 3) feraiseexcept(FE_DIVBYZERO);
}

/* The first task is a panel, which takes a member. The rest of the team does the second. */
static void look_ahead(execution *e, const void *shared, int task) {
    const meeting *m = shared;
    if (task == 0) {
        wait_for_all(m);
        if (e->rank == 3) feraiseexcept(FE_DIVBYZERO);
    } else {
        tsri_run(e, &(job){meet_and_raise, m, m->wanted, LONG_NS, .nests = false});
    }
}

TEST(idle_members_help_in_the_callers_modes) {
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    run_on(6, (job){look_ahead, &(meeting){.wanted = 5}, 2, .nests = true});
    fesetround(FE_TONEAREST);
    assert_true(fetestexcept(FE_DIVBYZERO));
}

static void *call_with_two_tasks(void *shared) {
    tsri_run(EXECUTION_OF(NULL), &(job){meet, shared, 2, LONG_NS, .nests = false});
    return NULL;
}

/* The first call has one of the four workers, and waits for the second call's four threads. */
TEST(a_second_caller_gets_the_idle_workers) {
    meeting all = {.wanted = 6};
    tsr_set_num_threads(NULL, 5);
    pthread_t first;
    assert_int_equal(pthread_create(&first, NULL, call_with_two_tasks, &all), 0);
    while (all.arrived < 2) sched_yield();
    assert_int_equal(tsri_threads_worth(EXECUTION_OF(NULL), LONG_NS), 4);
    tsri_run(EXECUTION_OF(NULL), &(job){meet, &all, 4, LONG_NS, .nests = false});
    pthread_join(first, NULL);
    assert_int_equal(tsri_threads_worth(EXECUTION_OF(NULL), LONG_NS), 5);
}

TEST(woken_workers_wake_the_others) {
    enum { THREADS = 64 };
    assert_true(tsri_count_workers() >= THREADS - 1);
    while (sleeping < tsri_count_workers()) sched_yield();
    wakings_by_workers = 0;
    stalls_after_waking = true;
    run_on(THREADS, (job){meet, &(meeting){.wanted = THREADS}, THREADS, .nests = false});
    stalls_after_waking = false;
    assert_in_range(wakings_by_workers, 1, THREADS - 2);
}

static size_t mapped_bytes(const arena *a) {
    size_t bytes = 0;
    for (int i = 0; i < MOST_CHUNKS; i++) bytes += a->chunks[i].bytes;
    return bytes;
}

TEST(pieces_stay_whole_while_later_ones_come_and_go) {
    static const size_t sizes[] = {1, 100000, 50000, 0, 3 << 20, 4096, 5 << 20, 1};
    enum { PIECES = sizeof sizes / sizeof *sizes };
    arena a = {0};
    for (int call = 0; call < 3; call++) {
        unsigned char *pieces[PIECES];
        for (int i = 0; i < PIECES; i++) {
            pieces[i] = tsri_take(&a, sizes[i]);
            assert_non_null(pieces[i]);
            assert_int_equal((uintptr_t)pieces[i] % PAGE_BYTES, 0);
            memset(pieces[i], i, sizes[i]);
            tsri_release(&a, memset(tsri_take(&a, 200000), 0xff, 200000));
        }
        for (int i = PIECES - 1; i >= 0; i--) {
            for (size_t at = 0; at < sizes[i]; at += 999) assert_int_equal(pieces[i][at], i);
            if (call == 0) tsri_release(&a, pieces[i]);
        }
        if (call > 0) tsri_release(&a, pieces[0]); /* which is a mark for the rest */
        assert_int_equal(a.top, 0);
        assert_int_equal(a.chunks[0].used, 0);
    }
    tsri_unmap_arena(&a);
}

TEST(an_arena_keeps_its_memory_within_a_limit) {
    arena a = {0};
    void *first = tsri_take(&a, 20 << 20);
    assert_non_null(tsri_take(&a, 20 << 20));
    assert_int_equal(mapped_bytes(&a), 40 << 20);
    tsri_release(&a, first);
    assert_int_equal(mapped_bytes(&a), 20 << 20);
    assert_ptr_equal(tsri_take(&a, 1), first);

    int taken = 0;
    while (tsri_take(&a, 20 << 20)) taken++;
    assert_int_equal(taken, MOST_CHUNKS - 1);
    tsri_release(&a, first);
    assert_null(tsri_take(NULL, 1));
    tsri_unmap_arena(&a);
}

int main(void) {
    clear_settings();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_ends_although_no_worker_starts),
        cmocka_unit_test(each_task_runs_once),
        cmocka_unit_test(jobs_nest),
        cmocka_unit_test(a_task_has_threads_only_if_its_job_nests),
        cmocka_unit_test(a_larger_team_needs_more_work_for_each_thread),
        cmocka_unit_test(idle_members_help_in_the_callers_modes),
        cmocka_unit_test(a_second_caller_gets_the_idle_workers),
        cmocka_unit_test(woken_workers_wake_the_others),
        cmocka_unit_test(pieces_stay_whole_while_later_ones_come_and_go),
        cmocka_unit_test(an_arena_keeps_its_memory_within_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
