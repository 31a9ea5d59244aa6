/* Batches of small products. */
#include "batched/trial.h"
#include "cuda/family_checks.h"
#include "harness/draw.h"

enum { LITTLE_SHARED_MEMORY = 2 }; /* the stand-in's third device */

struct batch_sizes {
    int64_t m, n, k, count;
};

static struct batch_case batch_of(enum routine routine, enum type type, struct batch_sizes s,
                                  int turn) {
    struct batch_case b = {plain_case(routine, type, s.n), STRIDED, s.count, 1};
    b.c.m = s.m;
    b.c.k = takes(&b.c, 'k') ? s.k : 0;
    b.c.pad_a = turn % 2;
    b.c.pad_c = turn % 3;
    b.c.data = DATA_INTEGERS;
    b.c.given_workspace = true;
    b.c.seed = turn;
    set_flags(&b.c, turn);
    return b;
}

static void check_members(tsr_handle h, struct batch_case b) {
    const struct target target = device_target(h);
    const struct verdict verdict = batch_check(&target, &b);
    char text[CASE_TEXT_SIZE];
    case_format(&b.c, text);
    if (!passed(&verdict)) fail_msg("%s: %s", text, verdict.problem);
}

TEST(every_kernel_steps_through_more_items_than_the_grid_holds) {
    tsr_handle h = new_handle_of_one_block(ONE_MULTIPROCESSOR);
    for (enum type type = 0; type < TYPES; type++) {
        stand_in_forget_calls();
        check_batch(h, GEMM, type, 3, 300);
        check_batch(h, GEMM, type, 33, 7);
        assert_module_has_run("members", type);
    }
    assert_ok(tsr_destroy(h));
}

/* They have crews of few and of many gangs, a last block with crews to spare, and one slice or
 * several, of which the last is short. */
TEST(staged_members_are_exact_with_every_pair_of_transposes) {
    static const struct batch_sizes shapes[] = {
        {9, 7, 5, 35}, {64, 1, 9, 9}, {2, 64, 33, 5}, {33, 17, 75, 5}, {8, 2, 300, 19}};
    enum { PAIRS = 9 };
    tsr_handle h = new_handle(LITTLE_SHARED_MEMORY);
    for (enum type type = 0; type < TYPES; type++) {
        for (int turn = 0; turn < PAIRS * COUNT(shapes); turn++) {
            struct batch_case b = batch_of(GEMM, type, shapes[turn / PAIRS], turn);
            b.form = turn % 4 == 0 ? LISTED : STRIDED;
            stand_in_forget_calls();
            check_members(h, b);
            assert_int_equal(stand_in_calls("multiply_staged_members"), 1);
        }
    }
    assert_ok(tsr_destroy(h));
}

static void check_method(tsr_handle h, enum type type, struct batch_sizes s, bool staged) {
    stand_in_forget_calls();
    check_members(h, batch_of(GEMM, type, s, (int)(s.m + s.k + type)));
    assert_int_equal(stand_in_calls("multiply_staged_members"), staged);
}

TEST(only_members_of_middling_size_are_staged) {
    tsr_handle h = new_handle(LITTLE_SHARED_MEMORY);
    for (enum type type = 0; type < TYPES; type++) {
        check_method(h, type, (struct batch_sizes){4, 4, 4, 70}, false);
        check_method(h, type, (struct batch_sizes){4, 4, 5, 70}, type != TYPE_Z);
        check_method(h, type, (struct batch_sizes){7, 1, 1, 70}, type != TYPE_Z);
        check_method(h, type, (struct batch_sizes){8, 1, 1, 70}, true);
        check_method(h, type, (struct batch_sizes){64, 64, 67, 2}, true);
        check_method(h, type, (struct batch_sizes){65, 64, 3, 2}, false);
    }
    assert_ok(tsr_destroy(h));
}

TEST(a_symmetric_factor_comes_straight_from_memory) {
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (int turn = 0; turn < 4; turn++) {
        stand_in_forget_calls();
        check_members(h, batch_of(SYMM, TYPE_D, (struct batch_sizes){19, 11, 0, 3}, turn));
        check_members(h, batch_of(HEMM, TYPE_C, (struct batch_sizes){19, 11, 0, 3}, turn));
        assert_int_equal(stand_in_calls("multiply_small_members"), 2);
    }
    assert_ok(tsr_destroy(h));
}

TEST(factors_of_zero_and_one_on_the_device_are_obeyed) {
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (enum type type = 0; type < TYPES; type++) {
        for (int turn = 0; turn < 2 * 3 * 3; turn++) {
            const int64_t n = turn % 2 ? 3 : 13;
            struct batch_case b = batch_of(GEMM, type, (struct batch_sizes){n, n, n, 2}, turn);
            b.c.device_scalars = true;
            b.c.alpha = turn / 2 % 3;
            b.c.beta = turn / 6;
            check_members(h, b);
        }
    }
    assert_ok(tsr_destroy(h));
}

/* Runs the batch on both back ends, with both in batch-invariant mode. */
static bool has_bits_of_cpu(tsr_handle h, const struct batch_case *b, char problem[PROBLEM_SIZE]) {
    const struct target cpu = host_target;
    const struct target device = device_target(h);
    struct prepared on_cpu = batch_prepare(&cpu, b, true);
    struct prepared on_device = batch_prepare(&device, b, true);
    assert_ok(tsr_set_batch_invariant(NULL, 1));
    assert_ok(tsr_set_batch_invariant(h, 1));
    assert_ok(batch_run(&on_cpu));
    assert_ok(batch_run(&on_device));
    assert_ok(tsr_set_batch_invariant(NULL, 0));

    const struct stack *wanted = &on_device.stacks[0][ROLE_OUT];
    assert_int_equal(wanted->size, on_cpu.stacks[0][ROLE_OUT].size);
    cpu.download(&on_cpu.stacks[0][ROLE_OUT].block, wanted->bytes, wanted->size);
    const bool matches = batch_matches(&on_device, -1, problem);
    batch_release(&on_cpu);
    batch_release(&on_device);
    return matches;
}

/* The integers have zeros of both signs. */
TEST(batch_invariant_real_members_have_the_bits_of_the_cpu) {
    static const struct batch_sizes shapes[] = {
        {4, 3, 1, 40}, {13, 9, 1, 9}, {35, 9, 256, 2}, {2, 3, 258, 3}, {9, 5, 530, 2}};
    tsr_handle h = new_handle(LIKE_AN_H100);
    for (int turn = 0; turn < 2 * 2 * 3 * COUNT(shapes); turn++) {
        const enum type type = turn % 2 ? TYPE_D : TYPE_S;
        struct batch_case b = batch_of(GEMM, type, shapes[turn / 12], turn);
        b.c.data = turn / 2 % 2 ? DATA_REALS : DATA_INTEGERS;
        b.c.beta = turn / 4 % 3;
        char problem[PROBLEM_SIZE];
        if (!has_bits_of_cpu(h, &b, problem)) fail_msg("turn %d: %s", turn, problem);
    }
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(every_kernel_steps_through_more_items_than_the_grid_holds),
        CUDA_TEST(staged_members_are_exact_with_every_pair_of_transposes),
        CUDA_TEST(only_members_of_middling_size_are_staged),
        CUDA_TEST(a_symmetric_factor_comes_straight_from_memory),
        CUDA_TEST(factors_of_zero_and_one_on_the_device_are_obeyed),
        CUDA_TEST(batch_invariant_real_members_have_the_bits_of_the_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
