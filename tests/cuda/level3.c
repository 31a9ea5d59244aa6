/* What is peculiar to level 3 on the device: calls of many launches, factors of 0 that the host
 * cannot see, the batch-invariant mode, and the launches of a batch. */
#include "fixture.h"
#include "harness/draw.h"
#include "harness/equivalent.h"

#include <math.h>
#include <string.h>

static struct test_case sized(enum routine routine, enum type type, int64_t m, int64_t n,
                              int64_t k) {
    struct test_case c = plain_case(routine, type, n);
    c.m = m;
    c.k = k;
    return c;
}

static size_t workspace_for(const struct call *call) {
    size_t bytes = SIZE_MAX;
    assert_ok(tsr_begin_workspace_query(call->handle));
    assert_ok(call_library(call));
    assert_ok(tsr_end_workspace_query(call->handle, &bytes));
    return bytes;
}

/* In each, several launches write the output, and some of the products split their terms. */
static void for_each_chain(void (*visit)(tsr_handle h, struct test_case c)) {
    const struct test_case chains[] = {sized(TRSM, TYPE_S, 520, 2, 0),
                                       sized(TRMM, TYPE_D, 520, 1, 0),
                                       sized(HER2K, TYPE_C, 5, 5, 130)};
    for (int i = 0; i < COUNT(chains); i++) {
        tsr_handle h = new_handle(0);
        visit(h, chains[i]);
        assert_ok(tsr_destroy(h));
    }
}

static void refuse_each_launch(tsr_handle h, struct test_case c) {
    int late = 0;
    for (int turn = 0;; turn++) {
        struct product p;
        product_init(&p, h, c);
        stand_in_fail("cuLaunchKernel", turn, CUDA_ERROR_UNKNOWN);
        const tsr_status status = call_library(&p.call);
        const bool failed = stand_in_end_failure();
        if (!failed) {
            assert_ok(status);
            assert_right(&p);
        } else if (status == TSR_LAUNCH_FAILED) {
            assert_unwritten(&p);
        } else {
            assert_status(status, TSR_DEVICE_ERROR, NULL);
            assert_non_null(strstr(tsr_last_error(), "cannot launch a kernel"));
            assert_true(turn > 0);
            late++;
        }
        product_free(&p);
        if (!failed) break;
    }
    assert_true(late >= 2);
}

TEST(a_launch_refused_after_the_output_was_written_is_a_device_error) {
    for_each_chain(refuse_each_launch);
}

static void capture_chain(tsr_handle h, struct test_case c) {
    CUstream stream = stand_in_new_stream();
    assert_ok(tsr_set_stream(h, stream));
    c.device_scalars = true;
    struct product p;
    product_init(&p, h, c);
    const size_t bytes = workspace_for(&p.call);
    assert_true(bytes > 0);
    void *workspace = new_memory(h, bytes);
    assert_ok(tsr_set_workspace(h, workspace, bytes - 1));
    assert_status(call_library(&p.call), TSR_WORKSPACE_TOO_SMALL, NULL);
    assert_ok(tsr_set_workspace(h, workspace, bytes));

    stand_in_begin_capture(stream);
    assert_ok(call_library(&p.call));
    assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);
    assert_unwritten(&p);
    stand_in_launch_graph(stream);
    assert_right(&p);
    product_free(&p);
    assert_ok(tsr_free(h, workspace));
    assert_ok(tsr_set_stream(h, NULL));
    stand_in_free_stream(stream);
}

TEST(a_chain_knows_its_workspace_before_it_starts_and_can_be_captured) {
    for_each_chain(capture_chain);
}

/* A read of the freed factors would crash. */
static void check_unread(tsr_handle h, struct test_case c) {
    c.alpha = SCALAR_ZERO;
    for (int choice = 0; choice < 2 * 3; choice++) {
        c.device_scalars = choice % 2;
        c.beta = choice / 2;
        struct product p;
        product_init(&p, h, c);
        for (enum role role = ROLE_A; role <= ROLE_X; role++) {
            assert_ok(tsr_free(h, p.memory[role]));
            p.memory[role] = NULL;
        }
        assert_ok(call_library(&p.call));
        assert_right(&p);
        product_free(&p);
    }
}

TEST(an_alpha_of_zero_leaves_the_factors_unread) { for_each_chain(check_unread); }

/* Where a complex number could not lie, and with nothing after them. */
TEST(real_factors_on_the_device_are_read_as_reals) {
    tsr_handle h = new_handle(0);
    struct test_case c = sized(HERK, TYPE_Z, 9, 9, 4);
    c.device_scalars = true;
    struct product p;
    product_init(&p, h, c);
    const double values[] = {alpha_value(&c).re, beta_value(&c).re};
    double *factors = new_memory(h, sizeof values);
    assert_ok(tsr_upload(h, factors, values, sizeof values));
    p.call.alpha = factors;
    p.call.beta = factors + 1;
    assert_ok(call_library(&p.call));
    assert_right(&p);
    assert_ok(tsr_free(h, factors));
    product_free(&p);
    assert_ok(tsr_destroy(h));
}

/* Summing so many would take the emulator days, so this goes only as far as their split. */
TEST(the_number_of_terms_is_64_bit) {
    tsr_handle h = new_handle(0);
    struct product p;
    product_init(&p, h, sized(GEMM, TYPE_S, 1, 1, 1));
    size_t for_fewest = 0;
    for (int bits = 31; bits <= 33; bits++) {
        p.call.k = p.call.stride[ROLE_X] = (INT64_C(1) << bits) + 1;
        if (!for_fewest) for_fewest = workspace_for(&p.call);
        assert_true(for_fewest > 0);
        assert_true(workspace_for(&p.call) >= for_fewest);
    }
    product_free(&p);
    assert_ok(tsr_destroy(h));
}

static bool pieces_agree(tsr_handle h, const struct test_case *c) {
    const struct target whole = device_target(h);
    struct target piecewise = whole;
    piecewise.run = piecewise_target().run;
    const struct verdict one = trial_digest(&whole, c, ASKEW);
    const struct verdict other = trial_digest(&piecewise, c, ASKEW);
    assert_true(passed(&one) && passed(&other));
    return one.digest == other.digest;
}

/* The pieces take other regions than the whole, and some of them are done as their transposes. */
TEST(a_batch_invariant_element_ignores_the_other_rows_and_columns) {
    tsr_handle h = new_handle(0);
    for (enum type type = 0; type < TYPES; type++) {
        struct test_case c = sized(GEMM, type, 70, 68, 1100);
        set_flags(&c, 2 * type + 1);
        for (int invariant = 0; invariant < 2; invariant++) {
            assert_ok(tsr_set_batch_invariant(h, invariant));
            assert_int_equal(pieces_agree(h, &c), invariant);
        }
    }
    assert_ok(tsr_destroy(h));
}

static uint64_t digest_on(const struct target *target, const struct test_case *c) {
    const struct verdict verdict = trial_digest(target, c, ASKEW);
    if (!passed(&verdict)) fail_msg("%s", verdict.problem);
    return verdict.digest;
}

/* A device with many multiprocessors splits these terms, and one with a single one does not. The
 * default mode must differ, or the case would prove nothing. */
static void check_bits_of_cpu(int device, struct test_case c) {
    tsr_handle h = new_handle(device);
    const struct target target = device_target(h);
    const uint64_t by_default = digest_on(&target, &c);
    c.batch_invariant = true;
    const uint64_t of_cpu = digest_on(&host_target, &c);
    assert_true(by_default != of_cpu);
    stand_in_forget_calls();
    assert_true(digest_on(&target, &c) == of_cpu);
    if (device < 2) assert_int_equal(stand_in_calls("finish_matmul"), device == 0);
    assert_int_equal(stand_in_calls("mma"), 0);
    assert_ok(tsr_destroy(h));
}

TEST(a_batch_invariant_real_product_has_the_bits_of_the_cpu) {
    for (int device = 0; device < MOST_DEVICES; device++) {
        check_bits_of_cpu(device, sized(GEMM, TYPE_S, 500, 5, 530));
        check_bits_of_cpu(device, sized(GEMM, TYPE_D, 190, 5, 530));
    }
}

/* Each product underflows to -0, and so does their sum. Then -0 + -0 stays -0, unless a +0 has
 * come in: from beta C, or from the terms that fill up the last slice. */
TEST(a_batch_invariant_zero_has_the_sign_that_the_cpu_gives) {
    enum { TERMS = 3 };
    struct operands {
        float a[TERMS], b[TERMS], c;
    } host = {{1e-30F, 1e-30F, 1e-30F}, {-1e-30F, -1e-30F, -1e-30F}, -0.0F};
    const float two = 2;
    tsr_handle h = new_handle(0);
    assert_ok(tsr_set_batch_invariant(h, 1));
    struct operands *device = new_memory(h, sizeof host);
    assert_ok(tsr_upload(h, device, &host, sizeof host));
    assert_ok(tsr_sgemm(h, TSR_NO_TRANS, TSR_NO_TRANS, 1, 1, TERMS, &two, device->a, 1, device->b,
                        TERMS, &two, &device->c, 1));
    assert_ok(tsr_download(h, &host, device, sizeof host));
    assert_true(host.c == 0 && signbit(host.c));
    assert_ok(tsr_free(h, device));
    assert_ok(tsr_destroy(h));
}

/* Each member has the identity for A, and ones in B and C. */
enum { MEMBERS = 500, ORDER = 4, SIZE = ORDER * ORDER };
struct stacks {
    float numbers[3][MEMBERS][SIZE];
    float *lists[3][MEMBERS];
};

static struct stacks *new_stacks(tsr_handle h) {
    static struct stacks host;
    struct stacks *s = new_memory(h, sizeof *s);
    for (int role = 0; role < 3; role++) {
        for (int i = 0; i < MEMBERS; i++) {
            host.lists[role][i] = s->numbers[role][i];
            for (int e = 0; e < SIZE; e++)
                host.numbers[role][i][e] = (float)(role > 0 || e % (ORDER + 1) == 0);
        }
    }
    assert_ok(tsr_upload(h, s, &host, sizeof host));
    return s;
}

static void assert_outputs(tsr_handle h, const struct stacks *s, int begin, int end, float value) {
    static float c[MEMBERS][SIZE];
    assert_ok(tsr_download(h, c, s->numbers[2], sizeof c));
    for (int i = begin * SIZE; i < end * SIZE; i++) assert_true(c[i / SIZE][i % SIZE] == value);
}

static const float twos[] = {2, 2};
#define INPUTS(s, role) ((const float *const *)(s)->lists[role])

TEST(a_batch_is_one_launch_without_a_workspace) {
    tsr_handle h = new_handle(0);
    struct stacks *s = new_stacks(h);
    stand_in_forget_calls();
    assert_ok(tsr_sgemm_batched(h, TSR_NO_TRANS, TSR_NO_TRANS, ORDER, ORDER, ORDER, twos,
                                INPUTS(s, 0), ORDER, INPUTS(s, 1), ORDER, twos, s->lists[2], ORDER,
                                MEMBERS));
    assert_ok(tsr_strsm_batched(h, TSR_LEFT, TSR_LOWER, TSR_NO_TRANS, TSR_NON_UNIT, ORDER, ORDER,
                                twos, INPUTS(s, 0), ORDER, s->lists[2], ORDER, MEMBERS));
    assert_int_equal(stand_in_calls("cuLaunchKernel"), 2);
    assert_int_equal(stand_in_calls("multiply_small_members"), 1);
    assert_int_equal(stand_in_calls("cuMem"), 0);
    assert_outputs(h, s, 0, MEMBERS, 8);

    /* A single call of this shape would split its terms. */
    const float *a = s->numbers[0][0];
    size_t bytes = SIZE_MAX;
    assert_ok(tsr_begin_workspace_query(h));
    assert_ok(tsr_sgemm_strided_batched(h, TSR_NO_TRANS, TSR_TRANS, 1, 1, 1000, twos, a, 1, 0, a, 1,
                                        0, twos, s->numbers[2][0], 1, 1, 1));
    assert_ok(tsr_end_workspace_query(h, &bytes));
    assert_int_equal(bytes, 0);
    assert_ok(tsr_free(h, s));
    assert_ok(tsr_destroy(h));
}

/* Of two members each. The first group has no terms, and only doubles C. */
static tsr_status run_two_groups(tsr_handle h, struct stacks *s, const void *list_of_a) {
    const tsr_op plain[] = {TSR_NO_TRANS, TSR_NO_TRANS};
    const int64_t n[] = {ORDER, ORDER}, k[] = {0, ORDER}, sizes[] = {2, 2};
    return tsr_sgemm_grouped_batched(h, plain, plain, n, n, k, twos, list_of_a, n, INPUTS(s, 1), n,
                                     twos, s->lists[2], n, 2, sizes);
}

TEST(only_a_device_error_leaves_groups_half_done) {
    tsr_handle h = new_handle(0);
    struct stacks *s = new_stacks(h);
    assert_status(run_two_groups(h, s, (char *)s->lists[0] + 4), TSR_INVALID_ARGUMENT,
                  "tsr_sgemm_grouped_batched: a is misaligned, must be aligned to 8 bytes...");
    stand_in_fail("cuLaunchKernel", 0, CUDA_ERROR_UNKNOWN);
    assert_status(run_two_groups(h, s, s->lists[0]), TSR_LAUNCH_FAILED, NULL);
    assert_outputs(h, s, 0, MEMBERS, 1);
    stand_in_fail("cuLaunchKernel", 1, CUDA_ERROR_UNKNOWN);
    assert_status(run_two_groups(h, s, s->lists[0]), TSR_DEVICE_ERROR, NULL);
    assert_outputs(h, s, 0, 2, 2);
    assert_outputs(h, s, 2, MEMBERS, 1);
    assert_ok(tsr_free(h, s));
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(a_launch_refused_after_the_output_was_written_is_a_device_error),
        CUDA_TEST(a_chain_knows_its_workspace_before_it_starts_and_can_be_captured),
        CUDA_TEST(an_alpha_of_zero_leaves_the_factors_unread),
        CUDA_TEST(real_factors_on_the_device_are_read_as_reals),
        CUDA_TEST(the_number_of_terms_is_64_bit),
        CUDA_TEST(a_batch_invariant_element_ignores_the_other_rows_and_columns),
        CUDA_TEST(a_batch_invariant_real_product_has_the_bits_of_the_cpu),
        CUDA_TEST(a_batch_invariant_zero_has_the_sign_that_the_cpu_gives),
        CUDA_TEST(a_batch_is_one_launch_without_a_workspace),
        CUDA_TEST(only_a_device_error_leaves_groups_half_done),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
