/* Each driver call of each public call fails in turn. */
#include "fixture.h"

#include <string.h>

TEST(creating_a_handle) {
    const int resources = stand_in_resources();
    tsr_handle h = NULL;
    int turn = 0;
    for (;; turn++) {
        stand_in_fail("cu", turn, CUDA_ERROR_UNKNOWN);
        if (!check_outcome(tsr_create_cuda(&h, 0), "tsr_create_cuda")) break;
        assert_null(h);
        assert_int_equal(stand_in_resources(), resources);
    }
    assert_true(turn > 20);
    assert_ok(tsr_destroy(h));
}

/* From the second call on: outside its context, a handle cannot free what it has there. */
TEST(destroying_a_handle) {
    const int resources = stand_in_resources();
    int turn = 1;
    for (bool failed = true; failed; turn++) {
        tsr_handle h = new_handle(0);
        struct product p;
        product_init(&p, h, workspace_case());
        assert_ok(call_library(&p.call));
        product_free(&p);
        stand_in_fail("cu", turn, CUDA_ERROR_UNKNOWN);
        failed = check_outcome(tsr_destroy(h), "tsr_destroy");
        assert_int_equal(stand_in_resources(), resources);
    }
    assert_true(turn > 8);
}

/* A fresh handle's first product allocates, and one after a change of stream waits. */
static bool fail_product(struct test_case c, bool after_another, int turn) {
    tsr_handle h = new_handle(0);
    CUstream stream = stand_in_new_stream();
    struct product p;
    if (after_another) {
        product_init(&p, h, plain_case(TRMV, TYPE_S, 40));
        assert_ok(call_library(&p.call));
        product_free(&p);
    }
    assert_ok(tsr_set_stream(h, stream));
    product_init(&p, h, c);
    char routine[SYMBOL_SIZE];
    call_symbol(&p.call, routine);

    stand_in_fail("cu", turn, CUDA_ERROR_UNKNOWN);
    const char *victim = check_outcome(call_library(&p.call), routine);
    if (victim && !follows_last_launch(victim)) {
        assert_unwritten(&p);
        assert_ok(call_library(&p.call));
    }
    assert_right(&p);

    product_free(&p);
    assert_ok(tsr_destroy(h));
    stand_in_free_stream(stream);
    return victim;
}

static void fail_each_call(struct test_case c) {
    for (int after_another = 0; after_another < 2; after_another++) {
        int turn = 0;
        while (fail_product(c, after_another, turn)) turn++;
        assert_true(turn >= 3);
    }
}

TEST(a_product) { for_each_sample(fail_each_call); }

TEST(allocating) {
    tsr_handle h = new_handle(0);
    const int resources = stand_in_resources();
    void *memory = NULL;
    int turn = 0;
    for (;; turn++) {
        stand_in_fail("cu", turn, CUDA_ERROR_UNKNOWN);
        if (!check_outcome(tsr_malloc(h, &memory, 8), "tsr_malloc")) break;
        assert_null(memory);
        assert_int_equal(stand_in_resources(), resources);
    }
    assert_true(turn >= 3);
    assert_ok(tsr_free(h, memory));
    assert_ok(tsr_destroy(h));
}

TEST(freeing) {
    tsr_handle h = new_handle(0);
    const int resources = stand_in_resources();
    int turn = 0;
    for (const char *victim = ""; victim; turn++) {
        void *memory = new_memory(h, 8);
        stand_in_fail("cu", turn, CUDA_ERROR_UNKNOWN);
        victim = check_outcome(tsr_free(h, memory), "tsr_free");
        if (victim && strcmp(victim, "cuCtxPushCurrent_v2") == 0) assert_ok(tsr_free(h, memory));
        assert_int_equal(stand_in_resources(), resources);
    }
    assert_true(turn > 3);
    assert_ok(tsr_destroy(h));
}

TEST(copying_and_waiting) {
    tsr_handle h = new_handle(0);
    void *memory = new_memory(h, sizeof(int));
    int turn = 0;
    for (bool failed = true; failed; turn++) {
        int back = -1;
        stand_in_fail("cu", turn, CUDA_ERROR_UNKNOWN);
        failed = check_outcome(tsr_upload(h, memory, &turn, sizeof turn), "tsr_upload");
        stand_in_fail("cu", turn, CUDA_ERROR_UNKNOWN);
        check_outcome(tsr_download(h, &back, memory, sizeof back), "tsr_download");
        stand_in_fail("cu", turn, CUDA_ERROR_UNKNOWN);
        check_outcome(tsr_synchronize(h), "tsr_synchronize");
        assert_true(failed || back == turn);
    }
    assert_true(turn > 4);
    assert_ok(tsr_free(h, memory));
    assert_ok(tsr_destroy(h));
}

TEST(each_kind_has_its_status_and_message) {
    tsr_handle h = new_handle(0);
    struct product p;
    product_init(&p, h, workspace_case());
    stand_in_machine()->largest_allocation = 8;
    assert_status(call_library(&p.call), TSR_OUT_OF_MEMORY,
                  "tsr_dtrmv: cannot allocate the workspace: out of memory (CUDA error 2)");
    stand_in_reset();
    stand_in_fail("cuLaunchKernel", 0, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
    assert_status(call_library(&p.call), TSR_LAUNCH_FAILED,
                  "tsr_dtrmv: cannot launch a kernel: too many resources (CUDA error 701)");
    stand_in_fail("cuStreamSynchronize", 0, CUDA_ERROR_ILLEGAL_ADDRESS);
    assert_status(tsr_synchronize(h), TSR_DEVICE_ERROR,
                  "tsr_synchronize: cannot wait for the stream: illegal address (CUDA error 700)");
    assert_unwritten(&p);
    assert_ok(call_library(&p.call));
    assert_right(&p);
    product_free(&p);
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(creating_a_handle),
        CUDA_TEST(destroying_a_handle),
        CUDA_TEST(a_product),
        CUDA_TEST(allocating),
        CUDA_TEST(freeing),
        CUDA_TEST(copying_and_waiting),
        CUDA_TEST(each_kind_has_its_status_and_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
