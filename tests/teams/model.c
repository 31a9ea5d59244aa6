/* Large calls of level 3 on teams of 2 to 128, on a faked machine with one L3 cache or with eight.
 * The real pool runs the real tasks with kernels that count. No element may be packed more than
 * twice in all, and a replay with a quarter of the cores at half speed must keep 85% efficiency.
 * LAPACK's factorisations must keep 75% on 64 threads.
 *
 *     teams_model 1 | 8 [PATTERN]
 *
 * It takes some sizes of team, or with TESSERA_ALL_CASES=1 every one. */
#include "behaviour/process.h"
#include "counting_kernels.h"
#include "replay.h"
#include "runtime/machine.h"
#include "topology.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <tessera.h>

enum { N = COUNTED_ORDER, MOST_PACKINGS = 2 };
static const double LEAST_EFFICIENCY = 0.85;

static const double one = 1;
static double *a, *b, *c;
static int caches;

static tsr_status gemm(tsr_op op_of_b, int64_t m, int64_t n, int64_t k) {
    return tsr_dgemm(NULL, TSR_NO_TRANS, op_of_b, m, n, k, &one, a, N, b, N, &one, c, N);
}

static tsr_status symm(tsr_side side) {
    return tsr_dsymm(NULL, side, TSR_LOWER, N, N, &one, a, N, b, N, &one, c, N);
}

static tsr_status syrk(tsr_uplo uplo, tsr_op op) {
    return tsr_dsyrk(NULL, uplo, op, N, N, &one, a, N, &one, c, N);
}

static tsr_status trsm(tsr_side side) {
    return tsr_dtrsm(NULL, side, TSR_LOWER, TSR_NO_TRANS, TSR_UNIT, N, N, &one, a, N, c, N);
}

static tsr_status gemm_nn(void) { return gemm(TSR_NO_TRANS, N, N, N); }
static tsr_status gemm_nt(void) { return gemm(TSR_TRANS, N, N, N); }
static tsr_status symm_left(void) { return symm(TSR_LEFT); }
static tsr_status symm_right(void) { return symm(TSR_RIGHT); }
static tsr_status syrk_lower(void) { return syrk(TSR_LOWER, TSR_NO_TRANS); }
static tsr_status syrk_upper(void) { return syrk(TSR_UPPER, TSR_TRANS); }
static tsr_status trsm_left(void) { return trsm(TSR_LEFT); }
static tsr_status trsm_right(void) { return trsm(TSR_RIGHT); }

typedef tsr_status call_function(void);

typedef struct {
    recorded_task tasks;
    kernel_counts counts;
} recorded_call;

static recorded_call record(call_function *call, int threads) {
    tsr_set_num_threads(NULL, threads);
    begin_recording();
    assert_int_equal(call(), TSR_SUCCESS);
    recorded_task tasks = end_recording();
    return (recorded_call){tasks, take_counts()};
}

static double work_on_one_thread(call_function *call) {
    recorded_call alone = record(call, 1);
    double work = total_work(&alone.tasks);
    free_recording(&alone.tasks);
    return work;
}

typedef enum { FIRST_ARE_SLOW, LAST_ARE_SLOW, EVERY_FOURTH_IS_SLOW, PLACEMENTS } placement;

/* A quarter is rounded up, so that every team has a slow member. */
static bool is_slow(placement where, int rank, int threads) {
    int slow = (threads + 3) / 4;
    if (where == FIRST_ARE_SLOW) return rank < slow;
    return where == LAST_ARE_SLOW ? rank >= threads - slow : rank % 4 == 0;
}

/* One thread's work over what the team's cores could do in the replay's time, at its worst. */
static double efficiency_of(const recorded_task *tasks, int threads, double work) {
    double worst = INFINITY;
    for (placement where = 0; where < PLACEMENTS; where++) {
        modelled_machine cores = {.cores_per_l3 = MOST_CORES / caches};
        double total_speed = 0;
        for (int rank = 0; rank < threads; rank++) {
            cores.speed[rank] = is_slow(where, rank, threads) ? 0.5 : 1;
            total_speed += cores.speed[rank];
        }
        worst = fmin(worst, work / total_speed / replay(tasks, &cores));
    }
    return worst;
}

static bool is_tried(int threads) {
    const char *all = getenv("TESSERA_ALL_CASES");
    if (all && all[0] == '1') return true;
    if (caches == 1) return threads == 2 || threads == 61;
    return threads == 7 || threads == MOST_CORES;
}

static void scales(const char *name, call_function *call, double fewest_multiply_adds) {
    double work = work_on_one_thread(call);
    double worst = INFINITY;
    int worst_threads = 0, most_packings = 0;
    for (int threads = 2; threads <= MOST_CORES; threads++) {
        if (!is_tried(threads)) continue;
        recorded_call shared = record(call, threads);
        /* Strips that cross a diagonal do a little more than they must. */
        double done = (double)shared.counts.multiply_adds;
        assert_true(done >= fewest_multiply_adds && done <= 1.01 * fewest_multiply_adds);
        assert_false(shared.counts.packs_a_copy);
        most_packings = (int)fmax(most_packings, shared.counts.most_packings);
        double efficiency = efficiency_of(&shared.tasks, threads, work);
        free_recording(&shared.tasks);
        if (efficiency < worst) {
            worst = efficiency;
            worst_threads = threads;
        }
    }
    print_message("%-12s most packings: %d; least efficiency: %.1f%%, on %d threads\n", name,
                  most_packings, 100 * worst, worst_threads);
    assert_in_range(most_packings, 1, MOST_PACKINGS);
    assert_true(worst >= LEAST_EFFICIENCY);
}

static const double CUBE = (double)N * N * N;

TEST(gemm_scales) {
    scales("gemm NN", gemm_nn, CUBE);
    scales("gemm NT", gemm_nt, CUBE);
}

TEST(symm_scales) {
    scales("symm left", symm_left, CUBE);
    scales("symm right", symm_right, CUBE);
}

TEST(syrk_scales) {
    scales("syrk LN", syrk_lower, CUBE / 2);
    scales("syrk UT", syrk_upper, CUBE / 2);
}

TEST(trsm_scales) {
    scales("trsm left", trsm_left, CUBE / 2);
    scales("trsm right", trsm_right, CUBE / 2);
}

static int32_t pivots[N], info;

static tsr_status getrf(void) { return tsr_dgetrf(NULL, N, N, a, N, pivots, &info); }
static tsr_status potrf_lower(void) { return tsr_dpotrf(NULL, TSR_LOWER, N, a, N, &info); }
static tsr_status potrf_upper(void) { return tsr_dpotrf(NULL, TSR_UPPER, N, a, N, &info); }

static tsr_status geqrf(void) {
    static double tau[N];
    return tsr_dgeqrf(NULL, N, N, a, N, tau);
}

static const struct {
    const char *name;
    call_function *call;
    double cubes; /* its multiply-adds, over N^3 */
} factorisations[] = {
    {"getrf", getrf, 1.0 / 3},
    {"potrf lower", potrf_lower, 1.0 / 6},
    {"potrf upper", potrf_upper, 1.0 / 6},
    {"geqrf", geqrf, 2.0 / 3},
};

/* Their panels' own work is a few hundredths of the whole, which one thread must not be left with.
 */
TEST(factorisations_scale) {
    enum { THREADS = 64 };
    const double least_efficiency = 0.75;
    for (size_t i = 0; i < sizeof factorisations / sizeof *factorisations; i++) {
        double work = work_on_one_thread(factorisations[i].call);
        recorded_call shared = record(factorisations[i].call, THREADS);
        double efficiency = efficiency_of(&shared.tasks, THREADS, work);
        free_recording(&shared.tasks);
        print_message("%-12s efficiency: %.1f%%, on %d threads\n", factorisations[i].name,
                      100 * efficiency, THREADS);
        double done = (double)shared.counts.multiply_adds / (factorisations[i].cubes * CUBE);
        assert_true(done >= 0.99 && done <= 1.1);
        assert_true(efficiency >= least_efficiency);
    }
}

static tsr_status gemm_on_a_grid(void) { return gemm(TSR_TRANS, 512, 512, N); }

/* A C this small goes on a grid, where each thread packs for itself and has one task. */
TEST(the_model_notices_a_grid) {
    enum { THREADS = 64 };
    double work = work_on_one_thread(gemm_on_a_grid);
    recorded_call shared = record(gemm_on_a_grid, THREADS);
    assert_true(shared.counts.most_packings > MOST_PACKINGS);
    assert_true(efficiency_of(&shared.tasks, THREADS, work) < LEAST_EFFICIENCY);
    free_recording(&shared.tasks);
}

/* Its operands are narrow, and lie in the first pages of the counted ones. */
static tsr_status deep_gemm(void) {
    enum { SIDE = 32, TERMS = 1 << 20 };
    return tsr_dgemm(NULL, TSR_NO_TRANS, TSR_NO_TRANS, SIDE, SIDE, TERMS, &one, a, SIDE, b, TERMS,
                     &one, c, SIDE);
}

/* Its jobs take turns to sum blocks and to add them up. The caller does nothing between them. */
TEST(a_deep_gemm_adds_up_in_parallel) {
    enum { THREADS = 64, FEWEST_ADDING = 32 };
    double work = work_on_one_thread(deep_gemm);
    recorded_call shared = record(deep_gemm, THREADS);
    assert_true(shared.tasks.count > 2);
    for (int i = 0; i < shared.tasks.count; i++) {
        const recorded_step *step = &shared.tasks.steps[i];
        assert_true(step->nanoseconds == 0);
        if (step->job)
            assert_in_range(step->job->team_size, i % 2 ? FEWEST_ADDING : THREADS, THREADS);
    }
    print_message("deep gemm    efficiency: %.1f%%, on %d threads\n",
                  100 * efficiency_of(&shared.tasks, THREADS, work), THREADS);
    free_recording(&shared.tasks);
}

static void *find_l3(void *found) {
    *(int *)found = tsri_current_l3();
    return NULL;
}

/* With eight L3 caches, pairs of processors also share an L2. */
TEST(the_topology_is_read) {
    bool is_seen[MOST_CORES + 1] = {false};
    int seen = 0;
    for (int processor = 0; processor < MOST_CORES; processor++) {
        pthread_t thread;
        int l3 = 0;
        assert_int_equal(pthread_create(&thread, NULL, find_l3, &l3), 0);
        pthread_join(thread, NULL);
        assert_in_range(l3, 0, MOST_CORES);
        if (!is_seen[l3]) seen++;
        is_seen[l3] = true;
    }
    assert_int_equal(seen, caches);
    assert_int_equal(tsri_share_of_l2(MOST_CORES / 2), 1 << 20);
    assert_int_equal(tsri_share_of_l2(MOST_CORES), caches == 1 ? 1 << 20 : 1 << 19);
}

int main(int argc, char **argv) {
    caches = argc == 2 || argc == 3 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (caches != 1 && caches != 8) {
        print_error("usage: teams_model 1 | 8 [PATTERN]: the L3 caches, and the tests to run\n");
        return 2;
    }
    if (argc == 3) cmocka_set_test_filter(argv[2]);
    clear_settings();
    setenv("TESSERA_ISA", "generic", 1);
    fake_topology(caches == 1 ? 1 : 2, MOST_CORES / caches);
    a = counted_operand(0);
    b = counted_operand(1);
    c = counted_operand(2);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_topology_is_read),
        cmocka_unit_test(the_model_notices_a_grid),
        cmocka_unit_test(a_deep_gemm_adds_up_in_parallel),
        cmocka_unit_test(gemm_scales),
        cmocka_unit_test(symm_scales),
        cmocka_unit_test(syrk_scales),
        cmocka_unit_test(trsm_scales),
        cmocka_unit_test(factorisations_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
