/* The stand-in driver catches what it is meant to catch. */
#include "fixture.h"

#include <math.h>
#include <string.h>

enum { THREADS = 256, DYNAMIC_BYTES = 1024, TINY_GRID_DEVICE = 2 };

static CUmodule module;
static void *memory;
static float result[THREADS];

static int open_device(__attribute__((unused)) void **state) {
    CUcontext context = NULL;
    return cuInit(0) || cuDevicePrimaryCtxRetain(&context, TINY_GRID_DEVICE) ||
           cuCtxPushCurrent_v2(context) || cuModuleLoadData(&module, FAULTY_MODULE) ||
           cuMemAlloc_v2(&memory, sizeof result);
}

static CUresult launch(const char *name, unsigned blocks, unsigned threads) {
    CUfunction function = NULL;
    REQUIRE(cuModuleGetFunction(&function, module, name) == CUDA_SUCCESS);
    const CUlaunchConfig config = {blocks, 1, 1, threads, 1, 1, .sharedMemBytes = DYNAMIC_BYTES};
    return cuLaunchKernelEx(&config, function, (void *[]){&memory}, NULL);
}

static void download(void) {
    REQUIRE(!cuMemcpyDtoHAsync_v2(result, memory, sizeof result, NULL));
    REQUIRE(!cuStreamSynchronize(NULL));
}

static void run(const void *name) {
    REQUIRE(launch(name, 3, THREADS) == CUDA_SUCCESS);
    download();
}

static void assert_caught(void (*body)(const void *), const char *name, const char *report) {
    const char *output = output_of_failing_child(body, name);
    if (!strstr(output, report)) fail_msg("%s: no \"%s\" in:\n%s", name, report, output);
}

TEST(fresh_memory_is_nan) {
    download();
    for (int i = 0; i < THREADS; i++) assert_true(isnan(result[i]));
}

TEST(a_sound_kernel_is_right_in_every_order) {
    for (enum order order = 0; order < ORDERS; order++) {
        assert_int_equal(stand_in_machine()->order, order);
        run("exchange");
        for (int i = 0; i < THREADS; i++) assert_int_equal(result[i], 1024 * (7 - i / 32) + 496);
    }
}

TEST(a_faulty_kernel_ends_the_process) {
    assert_caught(run, "read_past_the_end", "AddressSanitizer: use-after-poison");
    assert_caught(run, "overrun_shared_memory", "AddressSanitizer: global-buffer-overflow");
    assert_caught(run, "use_too_much_shared_memory", "49156 bytes of shared memory");
    assert_caught(run, "skip_a_barrier", "threads diverge");
    assert_caught(run, "meet_at_different_barriers", "threads diverge");
    assert_caught(run, "skip_a_shuffle", "threads diverge");
    assert_caught(run, "share_a_byte", "two threads store to the halves of one byte");
}

TEST(fragments_are_multiplied_as_matrices) {
    run("square_soundly");
    for (int i = 0; i < THREADS; i++)
        assert_true(result[i] == (i % 16 == (i / 16 + 2) % 16 ? 4 : 0));
}

TEST(a_misuse_of_fragments_ends_the_process) {
    assert_caught(run, "mix_types", "is of another type");
    assert_caught(run, "forget_to_clear", "was never set");
    assert_caught(run, "misalign_a_matrix", "must be aligned to 32 bytes");
    assert_caught(run, "use_an_uneven_pitch", "a multiple of 16 bytes");
    assert_caught(run, "load_past_a_matrix", "reaches outside its memory");
    assert_caught(run, "differ_in_address", "name different matrices");
    assert_caught(run, "differ_in_pitch", "name different matrices");
    assert_caught(run, "skip_a_product", "threads diverge");
}

TEST(a_misaligned_vector_ends_the_process) {
#ifdef __clang__
    print_message("clang's UBSan does not check the alignment of a struct that is copied whole\n");
    skip();
#endif
    assert_caught(run, "misalign_a_vector", "misaligned address");
}

static void read_on_host(const void *start) { result[0] = *(const volatile float *)start; }

/* Both die of a segmentation fault, which prints nothing in a child. */
TEST(memory_is_closed_to_the_host_and_guarded_in_front) {
    assert_string_equal(output_of_failing_child(read_on_host, memory), "");
    assert_string_equal(output_of_failing_child(run, "read_before_the_start"), "");
}

TEST(a_race_shows_in_some_order) {
    stand_in_machine()->order = ASCENDING;
    run("lack_a_barrier");
    assert_true(result[THREADS - 1] == 1);
    run("lack_a_barrier");
    assert_true(isnan(result[THREADS - 1]));

    stand_in_machine()->order = ASCENDING;
    run("depend_on_the_order_of_blocks");
    assert_true(result[0] == 2);
    run("depend_on_the_order_of_blocks");
    assert_true(result[0] == 0);
}

TEST(limits_are_enforced) {
    assert_int_equal(launch("exchange", 0, THREADS), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(launch("exchange", 4, THREADS), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(launch("exchange", 1, THREADS + 1), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(cuMemcpyHtoDAsync_v2(memory, result, sizeof result + 1, NULL),
                     CUDA_ERROR_INVALID_VALUE);
}

TEST(a_context_must_be_current) {
    CUcontext context = NULL;
    void *more = NULL;
    assert_int_equal(cuCtxPopCurrent_v2(&context), CUDA_SUCCESS);
    assert_int_equal(cuCtxPopCurrent_v2(NULL), CUDA_ERROR_INVALID_CONTEXT);
    assert_int_equal(cuMemAlloc_v2(&more, 1), CUDA_ERROR_INVALID_CONTEXT);
    assert_int_equal(cuCtxPushCurrent_v2(context), CUDA_SUCCESS);
}

TEST(allocating_or_waiting_spoils_a_capture) {
    CUstream stream = stand_in_new_stream();
    void *more = NULL;
    stand_in_begin_capture(stream);
    assert_int_equal(cuMemAlloc_v2(&more, 1), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    assert_int_equal(stand_in_end_capture(), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    stand_in_begin_capture(stream);
    assert_int_equal(cuStreamSynchronize(stream), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    assert_int_equal(stand_in_end_capture(), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    stand_in_free_stream(stream);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fresh_memory_is_nan),
        cmocka_unit_test(a_sound_kernel_is_right_in_every_order),
        cmocka_unit_test(a_faulty_kernel_ends_the_process),
        cmocka_unit_test(fragments_are_multiplied_as_matrices),
        cmocka_unit_test(a_misuse_of_fragments_ends_the_process),
        cmocka_unit_test(a_misaligned_vector_ends_the_process),
        cmocka_unit_test(memory_is_closed_to_the_host_and_guarded_in_front),
        cmocka_unit_test(a_race_shows_in_some_order),
        cmocka_unit_test(limits_are_enforced),
        cmocka_unit_test(a_context_must_be_current),
        cmocka_unit_test(allocating_or_waiting_spoils_a_capture),
    };
    return cmocka_run_group_tests(tests, open_device, NULL);
}
