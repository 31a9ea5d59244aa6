/* A program that was written for OpenBLAS, on libblas.so.3. It has only Fortran's error handler. */
#include "process.h"

#include <cblas.h>
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tessera.h>

void domatcopy_(const char *order, const char *trans, const int *m, const int *n,
                const double *alpha, const double *a, const int *lda, double *b, const int *ldb);
void zgeadd_(const int *m, const int *n, const void *alpha, const void *a, const int *lda,
             const void *beta, void *c, const int *ldc);
void dgemm_batch_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
                  const double *alpha, const double **a, const int *lda, const double **b,
                  const int *ldb, const double *beta, double **c, const int *ldc,
                  const int *group_count, const int *group_size);

static char heard[64];

void xerbla_(const char *name, const int *number, size_t name_length) {
    snprintf(heard, sizeof heard, "%.*s %d", (int)name_length, name, *number);
}

void xerbla_64_(const char *name, const int64_t *number, size_t name_length) {
    snprintf(heard, sizeof heard, "%.*s %d, wide", (int)name_length, name, (int)*number);
}

#define EXPECT_HEARD(call, words)                                                                  \
    do {                                                                                           \
        *heard = '\0';                                                                             \
        call;                                                                                      \
        assert_string_equal(heard, words);                                                         \
    } while (0)

/* The numbers are those of the equivalent Fortran call. */
TEST(cblas_error_reaches_xerbla) {
    const CBLAS_TRANSPOSE no = CblasNoTrans;
    double x = 7;
    float y = 7;
    EXPECT_HEARD(cblas_dgemm(CblasColMajor, no, no, -1, 1, 1, 1, &x, 1, &x, 1, 0, &x, 1),
                 "DGEMM  3");
    EXPECT_HEARD(cblas_dgemm(CblasRowMajor, no, no, -1, 1, 1, 1, &x, 1, &x, 1, 0, &x, 1),
                 "DGEMM  4");
    EXPECT_HEARD(cblas_dgemv((CBLAS_LAYOUT)0, no, 1, 1, 1, &x, 1, &x, 1, 0, &x, 1), "DGEMV  0");
    EXPECT_HEARD(cblas_dgemv64_(CblasColMajor, no, 1, 1, 1, &x, 1, &x, 0, 0, &x, 1),
                 "DGEMV  8, wide");
    EXPECT_HEARD(cblas_sbgemm(CblasColMajor, no, no, 2, 1, 1, 1, NULL, 1, NULL, 1, 0, &y, 2),
                 "SBGEMM 8");
    EXPECT_HEARD(cblas_dgeadd(CblasRowMajor, 1, 2, 1, &x, 2, 1, &x, 1), "DGEADD 8");
    EXPECT_HEARD(cblas_domatcopy(CblasRowMajor, no, -1, 1, 1, &x, 1, &x, 1), "DOMATCOPY 3");
    EXPECT_HEARD(cblas_domatcopy(CblasColMajor, CblasTrans, 1, 2, 1, &x, 1, &x, 1), "DOMATCOPY 9");
    EXPECT_HEARD(cblas_dimatcopy(CblasColMajor, CblasTrans, 1, 2, 1, &x, 1, 1), "DIMATCOPY 8");
    assert_true(x == 7 && y == 7);
}

TEST(fortran_extensions_report_their_own_names) {
    const int one = 1, two = 2;
    double x = 7;
    EXPECT_HEARD(domatcopy_("X", "N", &one, &one, &x, &x, &one, &x, &one), "DOMATCOPY 1");
    EXPECT_HEARD(domatcopy_("R", "N", &one, &two, &x, &x, &one, &x, &two), "DOMATCOPY 7");
    const double *inputs[] = {&x};
    double *outputs[] = {&x};
    EXPECT_HEARD(dgemm_batch_("N", "X", &one, &one, &one, &x, inputs, &one, inputs, &one, &x,
                              outputs, &one, &one, &one),
                 "DGEMM_BATCH 2");
    assert_true(x == 7);
}

TEST(geadd_adds_in_either_order) {
    const double a[] = {1, 2, NAN, 3, 4, NAN};
    double c[] = {10, 20, 30, 40};
    cblas_dgeadd(CblasRowMajor, 2, 2, 2, a, 3, -1, c, 2);
    assert_memory_equal(c, ((double[]){-8, -16, -24, -32}), sizeof c);
    float unread[] = {NAN, NAN, 5};
    cblas_sgeadd(CblasRowMajor, 1, 2, 3, (float[]){1, 2}, 2, 0, unread, 2);
    assert_memory_equal(unread, ((float[]){3, 6, 5}), sizeof unread);
    double complex z[] = {1, I};
    zgeadd_(&(int){2}, &(int){1}, &(double complex){I}, (double complex[]){2, 3}, &(int){2},
            &(double complex){2}, z, &(int){2});
    assert_true(z[0] == 2 + 2 * I && z[1] == 5 * I);
}

static void multiply(void) {
    enum { N = 300 };
    static double a[N * N], c[N * N];
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, N, N, N, 1, a, N, a, N, 0, c, N);
}

static void set_threads(__attribute__((unused)) const void *unused) {
    const int by_default = openblas_get_num_threads();
    REQUIRE(by_default == openblas_get_num_procs() && by_default == tsr_get_num_threads(NULL));
    for (int threads = 1; threads <= 3; threads++) {
        openblas_set_num_threads(threads);
        multiply();
        REQUIRE(openblas_get_num_threads() == threads && count_threads() == threads);
    }
    tsr_set_num_threads(NULL, 5);
    REQUIRE(openblas_get_num_threads() == 5);
    goto_set_num_threads(1 << 20);
    REQUIRE(tsr_get_num_threads(NULL) == 1024);
    openblas_set_num_threads(-1);
    REQUIRE(openblas_get_num_threads() == by_default);
}

TEST(thread_calls_set_our_count) { run_silent_child(set_threads, NULL); }

static void describe(__attribute__((unused)) const void *unused) {
    char start[64];
    snprintf(start, sizeof start, "Tessera %s ", tsr_version());
    REQUIRE(strncmp(openblas_get_config(), start, strlen(start)) == 0);
    REQUIRE(strcmp(openblas_get_corename(), tsr_isa()) == 0);
    REQUIRE(openblas_get_parallel() == 1);
}

TEST(library_says_that_it_is_tessera) { run_silent_child(describe, NULL); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thread_calls_set_our_count),
        cmocka_unit_test(library_says_that_it_is_tessera),
        cmocka_unit_test(geadd_adds_in_either_order),
        cmocka_unit_test(cblas_error_reaches_xerbla),
        cmocka_unit_test(fortran_extensions_report_their_own_names),
    };
    clear_settings();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
