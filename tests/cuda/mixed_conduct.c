/* Calls in narrow types keep the promises about launches, captures and failures. */
#include "fixture.h"

enum { ONE = 0x3c00, TWO = 0x4000 }; /* in f16 */
enum { MEMBERS = 5, SIDE = 17, DEPTH = 1000 /* so that each member is split */ };
/* A member's factors start one line after those of the member before. */
enum { N = (MEMBERS + SIDE) * DEPTH, AREA = SIDE * SIDE, AMPLE = 1 << 16 };
enum sample { DOT, BATCH, AXPY, SAMPLES };
static const char *const routines[SAMPLES] = {"tsr_dot_ex", "tsr_gemm_strided_batched_ex",
                                              "tsr_axpy_ex"};
static const int launches[SAMPLES] = {2, 2, 1};

static struct memory {
    float alpha, beta, results[MEMBERS * AREA];
    _Alignas(16) uint16_t x[N], y[N];
} on_host, *on_device;

static tsr_handle h;
static CUstream stream;

static void set_factor(float alpha) {
    on_host = (struct memory){.alpha = alpha};
    for (int i = 0; i < N; i++) on_host.x[i] = on_host.y[i] = ONE;
    assert_ok(tsr_upload(h, on_device, &on_host, sizeof on_host));
}

static void begin_sample(tsr_pointer_mode mode) {
    h = new_handle(0);
    stream = stand_in_new_stream();
    on_device = new_memory(h, sizeof *on_device);
    assert_ok(tsr_set_stream(h, stream));
    assert_ok(tsr_set_pointer_mode(h, mode));
    set_factor(1);
    stand_in_forget_calls();
}

static void end_sample(void *workspace) {
    assert_ok(tsr_free(h, on_device));
    assert_ok(tsr_free(h, workspace));
    assert_ok(tsr_destroy(h));
    stand_in_free_stream(stream);
}

static tsr_status call(enum sample sample) {
    struct memory *m = on_device;
    struct memory *scalars = tsr_get_pointer_mode(h) == TSR_POINTER_MODE_DEVICE ? m : &on_host;
    if (sample == DOT)
        return tsr_dot_ex(h, N, m->x, TSR_F16, 1, m->y, TSR_F16, 1, scalars->results, TSR_F32,
                          TSR_F32);
    if (sample == AXPY)
        return tsr_axpy_ex(h, N, &scalars->alpha, TSR_F32, m->x, TSR_F16, 1, m->y, TSR_F16, 1,
                           TSR_F32);
    return tsr_gemm_strided_batched_ex(h, TSR_TRANS, TSR_NO_TRANS, SIDE, SIDE, DEPTH,
                                       &scalars->alpha, m->x, TSR_F16, DEPTH, DEPTH, m->y, TSR_F16,
                                       DEPTH, DEPTH, &scalars->beta, m->results, TSR_F32, SIDE,
                                       AREA, MEMBERS, TSR_F32);
}

/* For an alpha of 1 or 0. */
static void assert_results(enum sample sample, int alpha) {
    assert_ok(tsr_download(h, &on_host, on_device, sizeof on_host));
    if (sample == DOT) assert_int_equal(on_host.results[0], N);
    if (sample == BATCH) assert_int_equal(on_host.results[MEMBERS * AREA - 1], alpha * DEPTH);
    if (sample == AXPY) assert_int_equal(on_host.y[N - 1], alpha ? TWO : ONE);
}

TEST(a_call_only_queues_kernels_and_a_batch_no_more_than_one_product) {
    for (enum sample sample = 0; sample < SAMPLES; sample++) {
        begin_sample(TSR_POINTER_MODE_DEVICE);
        assert_ok(call(sample));
        assert_nothing_waited_or_copied();
        assert_int_equal(stand_in_pending(stream), launches[sample]);
        assert_results(sample, 1);
        end_sample(NULL);
    }
}

TEST(a_single_block_steps_through_all_items) {
    stand_in_machine()->devices[0].most_blocks = 1;
    for (enum sample sample = 0; sample < SAMPLES; sample++) {
        begin_sample(TSR_POINTER_MODE_DEVICE);
        assert_ok(call(sample));
        assert_results(sample, 1);
        end_sample(NULL);
    }
}

TEST(a_graph_reads_its_factors_when_it_runs) {
    for (enum sample sample = 0; sample < SAMPLES; sample++) {
        begin_sample(TSR_POINTER_MODE_DEVICE);
        void *workspace = new_memory(h, AMPLE);
        assert_ok(tsr_set_workspace(h, workspace, AMPLE));
        stand_in_begin_capture(stream);
        assert_ok(call(sample));
        assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);
        for (int alpha = 0; alpha <= 1; alpha++) {
            set_factor((float)alpha);
            stand_in_launch_graph(stream);
            assert_results(sample, alpha);
        }
        end_sample(workspace);
    }
}

TEST(a_result_on_the_host_is_there_on_return) {
    begin_sample(TSR_POINTER_MODE_HOST);
    assert_ok(call(DOT));
    assert_int_equal(on_host.results[0], N);
    stand_in_begin_capture(stream);
    assert_status(call(DOT), TSR_INVALID_ARGUMENT, "tsr_dot_ex: the pointer mode is ...");
    assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);
    end_sample(NULL);
}

TEST(each_driver_call_fails_in_turn) {
    for (enum sample sample = 0; sample < SAMPLES; sample++) {
        int turn = 0;
        for (const char *victim = ""; victim; turn++) {
            begin_sample(TSR_POINTER_MODE_HOST);
            stand_in_fail("cu", turn, CUDA_ERROR_UNKNOWN);
            victim = check_outcome(call(sample), routines[sample]);
            end_sample(NULL);
        }
        assert_true(turn > 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(a_call_only_queues_kernels_and_a_batch_no_more_than_one_product),
        CUDA_TEST(a_single_block_steps_through_all_items),
        CUDA_TEST(a_graph_reads_its_factors_when_it_runs),
        CUDA_TEST(a_result_on_the_host_is_there_on_return),
        CUDA_TEST(each_driver_call_fails_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
