/* The handle's own workspace, the caller's, and the query of its size. */
#include "fixture.h"

#include <stdio.h>

static size_t needed_by(const struct call *call) {
    size_t bytes = SIZE_MAX;
    assert_ok(tsr_begin_workspace_query(call->handle));
    assert_ok(call_library(call));
    assert_ok(tsr_end_workspace_query(call->handle, &bytes));
    return bytes;
}

static void check_exact_size(struct test_case c) {
    tsr_handle h = new_handle(0);
    struct product p;
    product_init(&p, h, c);
    stand_in_forget_calls();
    const size_t bytes = needed_by(&p.call);
    assert_int_equal(stand_in_calls("cu"), 0);

    void *workspace = new_memory(h, bytes ? bytes : 1);
    if (bytes) {
        char routine[SYMBOL_SIZE], message[128];
        call_symbol(&p.call, routine);
        snprintf(message, sizeof message, "%s: the workspace is %zu bytes, must be at least %zu",
                 routine, bytes - 1, bytes);
        assert_ok(tsr_set_workspace(h, workspace, bytes - 1));
        assert_status(call_library(&p.call), TSR_WORKSPACE_TOO_SMALL, message);
        assert_int_equal(needed_by(&p.call), bytes);
    }
    assert_unwritten(&p);

    assert_ok(tsr_set_workspace(h, workspace, bytes));
    stand_in_forget_calls();
    assert_ok(call_library(&p.call));
    assert_int_equal(stand_in_calls("cuMem"), 0);
    assert_right(&p);
    product_free(&p);
    assert_ok(tsr_free(h, workspace));
    assert_ok(tsr_destroy(h));
}

TEST(the_queried_size_is_needed_and_suffices) { for_each_sample(check_exact_size); }

TEST(a_query_gives_the_most_that_its_calls_need) {
    tsr_handle h = new_handle(0);
    struct product large, small;
    product_init(&large, h, plain_case(TRMV, TYPE_Z, 90));
    product_init(&small, h, plain_case(TRMV, TYPE_S, 40));
    const size_t most = needed_by(&large.call);
    assert_in_range(needed_by(&small.call), 1, most - 1);

    size_t bytes = 0;
    assert_ok(tsr_begin_workspace_query(h));
    assert_ok(call_library(&large.call));
    assert_ok(call_library(&small.call));
    small.call.n = -1;
    assert_status(call_library(&small.call), TSR_INVALID_ARGUMENT, "tsr_strmv: n is -1...");
    assert_ok(tsr_end_workspace_query(h, &bytes));
    assert_int_equal(bytes, most);
    product_free(&large);
    product_free(&small);
    assert_ok(tsr_destroy(h));
}

TEST(the_handles_own_is_reused_and_grows_without_waiting) {
    tsr_handle h = new_handle(0);
    struct product small, again, large;
    product_init(&small, h, workspace_case());
    product_init(&again, h, workspace_case());
    product_init(&large, h, plain_case(TRMV, TYPE_Z, 2100));
    stand_in_forget_calls();
    assert_ok(call_library(&small.call));
    assert_ok(call_library(&again.call));
    assert_int_equal(stand_in_calls("cuMem"), 1);

    stand_in_fail("cuMemAlloc", 0, CUDA_ERROR_OUT_OF_MEMORY);
    assert_status(call_library(&large.call), TSR_OUT_OF_MEMORY, NULL);
    stand_in_forget_calls();
    assert_ok(call_library(&large.call));
    assert_int_equal(stand_in_calls("cuMem"), 1);
    assert_int_equal(stand_in_pending(NULL), 6);

    struct product *products[] = {&small, &again, &large};
    for (int i = 0; i < 3; i++) {
        assert_right(products[i]);
        product_free(products[i]);
    }
    assert_ok(tsr_destroy(h));
}

TEST(null_returns_to_the_handles_own) {
    tsr_handle h = new_handle(0);
    struct product p;
    product_init(&p, h, workspace_case());
    void *workspace = new_memory(h, 16);
    assert_ok(tsr_set_workspace(h, workspace, 16));
    assert_status(call_library(&p.call), TSR_WORKSPACE_TOO_SMALL, NULL);
    assert_ok(tsr_set_workspace(h, NULL, 0));
    assert_ok(tsr_free(h, workspace));
    assert_ok(call_library(&p.call));
    assert_right(&p);
    product_free(&p);
    assert_ok(tsr_destroy(h));
}

TEST(bad_arguments_are_refused) {
    tsr_handle h = new_handle(0);
    char *workspace = new_memory(h, 64);
    size_t bytes = 7;
    assert_status(tsr_set_workspace(h, workspace + 8, 32), TSR_INVALID_ARGUMENT,
                  "tsr_set_workspace: workspace is 0x...");
    assert_status(tsr_end_workspace_query(h, &bytes), TSR_INVALID_ARGUMENT,
                  "tsr_end_workspace_query: no query has begun on this handle");
    assert_int_equal(bytes, 7);
    assert_ok(tsr_begin_workspace_query(h));
    assert_status(tsr_end_workspace_query(h, NULL), TSR_INVALID_ARGUMENT,
                  "tsr_end_workspace_query: bytes is null, must point to a size");
    assert_ok(tsr_end_workspace_query(h, &bytes));
    assert_int_equal(bytes, 0);
    assert_ok(tsr_free(h, workspace));
    assert_ok(tsr_destroy(h));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(the_queried_size_is_needed_and_suffices),
        CUDA_TEST(a_query_gives_the_most_that_its_calls_need),
        CUDA_TEST(the_handles_own_is_reused_and_grows_without_waiting),
        CUDA_TEST(null_returns_to_the_handles_own),
        CUDA_TEST(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
