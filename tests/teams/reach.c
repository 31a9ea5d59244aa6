/* How many of 64 threads the other large calls keep busy. The real pool runs them, with the real
 * kernels. A job lasts as many rounds as its tasks need on the team that it got, all taken to be
 * equal, and weighs as much as its own estimate of its time. */
#include "behaviour/process.h"
#include "recording.h"

#include <sys/mman.h>
#include <tessera.h>

enum { THREADS = 64, NEARLY_ALL = 56 /* less an eighth, for rounds that are not full */ };
enum { ORDER = 4000, LONG = 10000000 };

static void *a, *b, *c; /* zeros */
static const double one = 1;
static const float one_float = 1;

typedef struct {
    double busy;     /* threads, over the whole call */
    int largest_job; /* the threads that had a task in the job that weighs most */
} reach;

static reach reach_of(const recorded_task *call) {
    double work = 0, span = 0;
    const recorded_job *largest = NULL;
    for (const recorded_step *step = call->steps; step < call->steps + call->count; step++) {
        const recorded_job *job = step->job;
        if (!job || job->count == 0) continue;
        int rounds = (job->count + job->team_size - 1) / job->team_size;
        work += (double)job->estimate;
        span += (double)job->estimate * rounds / job->count;
        if (!largest || job->estimate > largest->estimate) largest = job;
    }
    return largest ? (reach){work / span, largest->team_size} : (reach){1, 1};
}

static reach end_call(const char *name, tsr_status status) {
    recorded_task call = end_recording();
    reach found = reach_of(&call);
    free_recording(&call);
    print_message("team %2d, busy %2.0f: %s\n", found.largest_job, found.busy, name);
    assert_int_equal(status, TSR_SUCCESS);
    return found;
}

#define REACH(name, call) (begin_recording(), end_call(name, call))
#define KEEPS_BUSY(fewest, name, call) assert_true(REACH(name, call).busy >= (fewest))

/* At this order, adding up the tasks' sums is a job of its own that is too short for all. */
static void assert_uses_all(reach found) {
    assert_int_equal(found.largest_job, THREADS);
    assert_true(2 * found.busy >= THREADS);
}

TEST(level_2_of_order_4000) {
    const int64_t n = ORDER;
    for (tsr_uplo uplo = TSR_LOWER; uplo <= TSR_UPPER; uplo++) {
        assert_uses_all(REACH("dsymv", tsr_dsymv(NULL, uplo, n, &one, a, n, b, 1, &one, c, 1)));
        assert_uses_all(
            REACH("ssymv", tsr_ssymv(NULL, uplo, n, &one_float, a, n, b, 1, &one_float, c, 1)));
    }
    for (tsr_op op = TSR_NO_TRANS; op <= TSR_TRANS; op++) {
        assert_uses_all(REACH("dtrmv", tsr_dtrmv(NULL, TSR_LOWER, op, TSR_UNIT, n, a, n, c, 1)));
        assert_uses_all(
            REACH("strmv", tsr_strmv(NULL, TSR_UPPER, op, TSR_NON_UNIT, n, a, n, c, 1)));
        assert_uses_all(REACH("dgemv", tsr_dgemv(NULL, op, n, n, &one, a, n, b, 1, &one, c, 1)));
        assert_uses_all(
            REACH("sgemv", tsr_sgemv(NULL, op, n, n, &one_float, a, n, b, 1, &one_float, c, 1)));
    }
}

static tsr_status gemv(tsr_op op, int64_t m, int64_t n) {
    return tsr_dgemv(NULL, op, m, n, &one, a, m, b, 1, &one, c, 1);
}

static tsr_status tbmv(int64_t n, int64_t k) {
    return tsr_dtbmv(NULL, TSR_LOWER, TSR_NO_TRANS, TSR_UNIT, n, k, a, k + 1, c, 1);
}

TEST(levels_1_and_2) {
    const int64_t n = ORDER;
    KEEPS_BUSY(NEARLY_ALL, "axpy", tsr_daxpy(NULL, LONG, &one, a, 1, c, 1));
    KEEPS_BUSY(NEARLY_ALL, "dot", tsr_ddot(NULL, LONG, a, 1, b, 1, c));
    KEEPS_BUSY(NEARLY_ALL, "gemv N, 8 rows", gemv(TSR_NO_TRANS, 8, LONG));
    KEEPS_BUSY(NEARLY_ALL, "gemv T, 8 columns", gemv(TSR_TRANS, LONG, 8));
    KEEPS_BUSY(NEARLY_ALL, "tbmv, k = 4", tbmv(LONG, 4));
    KEEPS_BUSY(NEARLY_ALL, "tbmv, k = 500", tbmv(100000, 500));
    KEEPS_BUSY(NEARLY_ALL, "ger", tsr_dger(NULL, n, n, &one, a, 1, b, 1, c, n));
    KEEPS_BUSY(NEARLY_ALL, "syr2", tsr_dsyr2(NULL, TSR_LOWER, n, &one, a, 1, b, 1, c, n));
    KEEPS_BUSY(10, "trsv",
               tsr_dtrsv(NULL, TSR_LOWER, TSR_NO_TRANS, TSR_UNIT, 2 * n, a, 2 * n, c, 1));
}

static tsr_status gemm(tsr_op op_of_a, int64_t m, int64_t n, int64_t k) {
    int64_t lda = op_of_a == TSR_TRANS ? k : m;
    return tsr_dgemm(NULL, op_of_a, TSR_NO_TRANS, m, n, k, &one, a, lda, b, k, &one, c, m);
}

TEST(narrow_products) {
    const int64_t n = 8192;
    KEEPS_BUSY(NEARLY_ALL, "gemm N, 4 columns", gemm(TSR_NO_TRANS, n, 4, n));
    KEEPS_BUSY(NEARLY_ALL, "gemm T, 4 columns", gemm(TSR_TRANS, n, 4, n));
    KEEPS_BUSY(NEARLY_ALL, "gemm, 16 by 16, deep", gemm(TSR_TRANS, 16, 16, 1000000));
    KEEPS_BUSY(NEARLY_ALL, "gemm, 128 by 4, deep", gemm(TSR_TRANS, 128, 4, 500000));
    KEEPS_BUSY(NEARLY_ALL, "symm, 8 columns",
               tsr_dsymm(NULL, TSR_LEFT, TSR_LOWER, n, 8, &one, a, n, b, n, &one, c, n));
    KEEPS_BUSY(
        NEARLY_ALL, "trsm, 128 columns",
        tsr_dtrsm(NULL, TSR_LEFT, TSR_LOWER, TSR_NO_TRANS, TSR_UNIT, n, 128, &one, a, n, c, n));
}

static tsr_status times_weights(int64_t rows, int64_t order) {
    tsr_tile input = {a, TSR_F32, TSR_ND, rows, order, order};
    tsr_tile weights = {b, TSR_BF16, TSR_NZ, order, order, order};
    tsr_tile output = {c, TSR_F32, TSR_ND, rows, order, order};
    return tsr_tile_matmul(NULL, &output, &input, &weights, NULL);
}

TEST(batches_extensions_and_tiles) {
    const int64_t n = 4096;
    const tsr_op plain = TSR_NO_TRANS;
    KEEPS_BUSY(NEARLY_ALL, "10,000 gemms of order 16",
               tsr_dgemm_strided_batched(NULL, plain, plain, 16, 16, 16, &one, a, 16, 256, b, 16,
                                         256, &one, c, 16, 256, 10000));
    KEEPS_BUSY(NEARLY_ALL, "geam",
               tsr_dgeam(NULL, TSR_TRANS, plain, n, n, &one, a, n, &one, b, n, c, n));
    KEEPS_BUSY(NEARLY_ALL, "f32 to an e4m3 tile",
               tsr_tile_copy(NULL, &(tsr_tile){c, TSR_E4M3, TSR_NZ, n, n, n},
                             &(tsr_tile){a, TSR_F32, TSR_ND, n, n, n}, TSR_OVERFLOW_SATURATE));
    KEEPS_BUSY(NEARLY_ALL, "one row times bf16 weights", times_weights(1, 2 * n));
    KEEPS_BUSY(NEARLY_ALL, "a square times bf16 weights", times_weights(n / 2, n / 2));
}

static void *map_zeros(void) {
    void *zeros = mmap(NULL, (size_t)1 << 30, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(zeros != MAP_FAILED);
    return zeros;
}

int main(void) {
    clear_settings();
    tsr_set_num_threads(NULL, THREADS);
    a = map_zeros();
    b = map_zeros();
    c = map_zeros();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(level_2_of_order_4000),
        cmocka_unit_test(levels_1_and_2),
        cmocka_unit_test(narrow_products),
        cmocka_unit_test(batches_extensions_and_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
