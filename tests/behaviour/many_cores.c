/* How many of 64 threads a large call keeps busy, as its task counts tell. The linker's --wrap puts
 * a ledger in the place of the pool, so no task runs and nothing is timed. A job lasts as many
 * rounds as its tasks need, all taken to be equal. Work outside any job is not counted. */
#include "harness/must.h"
#include "process.h"
#include "runtime/team.h"

#include <sys/mman.h>

enum { THREADS = 64, ALL = 56 }; /* less an eighth, for rounds that are not full */
enum { LONG = 10000000, ORDER = 8192 };

static double total_work, total_span;
static double *a, *b, *c; /* zeros */
static const double one = 1;

__typeof__(tsri_run) __wrap_tsri_run;

void __wrap_tsri_run(execution *e, const job *work) {
    int threads = tsri_threads_worth(e, work->nanoseconds);
    int rounds = (work->tasks + threads - 1) / threads;
    total_work += (double)work->nanoseconds;
    total_span += (double)work->nanoseconds * rounds / work->tasks;
}

static void keeps_busy(int fewest, const char *call, tsr_status status) {
    double busy = total_span > 0 ? total_work / total_span : 1;
    total_work = total_span = 0;
    print_message("%2.0f  %s\n", busy, call);
    assert_int_equal(status, TSR_SUCCESS);
    assert_true(busy >= fewest);
}

static tsr_status gemv(tsr_op op, int64_t m, int64_t n) {
    return tsr_dgemv(NULL, op, m, n, &one, a, m, b, 1, &one, c, 1);
}

static tsr_status tbmv(int64_t n, int64_t k) {
    return tsr_dtbmv(NULL, TSR_LOWER, TSR_NO_TRANS, TSR_UNIT, n, k, a, k + 1, c, 1);
}

static tsr_status gemm(tsr_op op_of_a, int64_t m, int64_t n, int64_t k) {
    int64_t lda = op_of_a == TSR_TRANS ? k : m;
    return tsr_dgemm(NULL, op_of_a, TSR_NO_TRANS, m, n, k, &one, a, lda, b, k, &one, c, m);
}

static tsr_status symm(int64_t m, int64_t n) {
    return tsr_dsymm(NULL, TSR_LEFT, TSR_LOWER, m, n, &one, a, m, b, m, &one, c, m);
}

static tsr_status trsm(int64_t m, int64_t n) {
    return tsr_dtrsm(NULL, TSR_LEFT, TSR_LOWER, TSR_NO_TRANS, TSR_UNIT, m, n, &one, a, m, c, m);
}

static tsr_status times_weights(int64_t rows) {
    tsr_tile input = {a, TSR_F32, TSR_ND, rows, ORDER, ORDER};
    tsr_tile weights = {b, TSR_BF16, TSR_NZ, ORDER, ORDER, ORDER};
    tsr_tile output = {c, TSR_F32, TSR_ND, rows, ORDER, ORDER};
    return tsr_tile_matmul(NULL, &output, &input, &weights, NULL);
}

TEST(level_1) {
    keeps_busy(ALL, "axpy", tsr_daxpy(NULL, LONG, &one, a, 1, c, 1));
    keeps_busy(ALL, "dot", tsr_ddot(NULL, LONG, a, 1, b, 1, c));
}

TEST(level_2) {
    const int64_t n = ORDER;
    keeps_busy(ALL, "gemv N, square", gemv(TSR_NO_TRANS, n, n));
    keeps_busy(ALL, "gemv T, square", gemv(TSR_TRANS, n, n));
    keeps_busy(ALL, "gemv N, 8 rows", gemv(TSR_NO_TRANS, 8, LONG));
    keeps_busy(ALL, "gemv T, 8 columns", gemv(TSR_TRANS, LONG, 8));
    keeps_busy(ALL, "symv", tsr_dsymv(NULL, TSR_LOWER, n, &one, a, n, b, 1, &one, c, 1));
    keeps_busy(ALL, "trmv", tsr_dtrmv(NULL, TSR_LOWER, TSR_NO_TRANS, TSR_UNIT, n, a, n, c, 1));
    keeps_busy(ALL, "tbmv, k = 4", tbmv(LONG, 4));
    keeps_busy(ALL, "tbmv, k = 500", tbmv(100000, 500));
    keeps_busy(ALL, "ger", tsr_dger(NULL, n, n, &one, a, 1, b, 1, c, n));
    keeps_busy(ALL, "syr2", tsr_dsyr2(NULL, TSR_LOWER, n, &one, a, 1, b, 1, c, n));
    keeps_busy(12, "trsv", tsr_dtrsv(NULL, TSR_LOWER, TSR_NO_TRANS, TSR_UNIT, n, a, n, c, 1));
}

TEST(level_3) {
    const int64_t n = ORDER;
    keeps_busy(ALL, "gemm, square", gemm(TSR_NO_TRANS, n, n, n));
    keeps_busy(ALL, "gemm N, 4 columns", gemm(TSR_NO_TRANS, n, 4, n));
    keeps_busy(ALL, "gemm T, 4 columns", gemm(TSR_TRANS, n, 4, n));
    keeps_busy(ALL, "gemm, 16 by 16, deep", gemm(TSR_TRANS, 16, 16, 1000000));
    keeps_busy(ALL, "gemm, 128 by 4, deep", gemm(TSR_TRANS, 128, 4, 500000));
    keeps_busy(ALL, "symm, square", symm(n, n));
    keeps_busy(ALL, "symm, 8 columns", symm(n, 8));
    keeps_busy(ALL, "syrk", tsr_dsyrk(NULL, TSR_LOWER, TSR_NO_TRANS, n, n, &one, a, n, &one, c, n));
    keeps_busy(ALL, "trsm, square", trsm(n, n));
    keeps_busy(ALL, "trsm, 128 columns", trsm(n, 128));
}

TEST(batches_extensions_and_tiles) {
    const int64_t n = ORDER;
    const tsr_op plain = TSR_NO_TRANS;
    keeps_busy(ALL, "10,000 gemms of order 16",
               tsr_dgemm_strided_batched(NULL, plain, plain, 16, 16, 16, &one, a, 16, 256, b, 16,
                                         256, &one, c, 16, 256, 10000));
    keeps_busy(ALL, "geam", tsr_dgeam(NULL, TSR_TRANS, plain, n, n, &one, a, n, &one, b, n, c, n));
    keeps_busy(ALL, "f32 to an e4m3 tile",
               tsr_tile_copy(NULL, &(tsr_tile){c, TSR_E4M3, TSR_NZ, n, n, n},
                             &(tsr_tile){a, TSR_F32, TSR_ND, n, n, n}, TSR_OVERFLOW_SATURATE));
    keeps_busy(ALL, "one row times bf16 weights", times_weights(1));
    keeps_busy(ALL, "a square times bf16 weights", times_weights(n));
}

static double *map_zeros(void) {
    void *zeros = mmap(NULL, (size_t)1 << 30, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (zeros == MAP_FAILED) give_up("mmap");
    return zeros;
}

int main(void) {
    clear_settings();
    tsr_set_num_threads(NULL, THREADS);
    a = map_zeros();
    b = map_zeros();
    c = map_zeros();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(level_1),
        cmocka_unit_test(level_2),
        cmocka_unit_test(level_3),
        cmocka_unit_test(batches_extensions_and_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
