/* How little stack and scratch memory a call takes, and what it does without memory or threads. */
#include "../../src/runtime/arena.h"
#include "harness/draw.h"
#include "harness/suites.h"
#include "process.h"
#include "samples.h"
#include "scarcity.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MIB = 1 << 20 };

static void check_case(const struct test_case *c, void *target) { require_right(target, c); }

static void check_sample(int denials, int64_t percent, int64_t max_work) {
    struct target target = frugal_target(denials);
    const struct selection sample = {NULL, 3 + denials, percent, max_work, true};
    for_each_case(&sample, check_case, &target);
}

/* The calls without memory come first, while there is no scratch memory to reuse. */
static void call_on_small_stack(const void *isa) {
    setenv("TESSERA_ISA", isa, 1);
    setenv("TESSERA_LOG", "1", 1);
    const bool is_slow = strcmp(isa, "generic") == 0 || strcmp(isa, "nofma") == 0;
    const int step = is_slow ? by_effort(1, 4, 4) : 1;
    for (int denials = DENY_MAPPINGS; denials >= DENY_NOTHING; denials--) {
        check_sample(denials, 1, 2000000);
        const struct target target = frugal_target(denials);
        for (int index = denials % step; index < LARGE_CASES; index += step) {
            const struct test_case c = large_case(index);
            required_digest(&target, &c);
        }
    }
}

TEST(call_fits_in_48_kib_of_stack) {
    if (SANITIZED) {
        print_message("a sanitizer's frames are larger\n");
        skip();
    }
    const char *const instruction_sets[] = {INSTRUCTION_SETS};
    for (int i = 0; i < COUNT(instruction_sets); i++)
        output_of_child(call_on_small_stack, instruction_sets[i]);
}

struct shortage {
    int denials, index;
};

static void start_in_shortage(const void *argument) {
    const struct shortage *shortage = argument;
    const struct test_case c = large_case(shortage->index);
    const struct target deprived = frugal_target(shortage->denials);
    require_right(&deprived, &c);
    const uint64_t bits = required_digest(&deprived, &c);
    if (shortage->denials & DENY_THREADS) REQUIRE(count_threads() == 1);

    const struct target provided = frugal_target(DENY_NOTHING);
    require_right(&provided, &c);
    REQUIRE(required_digest(&provided, &c) == bits);
    REQUIRE(shortage->index >= THREADED_CASES || count_threads() > 1); /* the library tries again */
    printf("%s", scarcity.refusals ? "refused" : "");
}

/* In a sample, each kind of shortage starts at another case, so that they share the cases out. */
static void try_first_calls(int denials, int first) {
    const int step = by_effort(1, 4, 8);
    int tried = 0, refused = 0;
    for (int index = first % step; index < LARGE_CASES; index += step) {
        const char *output = output_of_child(start_in_shortage, &(struct shortage){denials, index});
        if (*output) assert_string_equal(output, "refused");
        if (*output) refused++;
        tried++;
    }
    assert_true(refused >= tried / 2);
}

TEST(first_call_is_right_without_threads) { try_first_calls(DENY_THREADS, 0); }

TEST(first_call_is_right_without_memory) {
    try_first_calls(DENY_MAPPINGS, 1);
    try_first_calls(DENY_HEAP, 2);
    try_first_calls(DENY_MAPPINGS | DENY_HEAP | DENY_THREADS, 3);
}

static void check_many_without_memory(__attribute__((unused)) const void *unused) {
    check_sample(DENY_MAPPINGS | DENY_HEAP, by_effort(20, 4, 1), 10000000);
    REQUIRE(scarcity.refusals > 0);
}

TEST(all_paths_are_right_without_memory) { run_silent_child(check_many_without_memory, NULL); }

/* A thread keeps its scratch memory, so each case gets a new one, and goes without first. */
static void *compare_with_and_without_memory(void *given) {
    struct test_case c = *(const struct test_case *)given;
    if (c.data == DATA_INTEGERS) c.data = DATA_REALS; /* whose sums show their order */
    c.threads = 1;
    const int refusals = scarcity.refusals;
    const struct target deprived = frugal_target(DENY_MAPPINGS);
    const uint64_t bits = required_digest(&deprived, &c);
    if (scarcity.refusals == refusals) return NULL;
    const struct target provided = frugal_target(DENY_NOTHING);
    char text[CASE_TEXT_SIZE];
    case_format(&c, text);
    if (required_digest(&provided, &c) != bits) printf("other bits: %s\n", text);
    return NULL;
}

static void compare_on_new_thread(const struct test_case *c, __attribute__((unused)) void *unused) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, compare_with_and_without_memory, (void *)c) == 0);
    pthread_join(thread, NULL);
}

/* A shape for each way in which level 2 uses memory, as the sample may miss the rarer ones. */
static void compare_each_use_of_memory(enum type type, int flags) {
    static const struct {
        enum routine routine;
        int64_t m, n, k, incx;
    } shapes[] = {
        {GEMV, 3, 70001, 0, 2},    {GEMV, 70001, 3, 0, 2},  {GEMV, 13, 9001, 0, -1},
        {GEMV, 310, 1201, 0, 3},   {GEMV, 9001, 37, 0, 2},  {GEMV, 310, 1201, 0, 1},
        {GBMV, 4001, 3803, 45, 2}, {SYMV, 0, 1301, 0, -2},  {SPMV, 0, 1101, 0, 2},
        {SBMV, 0, 4001, 90, 1},    {TRMV, 0, 1301, 0, 2},   {TPMV, 0, 1101, 0, -1},
        {TBMV, 0, 40001, 5, 1},    {TBMV, 0, 4001, 130, 3}, {TBMV_DIA, 0, 1201, 1100, 2},
        {TRSV, 0, 1101, 0, 2},     {TPSV, 0, 1101, 0, -1},  {TBSV, 0, 2001, 150, 3},
        {SYMM, 1301, 1, 0, 1},
    };
    for (int i = 0; i < COUNT(shapes); i++) {
        struct test_case c = plain_case(shapes[i].routine, type, shapes[i].n);
        if (shapes[i].m) c.m = shapes[i].m;
        c.k = c.kl = c.ku = shapes[i].k;
        c.incx = shapes[i].incx;
        c.seed = i + flags;
        set_flags(&c, flags + i);
        if (case_exists(&c)) compare_on_new_thread(&c, NULL);
    }
}

static void compare_many_without_memory(__attribute__((unused)) const void *unused) {
    const struct selection sample = {NULL, 9, by_effort(SANITIZED ? 3 : 15, 3, 1), 10000000, true};
    for_each_case(&sample, compare_on_new_thread, NULL);
    const int step = by_effort(SANITIZED ? ALL_FLAGS : 1, 5, ALL_FLAGS);
    for (enum type type = 0; type < TYPES; type++)
        for (int flags = 0; flags < ALL_FLAGS; flags += step)
            compare_each_use_of_memory(type, flags + 3 * (int)type);
    REQUIRE(scarcity.refusals > 0);
}

TEST(a_lack_of_memory_changes_no_bit) { run_silent_child(compare_many_without_memory, NULL); }

static void fail_without_memory(__attribute__((unused)) const void *unused) {
    tsr_handle handle = NULL;
    scarcity.denied = DENY_HEAP;
    REQUIRE(tsr_create(&handle) == TSR_OUT_OF_MEMORY && !handle);
    REQUIRE(tsr_set_num_threads(NULL, -1) == TSR_INVALID_ARGUMENT);
    REQUIRE(tsr_last_error() != NULL);
}

TEST(failures_are_reported_without_memory) { run_silent_child(fail_without_memory, NULL); }

/* Level 2 may hold a vector for each of 64 tasks and copies of its own, in huge pages. */
static void measure_scratch(const void *argument) {
    const struct test_case *c = argument;
    const struct target target = frugal_target(DENY_NOTHING);
    required_digest(&target, c);
    const int64_t allowed =
        traits_of(c)->level3 ? c->threads * 32 * MIB : 68 * c->n * element_bytes(c->type) + 8 * MIB;
    if (scarcity.most_mapped > allowed)
        printf("mapped %.1f MiB", (double)scarcity.most_mapped / MIB);
}

TEST(scratch_memory_is_bounded) {
    static const struct {
        enum routine routine;
        int64_t side, m, n, k;
    } shapes[] = {
        {SYMV, .n = 2500},
        {TRMV, .n = 2500},
        {TBMV, .n = 20000, .k = 200},
        {SYMM, TSR_LEFT, .m = 2600, .n = 64},
        {SYMM, TSR_RIGHT, .m = 16, .n = 2600},
        {SYMM, TSR_LEFT, .m = 1700, .n = 300},
        {HEMM, TSR_LEFT, .m = 260, .n = 9000},
        {HEMM, TSR_RIGHT, .m = 9000, .n = 260},
        {GEMM, .m = 40, .n = 40, .k = 60000},
        {GEMM, .m = 20, .n = 9000, .k = 260},
        {HER2K, .n = 1600, .k = 40},
        {TRMM, TSR_RIGHT, .m = 9000, .n = 260},
        {TRSM, TSR_LEFT, .m = 260, .n = 9000},
        {TRSM, TSR_LEFT, .m = 2100, .n = 16},
    };
    for (int i = 0; i < COUNT(shapes); i += by_effort(1, 1, 4)) {
        struct test_case c = plain_case(shapes[i].routine, TYPE_Z, shapes[i].n);
        c.side = shapes[i].side;
        c.m = shapes[i].m;
        c.k = shapes[i].k;
        c.threads = 1;
        run_silent_child(measure_scratch, &c);
    }
}

static void *compute_twice(__attribute__((unused)) void *unused) {
    const struct target target = frugal_target(DENY_NOTHING);
    int64_t mapped[2];
    for (int round = 0; round < 2; round++) {
        for (int index = 0; index < LARGE_CASES; index += by_effort(1, 1, 4)) {
            const struct test_case c = large_case(index);
            required_digest(&target, &c);
        }
        mapped[round] = scarcity.mapped;
    }
    REQUIRE(mapped[0] > 0 && mapped[1] == mapped[0]);
    return NULL;
}

static void compute_on_a_passing_thread(__attribute__((unused)) const void *unused) {
    tsr_set_num_threads(NULL, 1);
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, compute_twice, NULL) == 0);
    pthread_join(thread, NULL);
    REQUIRE(scarcity.mapped == 0);
}

TEST(scratch_memory_is_reused_and_freed_with_its_thread) {
    run_silent_child(compute_on_a_passing_thread, NULL);
}

static void compute_with_scratch(__attribute__((unused)) void *unused) {
    const struct target target = frugal_target(DENY_NOTHING);
    struct test_case c = plain_case(TRSM, TYPE_D, 170);
    c.m = 301;
    c.threads = 1;
    require_right(&target, &c);
    REQUIRE(scarcity.mapped > 0);
}

/* Destructors run in the order of their keys, so the library's has run before this one. */
static void *compute_now_and_while_ending(__attribute__((unused)) void *unused) {
    compute_with_scratch(NULL);
    static pthread_key_t key;
    REQUIRE(pthread_key_create(&key, compute_with_scratch) == 0);
    REQUIRE(pthread_setspecific(key, &key) == 0);
    return NULL;
}

static void compute_in_a_destructor(__attribute__((unused)) const void *unused) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, compute_now_and_while_ending, NULL) == 0);
    pthread_join(thread, NULL);
    REQUIRE(scarcity.mapped == 0);
}

TEST(call_from_an_ending_thread_leaves_no_scratch_memory) {
    run_silent_child(compute_in_a_destructor, NULL);
}

static char *take_and_fill(arena *own, size_t bytes, char filler) {
    char *piece = tsri_take(own, bytes);
    REQUIRE(piece && (uintptr_t)piece % 4096 == 0);
    return memset(piece, filler, bytes);
}

static bool is_full_of(const char *piece, size_t bytes, char filler) {
    return piece[0] == filler && memcmp(piece, piece + 1, bytes - 1) == 0;
}

/* As a factorisation would hold its memory while it calls the BLAS. */
static void hold_pieces_across_a_call(__attribute__((unused)) const void *unused) {
    enum { SMALL = 1000, LARGE = 3 * MIB, MOST_KEPT = 32 * MIB };
    arena *own = tsri_own_arena();
    char *small = take_and_fill(own, SMALL, 's');
    char *large = take_and_fill(own, LARGE, 'l');
    scarcity.denied = DENY_MAPPINGS;
    REQUIRE(!tsri_take(own, LARGE));
    scarcity.denied = DENY_NOTHING;
    compute_with_scratch(NULL);
    REQUIRE(is_full_of(small, SMALL, 's') && is_full_of(large, LARGE, 'l'));

    /* Releasing the first piece releases them all, and a thread keeps only so much. */
    REQUIRE(tsri_take(own, 2 * MOST_KEPT));
    tsri_release(own, small);
    REQUIRE(scarcity.mapped <= MOST_KEPT);
    REQUIRE(tsri_take(own, SMALL) == small && tsri_take(own, LARGE) == large);
}

TEST(held_scratch_memory_outlasts_calls_and_refusals) {
    run_silent_child(hold_pieces_across_a_call, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(call_fits_in_48_kib_of_stack),
        cmocka_unit_test(first_call_is_right_without_threads),
        cmocka_unit_test(first_call_is_right_without_memory),
        cmocka_unit_test(all_paths_are_right_without_memory),
        cmocka_unit_test(a_lack_of_memory_changes_no_bit),
        cmocka_unit_test(failures_are_reported_without_memory),
        cmocka_unit_test(scratch_memory_is_bounded),
        cmocka_unit_test(scratch_memory_is_reused_and_freed_with_its_thread),
        cmocka_unit_test(call_from_an_ending_thread_leaves_no_scratch_memory),
        cmocka_unit_test(held_scratch_memory_outlasts_calls_and_refusals),
    };
    clear_settings();
    setenv("TESSERA_NUM_THREADS", "3", 1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
