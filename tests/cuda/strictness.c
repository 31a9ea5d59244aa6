/* The stand-in driver catches what it is meant to catch. */
#include "faulty_instructions.h"
#include "fixture.h"

#include <math.h>
#include <string.h>

enum { THREADS = 256, HOPPER_DEVICE = 0, TINY_GRID_DEVICE = 2 };

/* What the tests have on one device. */
struct bench {
    CUcontext context;
    CUmodule module;
    void *memory;
    trial parameter;
};
static struct bench plain, instructions, on_hopper, *bench;
static float result[THREADS];

static void use(struct bench *chosen) {
    if (bench) REQUIRE(!cuCtxPopCurrent_v2(NULL));
    REQUIRE(!cuCtxPushCurrent_v2(chosen->context));
    bench = chosen;
}

static void open_bench(struct bench *opened, int device, const char *module) {
    REQUIRE(!cuDevicePrimaryCtxRetain(&opened->context, device));
    use(opened);
    REQUIRE(!cuModuleLoadData(&opened->module, module));
    REQUIRE(!cuMemAlloc_v2(&opened->memory, sizeof result));
    opened->parameter.numbers = opened->memory;
}

static int open_devices(__attribute__((unused)) void **state) {
    REQUIRE(!cuInit(0));
    open_bench(&on_hopper, HOPPER_DEVICE, FAULTY_INSTRUCTIONS);
    open_bench(&instructions, TINY_GRID_DEVICE, FAULTY_INSTRUCTIONS);
    open_bench(&plain, TINY_GRID_DEVICE, FAULTY_MODULE);
    return 0;
}

static int use_plain_kernels(__attribute__((unused)) void **state) {
    use(&plain);
    return 0;
}

/* The kernels of faulty_kernels.cu take only the parameter's first member. */
static CUresult launch(const char *name, unsigned blocks, unsigned threads) {
    static struct {
        const struct bench *bench;
        const char *name;
        CUfunction function;
    } last;
    if (last.bench != bench || strcmp(last.name, name) != 0)
        REQUIRE(!cuModuleGetFunction(&last.function, bench->module, name));
    last.bench = bench;
    last.name = name;
    const CUlaunchConfig config = {blocks, 1, 1, threads, 1, 1, .sharedMemBytes = DYNAMIC_BYTES};
    return cuLaunchKernelEx(&config, last.function, (void *[]){&bench->parameter}, NULL);
}

static void download(void) {
    REQUIRE(!cuMemcpyDtoHAsync_v2(result, bench->memory, sizeof result, NULL));
    REQUIRE(!cuStreamSynchronize(NULL));
}

static void run(const void *name) {
    REQUIRE(launch(name, bench == &on_hopper ? 2 : 3, THREADS) == CUDA_SUCCESS);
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
    assert_string_equal(output_of_failing_child(read_on_host, bench->memory), "");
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
    assert_int_equal(cuMemcpyHtoDAsync_v2(bench->memory, result, sizeof result + 1, NULL),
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

/* ---- The instructions that have models ---- */

static void run_with(const char *name, enum mistake mistake) {
    bench->parameter.mistake = mistake;
    run(name);
}

static void assert_refused(const char *name, enum mistake mistake, const char *report) {
    bench->parameter.mistake = mistake;
    assert_caught(run, name, report);
}

static bool has_nan(void) {
    for (int i = 0; i < THREADS; i++)
        if (isnan(result[i])) return true;
    return false;
}

static void assert_square_of_shift(void) {
    for (int i = 0; i < THREADS; i++)
        assert_true(result[i] == (i % 16 == (i / 16 + 2) % 16 ? 4 : 0));
}

TEST(a_copy_lands_only_at_its_wait) {
    const char *kernel = "copy_asynchronously";
    use(&instructions);
    run_with(kernel, NO_MISTAKE);
    for (int i = 0; i < THREADS; i++) assert_true(result[i] == (i % 2 ? 0 : i + 1));
    run_with(kernel, READ_BEFORE_THE_WAIT);
    assert_true(has_nan());
    run_with(kernel, AWAIT_TOO_FEW_GROUPS);
    assert_true(has_nan());
    assert_refused(kernel, FORGET_TO_COMMIT, "ends with copies in flight");
    assert_refused(kernel, MISALIGN_A_COPY, "must be aligned to 8 bytes");
    assert_refused(kernel, COPY_FROM_SHARED_MEMORY, "must go from global to shared memory");
    assert_refused(kernel, OVERRUN_DYNAMIC_MEMORY, "AddressSanitizer: use-after-poison");
}

TEST(fragments_are_multiplied_as_matrices) {
    const char *kernel = "square_by_a_warp";
    use(&instructions);
    run_with(kernel, NO_MISTAKE);
    assert_square_of_shift();
    assert_refused(kernel, MISALIGN_A_ROW, "must be aligned to 16 bytes");
    assert_refused(kernel, LOAD_PAST_SHARED_MEMORY, "lies outside shared memory");
    assert_refused(kernel, LOAD_FROM_GLOBAL_MEMORY, "lies outside shared memory");
    assert_refused(kernel, SKIP_A_LOAD, "threads diverge");
    assert_refused(kernel, SKIP_A_PRODUCT, "threads diverge");
}

TEST(a_crew_waits_only_for_its_own) {
    const char *kernel = "hand_over_in_crews";
    use(&instructions);
    bool race_shows = false;
    for (enum order order = 0; order < ORDERS; order++) {
        stand_in_machine()->order = order;
        run_with(kernel, NO_MISTAKE);
        for (int i = 0; i < THREADS; i++) assert_int_equal(result[i], i ^ 32);
        stand_in_machine()->order = order;
        run_with(kernel, MEET_THE_WRONG_CREW);
        race_shows |= has_nan();
    }
    assert_true(race_shows);
    assert_refused(kernel, DISAGREE_ON_THE_CREW, "disagree on how many");
    assert_refused(kernel, AWAIT_TOO_LARGE_A_CREW, "wait for what never comes");
}

static void clear_numbers_for(enum order order) {
    memset(result, 0, sizeof result);
    REQUIRE(!cuMemcpyHtoDAsync_v2(bench->memory, result, sizeof result, NULL));
    REQUIRE(!cuStreamSynchronize(NULL));
    stand_in_machine()->order = order;
}

TEST(a_block_may_await_only_one_that_has_started) {
    use(&instructions);
    for (enum order order = 0; order < ORDERS; order++) {
        clear_numbers_for(order);
        run_with("hand_on_by_flags", NO_MISTAKE);
        assert_int_equal(result[2], 123);
    }
    clear_numbers_for(DESCENDING);
    assert_refused("hand_on_by_flags", TRUST_THE_ORDER_OF_BLOCKS, "wait for what never comes");
}

enum { LINE_BYTES = 2 * MAPPED_SIDE, SWIZZLE_128_BYTES = 3 };

/* The map has only the corner that is not zero, so the copies must pad the rest. */
static CUresult make_map(void *data, uint64_t step, uint32_t box_width) {
    return cuTensorMapEncodeTiled(
        bench->parameter.map, 0, 4, data, (uint64_t[]){2 * SHIFT_ORDER, SHIFT_ORDER, 1, 1},
        (uint64_t[]){step, 16, 16}, (uint32_t[]){box_width, MAPPED_SIDE / 2, 1, 1},
        (uint32_t[]){1, 1, 1, 1}, 0, SWIZZLE_128_BYTES, 0, 0);
}

static void use_hopper(void) {
    static void *on_device;
    uint16_t shift[SHIFT_ORDER][SHIFT_ORDER] = {{0}};
    for (int i = 0; i < SHIFT_ORDER; i++) shift[i][(i + 1) % SHIFT_ORDER] = 0x4000;
    use(&on_hopper);
    if (!on_device) REQUIRE(!cuMemAlloc_v2(&on_device, sizeof shift));
    REQUIRE(!cuMemcpyHtoDAsync_v2(on_device, shift, sizeof shift, NULL));
    REQUIRE(!cuStreamSynchronize(NULL));
    REQUIRE(!make_map(on_device, sizeof *shift, LINE_BYTES));
    stand_in_machine()->order = ASCENDING;
}

TEST(a_pair_shares_a_box_and_multiplies_it) {
    use_hopper();
    for (int turn = 0; turn < ORDERS; turn++) {
        run_with("square_in_a_pair", NO_MISTAKE);
        assert_square_of_shift();
    }
}

TEST(a_misuse_of_boxes_or_mbarriers_ends_the_process) {
    const char *kernel = "square_in_a_pair";
    use_hopper();
    assert_refused(kernel, FORGET_AN_MBARRIER, "the mbarrier at");
    assert_refused(kernel, FORGET_THE_MAP, "the map at");
    assert_refused(kernel, MISALIGN_A_BOX, "must start where its swizzle does");
    assert_refused(kernel, COPY_PAST_SHARED_MEMORY, "outside dynamic shared memory");
    assert_refused(kernel, ANNOUNCE_TOO_MANY_BYTES, "wait for what never comes");
    assert_refused(kernel, ANNOUNCE_TOO_FEW_BYTES, "boxes in flight");
    assert_refused(kernel, AWAIT_THE_WRONG_PHASE, "boxes in flight");
    assert_refused(kernel, END_BEFORE_THE_OTHER_BLOCK, "a block that is not running");
}

TEST(a_misuse_of_a_group_ends_the_process) {
    const char *kernel = "square_in_a_pair";
    use_hopper();
    assert_refused(kernel, FORGET_THE_FENCE, "lacks its fence");
    assert_refused(kernel, DIFFER_IN_DESCRIPTOR, "name different products");
    assert_refused(kernel, DESCRIBE_PAST_SHARED_MEMORY, "lies outside shared memory");
    assert_refused(kernel, TRANSPOSE_INTEGERS, "there is no such product");
    assert_refused(kernel, OVERWRITE_A_FACTOR, "has changed before its wait");
    assert_refused(kernel, ABANDON_A_PRODUCT, "ends with products in flight");
    run_with(kernel, READ_THE_SUMS_EARLY);
    assert_true(has_nan());
}

/* The map has the first 8 of every 16 numbers. */
TEST(a_store_keeps_to_its_map_and_reads_only_at_its_wait) {
    const char *kernel = "store_by_the_engine";
    use_hopper();
    clear_numbers_for(ASCENDING);
    REQUIRE(!make_map(bench->memory, 16 * sizeof(float), LINE_BYTES));
    run_with(kernel, NO_MISTAKE);
    for (int i = 0; i < THREADS; i++) assert_true(result[i] == (i % 16 < 8));
    assert_refused(kernel, FORGET_TO_PUBLISH, "not every lane has published");
    assert_refused(kernel, OVERWRITE_A_STORE, "has changed before its wait");
    assert_refused(kernel, ABANDON_A_STORE, "boxes in flight");
}

TEST(pairs_and_maps_need_hopper_and_good_shapes) {
    use_hopper();
    char *data = bench->memory;
    assert_int_equal(launch("square_in_a_pair", 3, THREADS), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(make_map(data + 8, 32, LINE_BYTES), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(make_map(data, 40, LINE_BYTES), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(make_map(data, UINT64_C(1) << 40, LINE_BYTES), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(make_map(data, 32, 2 * LINE_BYTES), CUDA_ERROR_INVALID_VALUE);
    use(&instructions);
    assert_int_equal(launch("square_in_a_pair", 2, THREADS), CUDA_ERROR_INVALID_VALUE);
    assert_int_equal(make_map(bench->memory, 32, LINE_BYTES), CUDA_ERROR_INVALID_VALUE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fresh_memory_is_nan),
        cmocka_unit_test(a_sound_kernel_is_right_in_every_order),
        cmocka_unit_test(a_faulty_kernel_ends_the_process),
        cmocka_unit_test(a_misaligned_vector_ends_the_process),
        cmocka_unit_test(memory_is_closed_to_the_host_and_guarded_in_front),
        cmocka_unit_test(a_race_shows_in_some_order),
        cmocka_unit_test(limits_are_enforced),
        cmocka_unit_test(a_context_must_be_current),
        cmocka_unit_test(allocating_or_waiting_spoils_a_capture),
        cmocka_unit_test_teardown(a_copy_lands_only_at_its_wait, use_plain_kernels),
        cmocka_unit_test_teardown(fragments_are_multiplied_as_matrices, use_plain_kernels),
        cmocka_unit_test_teardown(a_crew_waits_only_for_its_own, use_plain_kernels),
        cmocka_unit_test_teardown(a_block_may_await_only_one_that_has_started, use_plain_kernels),
        cmocka_unit_test_teardown(a_pair_shares_a_box_and_multiplies_it, use_plain_kernels),
        cmocka_unit_test_teardown(a_misuse_of_boxes_or_mbarriers_ends_the_process,
                                  use_plain_kernels),
        cmocka_unit_test_teardown(a_misuse_of_a_group_ends_the_process, use_plain_kernels),
        cmocka_unit_test_teardown(a_store_keeps_to_its_map_and_reads_only_at_its_wait,
                                  use_plain_kernels),
        cmocka_unit_test_teardown(pairs_and_maps_need_hopper_and_good_shapes, use_plain_kernels),
    };
    return cmocka_run_group_tests(tests, open_devices, NULL);
}
