/* How geam, dgmm, tpttr and trttp use the driver. */
#include "extensions/far_apart.h"
#include "extensions/trial.h"
#include "fixture.h"

enum { THREE_BLOCKS = 2 };

static void assert_passed(struct verdict verdict) {
    if (!passed(&verdict)) fail_msg("%s", verdict.problem);
}

/* Each routine in a type of its own, on a fresh stream. */
static void for_each_extension(void (*visit)(const struct staged_case *s, tsr_handle h,
                                             CUstream stream)) {
    for (enum extension routine = 0; routine < EXTENSIONS; routine++) {
        tsr_handle h = new_handle(0);
        CUstream stream = stand_in_new_stream();
        const struct target target = device_target(h);
        struct extension_case c = plain_extension(routine, (enum type)routine, 9, 7);
        c.device_scalars = routine == GEAM;
        struct staged_case s;
        assert_ok(tsr_set_stream(h, stream));
        stage_case(&s, &target, &c, AT_END);
        stand_in_forget_calls();
        visit(&s, h, stream);
        assert_passed(judge_case(&s));
        release_case(&s);
        assert_ok(tsr_destroy(h));
        stand_in_free_stream(stream);
    }
}

static void check_queued(const struct staged_case *s, tsr_handle h, CUstream stream) {
    assert_ok(call_extension(h, &s->call));
    assert_int_equal(stand_in_pending(stream), 1);
    assert_int_equal(stand_in_calls("cuMem"), 0);
}

TEST(a_call_is_one_launch_on_the_handles_stream) { for_each_extension(check_queued); }

static void check_captured(const struct staged_case *s, tsr_handle h, CUstream stream) {
    size_t bytes = 1;
    assert_ok(tsr_begin_workspace_query(h));
    assert_ok(call_extension(h, &s->call));
    assert_ok(tsr_end_workspace_query(h, &bytes));
    assert_int_equal(bytes, 0);
    stand_in_begin_capture(stream);
    assert_ok(call_extension(h, &s->call));
    assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);
    assert_true(is_unchanged(s, OUTPUT));
    stand_in_launch_graph(stream);
}

TEST(a_call_needs_no_workspace_and_can_be_captured) { for_each_extension(check_captured); }

static void check_failures(const struct staged_case *s, tsr_handle h, CUstream stream) {
    (void)stream;
    stand_in_fail("cuCtxPush", 0, CUDA_ERROR_UNKNOWN);
    assert_int_equal(call_extension(h, &s->call), TSR_DEVICE_ERROR);
    stand_in_fail("cuLaunchKernel", 0, CUDA_ERROR_UNKNOWN);
    assert_int_equal(call_extension(h, &s->call), TSR_LAUNCH_FAILED);
    assert_non_null(strstr(tsr_last_error(), extension_names[s->c.routine]));
    assert_true(is_unchanged(s, OUTPUT));
    assert_ok(call_extension(h, &s->call));
}

TEST(a_failure_of_the_driver_is_reported_and_writes_nothing) { for_each_extension(check_failures); }

TEST(blocks_step_through_more_areas_than_the_grid_holds) {
    tsr_handle h = new_handle(THREE_BLOCKS);
    const struct target target = device_target(h);
    for (int i = 0; i < EXTENSIONS * TYPES * ORDERS; i++) {
        struct extension_case c = plain_extension(i % EXTENSIONS, i / EXTENSIONS % TYPES, 150, 130);
        const int order = i / EXTENSIONS / TYPES;
        if (c.routine == GEAM) {
            c.trans[FIRST] = order;
            c.trans[SECOND] = TSR_CONJ_TRANS;
        }
        c.side = c.uplo = order % 2;
        stand_in_machine()->order = order;
        assert_passed(try_case(&target, &c, ASKEW));
    }
    assert_ok(tsr_destroy(h));
}

TEST(offsets_have_64_bits) {
    tsr_handle h = new_handle(0);
    float *memory = new_memory(h, FAR_BYTES);
    stand_in_expose_memory(true);
    assert_true(far_columns_are_right(h, memory));
    stand_in_expose_memory(false);
    assert_ok(tsr_free(h, memory));
    assert_ok(tsr_destroy(h));
}

/* The device holds A, B, the factors 2 and 3, and C. */
TEST(a_null_matrix_is_left_out_whatever_its_factor_on_the_device) {
    enum { A = 0, B = 2, ALPHA = 4, BETA = 5, C = 6, NUMBERS = 8 };
    static const float given[NUMBERS] = {1, 2, 10, 20, 2, 3, -1, -1};
    static const float wanted[4][2] = {{0, 0}, {2, 4}, {30, 60}, {32, 64}};
    tsr_handle h = new_handle(0);
    float *at = new_memory(h, sizeof given);
    assert_ok(tsr_set_pointer_mode(h, TSR_POINTER_MODE_DEVICE));
    for (int present = 0; present < 4; present++) {
        float c[2];
        assert_ok(tsr_upload(h, at, given, sizeof given));
        assert_ok(tsr_sgeam(h, TSR_NO_TRANS, TSR_NO_TRANS, 2, 1, at + ALPHA,
                            present & 1 ? at + A : NULL, 2, at + BETA, present & 2 ? at + B : NULL,
                            2, at + C, 2));
        assert_ok(tsr_download(h, c, at + C, sizeof c));
        assert_memory_equal(c, wanted[present], sizeof c);
    }
    assert_ok(tsr_free(h, at));
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(a_call_is_one_launch_on_the_handles_stream),
        CUDA_TEST(a_call_needs_no_workspace_and_can_be_captured),
        CUDA_TEST(a_failure_of_the_driver_is_reported_and_writes_nothing),
        CUDA_TEST(blocks_step_through_more_areas_than_the_grid_holds),
        CUDA_TEST(offsets_have_64_bits),
        CUDA_TEST(a_null_matrix_is_left_out_whatever_its_factor_on_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
