/* What the library says: the last error, the default error handlers and the log. */
#include "faults.h"
#include "harness/standard_blas.h"
#include "process.h"
#include "samples.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static tsr_status call_ssymv(tsr_handle handle, int64_t n, int64_t lda) {
    const float one = 1, a[25] = {0}, x[5] = {0};
    float y[5] = {0};
    return tsr_ssymv(handle, TSR_LOWER, n, &one, a, lda, x, 1, &one, y, 1);
}

static void *fail_on_another_thread(__attribute__((unused)) void *unused) {
    REQUIRE(strcmp(tsr_last_error(), "") == 0);
    REQUIRE(call_ssymv(NULL, -2, 1) == TSR_INVALID_ARGUMENT);
    puts(tsr_last_error());
    return NULL;
}

static void fail_on_two_threads(__attribute__((unused)) const void *unused) {
    REQUIRE(strcmp(tsr_last_error(), "") == 0);
    REQUIRE(call_ssymv(NULL, 5, 3) == TSR_INVALID_ARGUMENT);
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, fail_on_another_thread, NULL) == 0);
    pthread_join(thread, NULL);
    REQUIRE(call_ssymv(NULL, 5, 5) == TSR_SUCCESS);
    puts(tsr_last_error());
}

TEST(last_error_is_kept_per_thread_until_the_next_failure) {
    assert_string_equal(output_of_child(fail_on_two_threads, NULL),
                        "tsr_ssymv: n is -2, must be at least 0\n"
                        "tsr_ssymv: lda is 3, must be at least n = 5\n");
}

TEST(statuses_and_version_have_names) {
    assert_string_equal(tsr_status_string(TSR_SUCCESS), "success");
    assert_string_equal(tsr_status_string(TSR_INVALID_ARGUMENT), "invalid argument");
    assert_string_equal(tsr_status_string(TSR_OUT_OF_MEMORY), "out of memory");
    assert_non_null(tsr_status_string((tsr_status)99));
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", TSR_VERSION_MAJOR, TSR_VERSION_MINOR,
             TSR_VERSION_PATCH);
    assert_string_equal(tsr_version(), version);
}

static void commit_each_fault(const void *c) {
    struct small_call small;
    struct fault faults[MOST_FAULTS];
    small_call_init(&small, c);
    const struct call valid = small.call;
    const int count = list_faults(&small.call, faults);
    for (int i = 0; i < count; i++) {
        small.call = valid;
        *faults[i].argument = faults[i].value;
        call_library(&small.call);
    }
    REQUIRE(is_untouched(&small));
}

/* In row-major order the handler may be given another argument's number, and must swap it back. */
static void expect_one_line_for_each_fault(const struct test_case *c) {
    struct small_call small;
    struct fault faults[MOST_FAULTS];
    char name[SYMBOL_SIZE], lines[MOST_FAULTS * 80] = "";
    small_call_init(&small, c);
    name_for_handler(&small.call, name);
    const int count = c->entrance == NATIVE ? 0 : list_faults(&small.call, faults);
    for (int i = 0, used = 0; i < count; i++)
        used += snprintf(lines + used, sizeof lines - used,
                         "tessera: %s: argument %d has an illegal value\n", name,
                         faults[i].place + (c->entrance != FORTRAN));
    assert_string_equal(output_of_child(commit_each_fault, c), lines);
}

TEST(default_handlers_print_one_line_and_return) {
    for_each_entrance(expect_one_line_for_each_fault);
}

static void report_as_lapack_does(__attribute__((unused)) const void *unused) {
    xerbla_("DSYTRD_2STAGEand what follows it in memory", &(int){7}, strlen("DSYTRD_2STAGE"));
}

TEST(default_xerbla_reads_the_length_of_the_name) {
    assert_string_equal(output_of_child(report_as_lapack_does, NULL),
                        "tessera: DSYTRD_2STAGE: argument 7 has an illegal value\n");
}

static void call_with_log_variable(const void *c) {
    setenv("TESSERA_LOG", "1", 1);
    struct small_call small;
    small_call_init(&small, c);
    REQUIRE(call_library(&small.call) == TSR_SUCCESS);
}

static void expect_one_log_line(const struct test_case *c) {
    struct small_call small;
    char symbol[SYMBOL_SIZE], start[64];
    small_call_init(&small, c);
    call_symbol(&small.call, symbol);
    snprintf(start, sizeof start, "tessera: %s ", symbol);
    const char *log = output_of_child(call_with_log_variable, c);
    if (count_lines(log) != 1 || strncmp(log, start, strlen(start)) != 0 || !strstr(log, " n=5 "))
        fail_msg("%s logged \"%s\"", symbol, log);
}

TEST(each_entrance_logs_one_line_under_its_own_name) { for_each_entrance(expect_one_log_line); }

TEST(log_line_gives_flags_sizes_and_strides) {
    struct test_case c = plain_case(SYMV, TYPE_D, 5);
    c.entrance = FORTRAN;
    assert_string_equal(output_of_child(call_with_log_variable, &c),
                        "tessera: dsymv_ uplo=L n=5 lda=5 incx=1 incy=1\n");
    c = plain_case(TBMV_INTO, TYPE_C, 4);
    c.uplo = TSR_UPPER;
    c.trans = TSR_CONJ_TRANS;
    c.k = 2;
    c.incy = -3;
    assert_string_equal(
        output_of_child(call_with_log_variable, &c),
        "tessera: tsr_ctbmv_into uplo=U trans=C diag=N n=4 k=2 lda=3 incx=1 incy=-3\n");
    c = plain_case(GEMM, TYPE_S, 4);
    c.entrance = CBLAS_ROWS;
    c.wide = true;
    c.trans_b = TSR_TRANS;
    c.m = 3;
    c.k = 2;
    assert_string_equal(
        output_of_child(call_with_log_variable, &c),
        "tessera: cblas_sgemm_64 order=R transa=N transb=T m=3 n=4 k=2 lda=2 ldb=2 ldc=4\n");
}

/* The calls are told apart by n. */
static void switch_the_log(__attribute__((unused)) const void *unused) {
    tsr_handle handle = NULL;
    REQUIRE(tsr_create(&handle) == TSR_SUCCESS);
    call_ssymv(handle, 0, 5);
    tsr_set_log(NULL, 1);
    call_ssymv(handle, 1, 5); /* follows the process */
    tsr_set_log(handle, 0);
    call_ssymv(handle, 2, 5);
    call_ssymv(NULL, 3, 5);
    tsr_set_log(NULL, 0);
    tsr_set_log(handle, 2);
    call_ssymv(handle, 4, 5);
    call_ssymv(NULL, 5, 5);
    tsr_destroy(handle);
}

TEST(log_is_switched_for_a_handle_or_the_process) {
    assert_string_equal(output_of_child(switch_the_log, NULL),
                        "tessera: tsr_ssymv uplo=L n=1 lda=5 incx=1 incy=1\n"
                        "tessera: tsr_ssymv uplo=L n=3 lda=5 incx=1 incy=1\n"
                        "tessera: tsr_ssymv uplo=L n=4 lda=5 incx=1 incy=1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(last_error_is_kept_per_thread_until_the_next_failure),
        cmocka_unit_test(statuses_and_version_have_names),
        cmocka_unit_test(default_handlers_print_one_line_and_return),
        cmocka_unit_test(default_xerbla_reads_the_length_of_the_name),
        cmocka_unit_test(each_entrance_logs_one_line_under_its_own_name),
        cmocka_unit_test(log_line_gives_flags_sizes_and_strides),
        cmocka_unit_test(log_is_switched_for_a_handle_or_the_process),
    };
    clear_settings();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
