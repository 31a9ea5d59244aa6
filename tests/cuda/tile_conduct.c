/* Tile calls keep the promises about streams, captures, workspaces and failures. */
#include "tile_fixture.h"

#include <stdio.h>
#include <string.h>

/* Each way in which a call can use the driver. The first three need a workspace: for splits, for a
 * widened factor, and because the result's lines share bytes. */
static const struct tile_case samples[] = {
    {"finish_product", TILE_MATMUL, 17, 17, 520, .b = {TSR_E2M1, TSR_NZ}, .scaled = true},
    {"widen_factors", TILE_MATMUL, 17, 65, 8, .b = {TSR_E4M3, TSR_NZ}, .a = {TSR_F16, TSR_ND}},
    {"finish_product", TILE_MATMUL, 3, 5, 7, .c = {TSR_E2M1, TSR_ND}},
    {"finish_product", TILE_MATMUL, 3, 5, 0, .c = {TSR_F16, TSR_DN}},
    {"multiply_by_warps", TILE_MATMUL, 17, 24, 8, .b = {TSR_F16, TSR_ND}, .a = {TSR_F16, TSR_ND}},
    {"multiply_by_groups", TILE_MATMUL, 17, 72, 8, .b = {TSR_F16, TSR_ND}, .a = {TSR_F16, TSR_ND}},
    {"move_runs", TILE_COPY, 9, 20, .c = {TSR_E4M3, TSR_NZ}},
    {"move_units", TILE_FILL, 9, 16, .c = {TSR_BF16, TSR_NZ}},
    {"move_bytes", TILE_QUANTIZE, 40, 9, .c = {TSR_E2M1, TSR_ND}},
    {"move_staged", TILE_DEQUANTIZE, 40, 9, .b = {TSR_E5M2, TSR_NZ}},
};
enum { SAMPLES_WITH_WORKSPACE = 3, AMPLE = 1 << 20 };

static tsr_handle h;
static CUstream stream;
static struct tile_work work;

static void begin_sample(int sample) {
    h = new_handle(0);
    stream = stand_in_new_stream();
    assert_ok(tsr_set_stream(h, stream));
    tile_work_init(&work, h, samples[sample]);
    stand_in_forget_calls();
}

static void end_sample(void *workspace) {
    assert_tiles_right(&work);
    tile_work_free(&work);
    assert_ok(tsr_free(h, workspace));
    assert_ok(tsr_destroy(h));
    stand_in_free_stream(stream);
}

/* alpha and beta are values, so the pointer mode must not matter. */
TEST(a_call_only_queues_kernels) {
    for (int sample = 0; sample < COUNT(samples); sample++) {
        begin_sample(sample);
        assert_ok(tsr_set_pointer_mode(h, TSR_POINTER_MODE_DEVICE));
        assert_ok(call_tiles(&work));
        assert_nothing_waited_or_copied();
        assert_int_equal(stand_in_calls(samples[sample].kernel), 1);
        assert_int_equal(stand_in_pending(stream), stand_in_calls("cuLaunchKernel"));
        end_sample(NULL);
    }
}

TEST(a_call_can_be_captured_and_replayed) {
    for (int sample = 0; sample < COUNT(samples); sample++) {
        begin_sample(sample);
        void *workspace = sample < SAMPLES_WITH_WORKSPACE ? new_memory(h, AMPLE) : NULL;
        assert_ok(tsr_set_workspace(h, workspace, AMPLE));
        stand_in_begin_capture(stream);
        assert_ok(call_tiles(&work));
        assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);
        assert_tiles_unwritten(&work);
        stand_in_launch_graph(stream);
        assert_tiles_right(&work);
        tile_work_reset(&work);
        stand_in_launch_graph(stream);
        end_sample(workspace);
    }
}

TEST(the_queried_size_is_needed_and_suffices) {
    for (int sample = 0; sample < COUNT(samples); sample++) {
        begin_sample(sample);
        size_t bytes = SIZE_MAX;
        assert_ok(tsr_begin_workspace_query(h));
        assert_ok(call_tiles(&work));
        assert_ok(tsr_end_workspace_query(h, &bytes));
        assert_int_equal(stand_in_calls("cu"), 0);
        assert_int_equal(bytes > 0, sample < SAMPLES_WITH_WORKSPACE);

        void *workspace = new_memory(h, bytes ? bytes : 1);
        if (bytes) {
            assert_ok(tsr_set_workspace(h, workspace, bytes - 1));
            assert_status(call_tiles(&work), TSR_WORKSPACE_TOO_SMALL,
                          "tsr_tile_matmul: the workspace is ...");
        }
        assert_tiles_unwritten(&work);
        assert_ok(tsr_set_workspace(h, workspace, bytes));
        stand_in_forget_calls();
        assert_ok(call_tiles(&work));
        assert_int_equal(stand_in_calls("cuMem"), 0);
        end_sample(workspace);
    }
}

/* The driver runs only what is waited for, so an empty first stream shows the order. */
TEST(only_a_call_that_needs_the_workspace_waits_for_it) {
    for (int sample = 0; sample < COUNT(samples); sample++) {
        begin_sample(sample);
        struct product earlier;
        product_init(&earlier, h, workspace_case());
        assert_ok(tsr_set_stream(h, NULL));
        assert_ok(call_library(&earlier.call));
        assert_ok(tsr_set_stream(h, stream));
        assert_ok(call_tiles(&work));
        assert_ok(tsr_synchronize(h));
        assert_int_equal(stand_in_pending(NULL) == 0, sample < SAMPLES_WITH_WORKSPACE);
        product_free(&earlier);
        end_sample(NULL);
    }
}

TEST(each_driver_call_fails_in_turn) {
    for (int sample = 0; sample < COUNT(samples); sample++) {
        int turn = 0;
        for (const char *victim = ""; victim; turn++) {
            begin_sample(sample);
            stand_in_fail("cu", turn, CUDA_ERROR_UNKNOWN);
            victim = check_outcome(call_tiles(&work), tile_routine(&work));
            if (victim && !follows_last_launch(victim)) {
                assert_tiles_unwritten(&work);
                assert_ok(call_tiles(&work));
            }
            end_sample(NULL);
        }
        assert_true(turn > 3);
    }
}

int main(void) {
    allow_wgmma();
    const struct CMUnitTest tests[] = {
        CUDA_TEST(a_call_only_queues_kernels),
        CUDA_TEST(a_call_can_be_captured_and_replayed),
        CUDA_TEST(the_queried_size_is_needed_and_suffices),
        CUDA_TEST(only_a_call_that_needs_the_workspace_waits_for_it),
        CUDA_TEST(each_driver_call_fails_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
