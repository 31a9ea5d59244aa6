/* Thread counts and instruction sets: defaults, variables, handles and nonsense. */
#include "process.h"
#include "samples.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VARIABLES(...) ((const char *const[]){__VA_ARGS__, NULL})

static void set_variables(const char *const *names_and_values) {
    for (; *names_and_values; names_and_values += 2)
        setenv(names_and_values[0], names_and_values[1], 1);
}

/* Prints the settings after several calls, so that a repeated warning would show. */
static void print_threads(const void *variables) {
    set_variables(variables);
    const struct test_case c = plain_case(SYMV, TYPE_D, 9);
    require_right(&host_target, &c);
    printf("%d from %s\n", tsr_get_num_threads(NULL), tsr_num_threads_reason(NULL));
}

static void print_isa(const void *variables) {
    set_variables(variables);
    const struct test_case c = plain_case(SYMV, TYPE_D, 9);
    require_right(&host_target, &c);
    printf("%s from %s\n", tsr_isa(), tsr_isa_reason());
}

/* A count of 1 passes any cap, so it shows which variable was read. */
TEST(thread_variables_have_an_order_of_precedence) {
    const char *const names[] = {"TESSERA_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS",
                                 "OMP_NUM_THREADS"};
    for (int first = 0; first < COUNT(names); first++) {
        const char *variables[2 * COUNT(names) + 1] = {NULL};
        for (int i = first; i < COUNT(names); i++) {
            variables[2 * (i - first)] = names[i];
            variables[2 * (i - first) + 1] = i > first ? "2" : i == 3 ? "1,2" : "1";
        }
        char expected[64];
        snprintf(expected, sizeof expected, "1 from %s\n", names[first]);
        assert_string_equal(output_of_child(print_threads, variables), expected);
    }
}

TEST(only_our_own_variable_may_exceed_the_processors) {
    char by_default[128];
    snprintf(by_default, sizeof by_default, "%s", output_of_child(print_threads, VARIABLES(NULL)));
    const char *const others[] = {"OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"};
    for (int i = 0; i < COUNT(others); i++)
        assert_string_equal(output_of_child(print_threads, VARIABLES(others[i], "1024")),
                            by_default);
    assert_string_equal(output_of_child(print_threads, VARIABLES("TESSERA_NUM_THREADS", "1024")),
                        "1024 from TESSERA_NUM_THREADS\n");
}

TEST(empty_variable_counts_as_unset) {
    assert_string_equal(output_of_child(print_threads, VARIABLES("TESSERA_NUM_THREADS", "",
                                                                 "OMP_NUM_THREADS", "1")),
                        "1 from OMP_NUM_THREADS\n");
}

static void expect_warning_and_default(void (*print)(const void *), const char *name,
                                       const char *value) {
    char by_default[128];
    snprintf(by_default, sizeof by_default, "%s", output_of_child(print, VARIABLES(NULL)));
    const char *output = output_of_child(print, VARIABLES(name, value));
    if (count_lines(output) != 2 || strncmp(output, "tessera: ", strlen("tessera: ")) != 0 ||
        !strstr(output, name) || strcmp(strchr(output, '\n') + 1, by_default) != 0)
        fail_msg("%s=%s gave \"%s\"", name, value, output);
}

TEST(nonsense_gets_one_warning_and_the_default) {
    const char *const counts[] = {"0",   "-3", "many", "2x", "1.5", "1025", "99999999999999999999",
                                  "2\n3"};
    for (int i = 0; i < COUNT(counts); i++) {
        expect_warning_and_default(print_threads, "TESSERA_NUM_THREADS", counts[i]);
        expect_warning_and_default(print_threads, "OMP_NUM_THREADS", counts[i]);
    }
    expect_warning_and_default(print_threads, "TESSERA_LOG", "perhaps");
    expect_warning_and_default(print_threads, "TESSERA_BATCH_INVARIANT", "2");
    expect_warning_and_default(print_threads, "TESSERA_WGMMA", "yes");
    expect_warning_and_default(print_isa, "TESSERA_ISA", "avx3");
}

TEST(instruction_set_can_be_chosen_if_it_runs_here) {
    assert_string_equal(output_of_child(print_isa, VARIABLES("TESSERA_ISA", "generic")),
                        "generic from TESSERA_ISA\n");
#if defined(__x86_64__)
    expect_warning_and_default(print_isa, "TESSERA_ISA", "neon");
#else
    expect_warning_and_default(print_isa, "TESSERA_ISA", "avx2");
#endif
}

static void run_on_one_processor(__attribute__((unused)) const void *unused) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
    const struct test_case c = large_case(0);
    require_right(&host_target, &c);
    REQUIRE(tsr_get_num_threads(NULL) == 1 && count_threads() == 1);
    REQUIRE(strstr(tsr_num_threads_reason(NULL), "affinity"));
}

TEST(default_respects_the_affinity_mask) { run_silent_child(run_on_one_processor, NULL); }

static void set_counts(__attribute__((unused)) const void *unused) {
    setenv("TESSERA_NUM_THREADS", "3", 1);
    tsr_handle handle = NULL;
    REQUIRE(tsr_create(&handle) == TSR_SUCCESS && tsr_get_num_threads(handle) == 3);
    REQUIRE(tsr_set_num_threads(NULL, 5) == TSR_SUCCESS && tsr_get_num_threads(handle) == 5);
    REQUIRE(tsr_set_num_threads(handle, 1024) == TSR_SUCCESS);
    REQUIRE(tsr_get_num_threads(handle) == 1024 && tsr_get_num_threads(NULL) == 5);

    REQUIRE(tsr_set_num_threads(handle, -1) == TSR_INVALID_ARGUMENT);
    REQUIRE(tsr_set_num_threads(handle, 1025) == TSR_INVALID_ARGUMENT);
    REQUIRE(strstr(tsr_last_error(), "tsr_set_num_threads: threads is 1025"));
    REQUIRE(tsr_get_num_threads(handle) == 1024);

    REQUIRE(tsr_set_num_threads(handle, 0) == TSR_SUCCESS && tsr_get_num_threads(handle) == 5);
    REQUIRE(tsr_set_num_threads(NULL, 0) == TSR_SUCCESS && tsr_get_num_threads(handle) == 3);
    REQUIRE(strcmp(tsr_num_threads_reason(handle), "TESSERA_NUM_THREADS") == 0);
    REQUIRE(tsr_destroy(handle) == TSR_SUCCESS && tsr_destroy(NULL) == TSR_SUCCESS);
    REQUIRE(tsr_create(NULL) == TSR_INVALID_ARGUMENT);
}

TEST(handle_follows_the_process_until_it_has_its_own_count) { run_silent_child(set_counts, NULL); }

static void count_threads_used(const void *index) {
    setenv("TESSERA_NUM_THREADS", "8", 1);
    const struct test_case c = large_case(*(const int *)index);
    struct target target = host_target;
    REQUIRE(tsr_create(&target.handle) == TSR_SUCCESS);
    for (int threads = 1; threads <= 2; threads++) {
        tsr_set_num_threads(target.handle, threads);
        required_digest(&target, &c);
        REQUIRE(count_threads() == threads);
    }
}

TEST(large_call_uses_as_many_threads_as_its_handle_allows) {
    for (int index = 0; index < THREADED_CASES; index++)
        run_silent_child(count_threads_used, &index);
}

static void set_batch_invariance(__attribute__((unused)) const void *unused) {
    tsr_handle handle = NULL;
    REQUIRE(tsr_create(&handle) == TSR_SUCCESS && !tsr_get_batch_invariant(handle));
    REQUIRE(tsr_set_batch_invariant(NULL, 2) == TSR_SUCCESS &&
            tsr_get_batch_invariant(handle) == 1);
    REQUIRE(tsr_set_batch_invariant(handle, 0) == TSR_SUCCESS);
    REQUIRE(!tsr_get_batch_invariant(handle) && tsr_get_batch_invariant(NULL));
    tsr_set_batch_invariant(handle, 1);
    tsr_set_batch_invariant(NULL, 0);
    REQUIRE(tsr_get_batch_invariant(handle) && !tsr_get_batch_invariant(NULL));
    tsr_destroy(handle);
}

/* A^T B with a lone column is the shape that otherwise takes dot products. */
static void compare_column_with_batch(const void *variables) {
    enum { M = 200, N = 40, K = 700 };
    static float a[K * M], b[K * N], batch[M * N], alone[M];
    const float one = 1, zero = 0;
    set_variables(variables);
    for (int i = 0; i < K * M; i++) a[i] = b[i % (K * N)] = 1 / (float)(1 + i % 97);
    REQUIRE(!tsr_sgemm(NULL, TSR_TRANS, TSR_NO_TRANS, M, N, K, &one, a, K, b, K, &zero, batch, M));
    REQUIRE(!tsr_sgemm(NULL, TSR_TRANS, TSR_NO_TRANS, M, 1, K, &one, a, K, b, K, &zero, alone, M));
    for (int i = 0; i < M; i++) REQUIRE(alone[i] == batch[i]);
    REQUIRE(tsr_get_batch_invariant(NULL));
}

TEST(batch_invariance_is_set_by_a_variable_for_the_process_or_for_a_handle) {
    run_silent_child(set_batch_invariance, NULL);
    run_silent_child(compare_column_with_batch, VARIABLES("TESSERA_BATCH_INVARIANT", "1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thread_variables_have_an_order_of_precedence),
        cmocka_unit_test(only_our_own_variable_may_exceed_the_processors),
        cmocka_unit_test(empty_variable_counts_as_unset),
        cmocka_unit_test(nonsense_gets_one_warning_and_the_default),
        cmocka_unit_test(instruction_set_can_be_chosen_if_it_runs_here),
        cmocka_unit_test(default_respects_the_affinity_mask),
        cmocka_unit_test(handle_follows_the_process_until_it_has_its_own_count),
        cmocka_unit_test(large_call_uses_as_many_threads_as_its_handle_allows),
        cmocka_unit_test(batch_invariance_is_set_by_a_variable_for_the_process_or_for_a_handle),
    };
    clear_settings();
    unsetenv("TESSERA_ISA");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
