/* Products are queued on the handle's stream, take turns at the workspace, and can be captured. */
#include "fixture.h"

enum { AMPLE = 1 << 20 };

static void check_queued(struct test_case c) {
    for (c.device_scalars = 0; c.device_scalars < 2; c.device_scalars++) {
        tsr_handle h = new_handle(0);
        CUstream stream = stand_in_new_stream();
        assert_ok(tsr_set_stream(h, stream));
        struct product p;
        product_init(&p, h, c);
        stand_in_forget_calls();
        assert_ok(call_library(&p.call));
        assert_nothing_waited_or_copied();
        assert_true(stand_in_pending(stream) > 0);
        assert_int_equal(stand_in_pending(stream), stand_in_calls("cuLaunchKernel"));
        assert_ok(tsr_synchronize(h));
        assert_int_equal(stand_in_pending(stream), 0);
        assert_right(&p);
        product_free(&p);
        assert_ok(tsr_destroy(h));
        stand_in_free_stream(stream);
    }
}

TEST(a_product_only_queues_kernels) { for_each_sample(check_queued); }

/* Two products that need the workspace, with two streams and a workspace to give. */
static struct {
    tsr_handle h;
    CUstream streams[2];
    struct product products[2];
    void *workspace;
} pair;

static void begin_pair(bool given_workspace) {
    pair.h = new_handle(0);
    pair.workspace = given_workspace ? new_memory(pair.h, AMPLE) : NULL;
    assert_ok(tsr_set_workspace(pair.h, pair.workspace, AMPLE));
    for (int i = 0; i < 2; i++) {
        struct test_case c = workspace_case();
        c.seed = i;
        product_init(&pair.products[i], pair.h, c);
        pair.streams[i] = stand_in_new_stream();
    }
    stand_in_forget_calls();
}

static tsr_status call_on(int product, CUstream stream) {
    assert_ok(tsr_set_stream(pair.h, stream));
    return call_library(&pair.products[product].call);
}

static void end_pair(void) {
    assert_ok(tsr_set_stream(pair.h, NULL));
    for (int i = 0; i < 2; i++) stand_in_free_stream(pair.streams[i]);
    for (int i = 0; i < 2; i++) assert_right(&pair.products[i]);
    for (int i = 0; i < 2; i++) product_free(&pair.products[i]);
    assert_ok(tsr_free(pair.h, pair.workspace));
    assert_ok(tsr_destroy(pair.h));
}

/* The driver runs only what is waited for, so an empty first stream shows the order. */
static void assert_second_stream_follows_first(void) {
    assert_nothing_waited_or_copied();
    assert_true(stand_in_pending(pair.streams[0]) > 0);
    assert_ok(tsr_synchronize(pair.h));
    assert_int_equal(stand_in_pending(pair.streams[0]), 0);
}

TEST(a_new_stream_waits_for_the_workspace) {
    for (int given = 0; given < 2; given++) {
        begin_pair(given);
        assert_ok(call_on(0, pair.streams[0]));
        assert_ok(call_on(1, pair.streams[1]));
        assert_second_stream_follows_first();
        end_pair();
    }
}

TEST(a_product_without_a_workspace_neither_waits_nor_cancels_the_wait) {
    begin_pair(false);
    struct product between;
    product_init(&between, pair.h, plain_case(TBMV_DIA, TYPE_S, 9));
    assert_ok(call_on(0, pair.streams[0]));
    assert_ok(tsr_set_stream(pair.h, pair.streams[1]));
    assert_ok(call_library(&between.call));
    assert_right(&between);
    stand_in_forget_calls();
    assert_ok(call_library(&pair.products[1].call));
    assert_second_stream_follows_first();
    product_free(&between);
    end_pair();
}

TEST(a_failed_product_is_waited_for_too) {
    begin_pair(false);
    stand_in_fail("cuLaunchKernel", 1, CUDA_ERROR_UNKNOWN);
    assert_status(call_on(0, pair.streams[0]), TSR_LAUNCH_FAILED, NULL);
    assert_ok(call_on(1, pair.streams[1]));
    assert_second_stream_follows_first();
    assert_ok(call_on(0, pair.streams[0]));
    end_pair();
}

TEST(the_old_stream_may_be_gone) {
    begin_pair(false);
    CUstream brief = stand_in_new_stream();
    assert_ok(call_on(0, brief));
    stand_in_free_stream(brief);
    assert_ok(call_on(1, pair.streams[1]));
    end_pair();
}

static void check_captured(struct test_case c) {
    tsr_handle h = new_handle(0);
    CUstream stream = stand_in_new_stream();
    void *workspace = new_memory(h, AMPLE);
    assert_ok(tsr_set_workspace(h, workspace, AMPLE));
    assert_ok(tsr_set_stream(h, stream));
    struct product p;
    c.device_scalars = c.uplo;
    product_init(&p, h, c);

    stand_in_begin_capture(stream);
    assert_ok(call_library(&p.call));
    assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);
    assert_unwritten(&p);
    for (int replay = 0; replay < 2; replay++) {
        assert_ok(
            tsr_upload(h, p.memory[ROLE_OUT], p.output.bytes, IMAGE_MARGIN + p.output.extent));
        stand_in_launch_graph(stream);
        assert_right(&p);
    }
    product_free(&p);
    assert_ok(tsr_free(h, workspace));
    assert_ok(tsr_destroy(h));
    stand_in_free_stream(stream);
}

TEST(a_product_can_be_captured_and_replayed) { for_each_sample(check_captured); }

TEST(no_wait_crosses_into_a_capture) {
    begin_pair(true);
    assert_ok(call_on(0, pair.streams[0]));
    stand_in_begin_capture(pair.streams[1]);
    assert_ok(call_on(1, pair.streams[1]));
    assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);
    stand_in_launch_graph(pair.streams[0]);
    end_pair();
}

TEST(no_wait_crosses_out_of_a_capture) {
    for (int into_another = 0; into_another < 2; into_another++) {
        begin_pair(true);
        stand_in_begin_capture(pair.streams[0]);
        assert_ok(call_on(0, pair.streams[0]));
        assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);
        stand_in_launch_graph(pair.streams[1]);
        if (into_another) stand_in_begin_capture(pair.streams[1]);
        assert_ok(call_on(1, pair.streams[1]));
        if (into_another) {
            assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);
            stand_in_launch_graph(pair.streams[1]);
        }
        end_pair();
    }
}

TEST(a_capture_in_between_does_not_cancel_the_wait) {
    begin_pair(true);
    assert_ok(call_on(0, pair.streams[0]));
    stand_in_begin_capture(pair.streams[1]);
    assert_ok(call_on(1, pair.streams[1]));
    assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);
    assert_ok(call_library(&pair.products[1].call));
    assert_second_stream_follows_first();
    end_pair();
}

static void order_streams(CUstream first, CUstream second) {
    CUcontext context = NULL;
    CUevent event = NULL;
    assert_false(cuDevicePrimaryCtxRetain(&context, 0) || cuCtxPushCurrent_v2(context) ||
                 cuEventCreate(&event, 2) || cuEventRecord(event, first) ||
                 cuStreamWaitEvent(second, event, 0) || cuEventDestroy_v2(event) ||
                 cuCtxPopCurrent_v2(NULL) || cuDevicePrimaryCtxRelease_v2(0));
}

TEST(two_branches_of_a_capture_take_turns) {
    begin_pair(true);
    stand_in_begin_capture(pair.streams[0]);
    order_streams(pair.streams[0], pair.streams[1]);
    stand_in_forget_calls();
    assert_ok(call_on(0, pair.streams[0]));
    assert_ok(call_on(1, pair.streams[1]));
    assert_int_equal(stand_in_calls("cuStreamWaitEvent"), 1);
    order_streams(pair.streams[1], pair.streams[0]);
    assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);
    stand_in_launch_graph(pair.streams[0]);
    end_pair();
}

TEST(the_handles_own_workspace_serves_a_capture_but_does_not_grow_in_one) {
    begin_pair(false);
    stand_in_begin_capture(pair.streams[0]);
    assert_status(call_on(0, pair.streams[0]), TSR_WORKSPACE_TOO_SMALL,
                  "tsr_dtrmv: the workspace is 0 bytes, must be at least ...");
    assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);
    assert_ok(call_on(0, pair.streams[0]));
    stand_in_begin_capture(pair.streams[0]);
    assert_ok(call_on(1, pair.streams[0]));
    assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);
    stand_in_launch_graph(pair.streams[0]);
    end_pair();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(a_product_only_queues_kernels),
        CUDA_TEST(a_new_stream_waits_for_the_workspace),
        CUDA_TEST(a_product_without_a_workspace_neither_waits_nor_cancels_the_wait),
        CUDA_TEST(a_failed_product_is_waited_for_too),
        CUDA_TEST(the_old_stream_may_be_gone),
        CUDA_TEST(a_product_can_be_captured_and_replayed),
        CUDA_TEST(no_wait_crosses_into_a_capture),
        CUDA_TEST(no_wait_crosses_out_of_a_capture),
        CUDA_TEST(a_capture_in_between_does_not_cancel_the_wait),
        CUDA_TEST(two_branches_of_a_capture_take_turns),
        CUDA_TEST(the_handles_own_workspace_serves_a_capture_but_does_not_grow_in_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
