/* The conduct of level 1: waits, captures, the query, failures, alignment and far offsets. */
#include "fixture.h"

#include <stdio.h>
#include <string.h>

enum { N = 3000, SCALARS = 16, AMPLE = 1 << 16 };

/* x is 1, 2, 3 and so on, and y is all ones. The scalars start as 3, 4, 5 and so on. */
static struct {
    tsr_handle h;
    CUstream stream;
    double *x, *y, *scalars, *on_device, on_host[SCALARS];
} the;

static void begin(tsr_pointer_mode mode) {
    static double x[N], y[N];
    for (int i = 0; i < N; i++) {
        x[i] = i + 1;
        y[i] = 1;
    }
    for (int i = 0; i < SCALARS; i++) the.on_host[i] = i + 3;
    the.h = new_handle(0);
    the.stream = stand_in_new_stream();
    the.x = new_memory(the.h, sizeof x);
    the.y = new_memory(the.h, sizeof y);
    the.on_device = new_memory(the.h, sizeof the.on_host);
    the.scalars = mode == TSR_POINTER_MODE_HOST ? the.on_host : the.on_device;
    assert_ok(tsr_upload(the.h, the.x, x, sizeof x));
    assert_ok(tsr_upload(the.h, the.y, y, sizeof y));
    assert_ok(tsr_upload(the.h, the.on_device, the.on_host, sizeof the.on_host));
    assert_ok(tsr_set_pointer_mode(the.h, mode));
    assert_ok(tsr_set_stream(the.h, the.stream));
    stand_in_forget_calls();
}

static void end(void) {
    assert_ok(tsr_free(the.h, the.x));
    assert_ok(tsr_free(the.h, the.y));
    assert_ok(tsr_free(the.h, the.on_device));
    assert_ok(tsr_destroy(the.h));
    stand_in_free_stream(the.stream);
}

static tsr_status axpy(void) { return tsr_daxpy(the.h, N, the.scalars, the.x, 1, the.y, 1); }
static tsr_status long_dot(void) { return tsr_ddot(the.h, N, the.x, 1, the.y, 1, the.scalars); }
static tsr_status short_norm(void) { return tsr_dnrm2(the.h, 2, the.x + 4, 7, the.scalars); }
static tsr_status empty_sum(void) { return tsr_dasum(the.h, 0, NULL, 1, the.scalars); }

static tsr_status rotg(void) {
    double *v = the.scalars;
    return tsr_drotg(the.h, v, v + 1, v + 2, v + 3);
}

static tsr_status rotmg(void) {
    double *v = the.scalars;
    return tsr_drotmg(the.h, v + 1, v + 2, v + 3, v + 4, v + 5);
}

/* Each changes one number that the test watches: y's last, or else one of the scalars. */
static const struct sample {
    const char *routine;
    tsr_status (*call)(void);
    int scalar;
    double before, after;
} samples[] = {
    {"tsr_daxpy", axpy, -1, 1, 3 * N + 1}, {"tsr_ddot", long_dot, 0, 3, N *(N + 1.0) / 2},
    {"tsr_dnrm2", short_norm, 0, 3, 13},   {"tsr_dasum", empty_sum, 0, 3, 0},
    {"tsr_drotg", rotg, 0, 3, 5},          {"tsr_drotmg", rotmg, 5, 8, 1},
};

static bool gives_to_host(const struct sample *s) {
    return s->scalar >= 0 && the.scalars == the.on_host;
}

static void assert_watched_is(const struct sample *s, double wanted) {
    double got = 0;
    if (gives_to_host(s))
        got = the.on_host[s->scalar];
    else
        assert_ok(tsr_download(the.h, &got, s->scalar < 0 ? the.y + N - 1 : the.scalars + s->scalar,
                               sizeof got));
    if (got != wanted) fail_msg("%s: %g, not %g", s->routine, got, wanted);
}

static void for_each_call(void (*visit)(const struct sample *s)) {
    for (int i = 0; i < 2 * COUNT(samples); i++) {
        begin(i % 2 ? TSR_POINTER_MODE_DEVICE : TSR_POINTER_MODE_HOST);
        visit(&samples[i / 2]);
        end();
    }
}

static void check_wait(const struct sample *s) {
    assert_ok(s->call());
    assert_int_equal(stand_in_calls("cuStreamSynchronize"), gives_to_host(s));
    assert_int_equal(stand_in_calls("cuMemcpy"), gives_to_host(s));
    assert_int_equal(stand_in_pending(the.stream) == 0, gives_to_host(s));
    assert_watched_is(s, s->after);
}

TEST(only_a_result_on_the_host_takes_a_wait) { for_each_call(check_wait); }

TEST(a_single_block_steps_through_all_items) {
    stand_in_machine()->devices[0].most_blocks = 1;
    for_each_call(check_wait);
}

static void check_capture(const struct sample *s) {
    char message[256];
    snprintf(message, sizeof message,
             "%s: the pointer mode is TSR_POINTER_MODE_HOST, must be TSR_POINTER_MODE_DEVICE while "
             "the stream is being captured: a result on the host takes a wait",
             s->routine);
    void *workspace = new_memory(the.h, AMPLE);
    for (int given = !gives_to_host(s); given < 2; given++) {
        assert_ok(tsr_set_workspace(the.h, given ? workspace : NULL, AMPLE));
        stand_in_begin_capture(the.stream);
        if (gives_to_host(s))
            assert_status(s->call(), TSR_INVALID_ARGUMENT, message);
        else
            assert_ok(s->call());
        assert_int_equal(stand_in_end_capture(), CUDA_SUCCESS);
        assert_watched_is(s, s->before);
    }
    stand_in_launch_graph(the.stream);
    assert_watched_is(s, gives_to_host(s) ? s->before : s->after);
    assert_ok(tsr_free(the.h, workspace));
}

TEST(a_capture_takes_any_call_but_one_with_a_result_on_the_host) { for_each_call(check_capture); }

static void check_query(const struct sample *s) {
    size_t bytes = 0;
    assert_ok(tsr_begin_workspace_query(the.h));
    assert_ok(s->call());
    assert_ok(tsr_end_workspace_query(the.h, &bytes));
    assert_int_equal(stand_in_calls("cu"), 0);
    assert_int_equal(bytes > 0, gives_to_host(s) || s->call == long_dot);
    void *workspace = new_memory(the.h, bytes + !bytes);
    if (bytes) {
        assert_ok(tsr_set_workspace(the.h, workspace, bytes - 1));
        assert_status(s->call(), TSR_WORKSPACE_TOO_SMALL, NULL);
    }
    assert_watched_is(s, s->before);
    assert_ok(tsr_set_workspace(the.h, workspace, bytes));
    assert_ok(s->call());
    assert_watched_is(s, s->after);
    assert_ok(tsr_free(the.h, workspace));
}

TEST(the_queried_size_is_needed_and_suffices) { for_each_call(check_query); }

/* Returns whether there was a driver call of that number to fail. */
static bool fail_call(const struct sample *s, int turn) {
    stand_in_fail("cu", turn, CUDA_ERROR_UNKNOWN);
    const char *victim = check_outcome(s->call(), s->routine);
    if (!victim || strcmp(victim, "cuLaunchKernelEx") != 0) return victim;
    assert_watched_is(s, s->before);
    assert_ok(s->call());
    assert_watched_is(s, s->after);
    return true;
}

TEST(each_driver_call_fails_in_turn) {
    for (int i = 0; i < 2 * COUNT(samples); i++) {
        int turn = 0;
        for (bool failed = true; failed; turn++) {
            begin(i % 2 ? TSR_POINTER_MODE_DEVICE : TSR_POINTER_MODE_HOST);
            failed = fail_call(&samples[i / 2], turn);
            end();
        }
        assert_true(turn > 3);
    }
}

#define assert_misaligned(call, message)                                                           \
    assert_status(call, TSR_INVALID_ARGUMENT, message " bytes on the GPU")

TEST(a_misaligned_operand_is_refused) {
    begin(TSR_POINTER_MODE_DEVICE);
    tsr_handle h = the.h;
    tsr_cdouble *x = (void *)the.x, *y = (void *)the.y, *askew = (void *)(the.x + 1);
    float *floats = (void *)the.y;
    assert_misaligned(tsr_zcopy(h, 2, askew, 1, y, 1),
                      "tsr_zcopy: x is misaligned, must be aligned to 16");
    assert_misaligned(tsr_zswap(h, 2, y, 1, askew, 1),
                      "tsr_zswap: y is misaligned, must be aligned to 16");
    assert_misaligned(tsr_zscal(h, 2, askew, y, 1),
                      "tsr_zscal: alpha is misaligned, must be aligned to 16");
    assert_misaligned(tsr_zaxpby(h, 2, x, x, 1, askew, y, 1),
                      "tsr_zaxpby: beta is misaligned, must be aligned to 16");
    assert_misaligned(tsr_zdotc(h, 2, x, 1, askew, 1, y),
                      "tsr_zdotc: y is misaligned, must be aligned to 16");
    assert_misaligned(tsr_zdotu(h, 2, x, 1, x, 1, askew),
                      "tsr_zdotu: result is misaligned, must be aligned to 16");
    assert_misaligned(tsr_dznrm2(h, 2, askew, 1, the.y),
                      "tsr_dznrm2: x is misaligned, must be aligned to 16");
    assert_misaligned(tsr_isamax(h, 2, floats, 1, (void *)(floats + 1)),
                      "tsr_isamax: result is misaligned, must be aligned to 8");
    assert_misaligned(tsr_zdrot(h, 2, x, 1, y, 1, the.x, (void *)(floats + 1)),
                      "tsr_zdrot: s is misaligned, must be aligned to 8");
    assert_misaligned(tsr_zrotg(h, x, y, (void *)(floats + 1), x),
                      "tsr_zrotg: c is misaligned, must be aligned to 8");
    assert_int_equal(stand_in_calls("cu"), 0);
    end();
}

/* Three elements, the last of which lies more than 2^32 from the first. */
TEST(offsets_are_64_bit) {
    const int64_t inc = (INT64_C(1) << 31) + 1;
    const float values[] = {3, -12, 4}, two = 2;
    tsr_handle h = new_handle(0);
    float *far = NULL, *near = new_memory(h, sizeof values), norm = 0, dot = 0;
    int64_t place = 0;
    if (tsr_malloc(h, (void **)&far, (2 * inc + 1) * sizeof *far) == TSR_SUCCESS) {
        assert_ok(tsr_upload(h, near, values, sizeof values));
        assert_ok(tsr_scopy(h, 3, near, 1, far, -inc));
        assert_ok(tsr_sscal(h, 3, &two, far, inc));
        assert_ok(tsr_snrm2(h, 3, far, inc, &norm));
        assert_ok(tsr_sdot(h, 3, near, -1, far, inc, &dot));
        assert_ok(tsr_isamin(h, 3, far, inc, &place));
        assert_true(norm == 26 && dot == 338 && place == 3);
    }
    assert_ok(tsr_free(h, far));
    assert_ok(tsr_free(h, near));
    assert_ok(tsr_destroy(h));
    if (!far) skip();
}

/* More tallies than the second stage has threads, and more pieces than there are tallies. */
TEST(a_long_reduction_takes_every_element_once) {
    enum { LONG = 600 * 2048 + 5, LARGEST_AT = 530 * 2048 };
    static double values[LONG];
    for (int i = 0; i < LONG; i++) values[i] = i + 1;
    values[LARGEST_AT] = values[LONG - 2] = -2.0 * LONG;
    tsr_handle h = new_handle(0);
    double *x = new_memory(h, sizeof values), sum = 0;
    int64_t place = 0;
    assert_ok(tsr_upload(h, x, values, sizeof values));
    assert_ok(tsr_dasum(h, LONG, x, 1, &sum));
    assert_ok(tsr_idamax(h, LONG, x, 1, &place));
    assert_true(sum == LONG * (LONG + 1.0) / 2 + 3 * LONG - LARGEST_AT);
    assert_int_equal(place, LARGEST_AT + 1);
    assert_ok(tsr_free(h, x));
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(only_a_result_on_the_host_takes_a_wait),
        CUDA_TEST(a_single_block_steps_through_all_items),
        CUDA_TEST(a_capture_takes_any_call_but_one_with_a_result_on_the_host),
        CUDA_TEST(the_queried_size_is_needed_and_suffices),
        CUDA_TEST(each_driver_call_fails_in_turn),
        CUDA_TEST(a_misaligned_operand_is_refused),
        CUDA_TEST(offsets_are_64_bit),
        CUDA_TEST(a_long_reduction_takes_every_element_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
