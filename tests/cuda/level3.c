/* What is peculiar to level 3 on the device: calls of many launches, factors of 0 that the host
 * cannot see, and the batch-invariant mode. */
#include "fixture.h"
#include "harness/draw.h"
#include "harness/equivalent.h"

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
    const struct test_case chains[] = {sized(TRSM, TYPE_S, 260, 2, 0),
                                       sized(TRMM, TYPE_D, 260, 1, 0),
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
    const int64_t one_split_each = 6 * stand_in_machine()->devices[0].multiprocessors;
    for (int bits = 31; bits <= 33; bits++) {
        p.call.k = p.call.stride[ROLE_X] = (INT64_C(1) << bits) + 1;
        assert_int_equal(workspace_for(&p.call), one_split_each * sizeof(float));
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

/* The pieces take other tiles than the whole, and some of them are done as their transposes. */
TEST(a_batch_invariant_element_ignores_the_other_rows_and_columns) {
    tsr_handle h = new_handle(0);
    for (enum type type = 0; type < TYPES; type++) {
        struct test_case c = sized(GEMM, type, 70, 68, 131);
        set_flags(&c, 2 * type + 1);
        for (int invariant = 0; invariant < 2; invariant++) {
            assert_ok(tsr_set_batch_invariant(h, invariant));
            assert_int_equal(pieces_agree(h, &c), invariant);
        }
    }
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
