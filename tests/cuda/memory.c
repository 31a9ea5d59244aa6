/* The memory helpers on each kind of handle, and the settings that a CPU handle refuses. */
#include "fixture.h"

static void with_each_handle(void (*check)(tsr_handle h)) {
    tsr_handle cpu = NULL;
    assert_ok(tsr_create(&cpu));
    check(NULL);
    check(cpu);
    assert_ok(tsr_destroy(cpu));
    assert_int_equal(stand_in_calls("cu"), 0);
    tsr_handle gpu = new_handle(0);
    check(gpu);
    assert_ok(tsr_destroy(gpu));
}

static void check_program(tsr_handle h) {
    struct product p;
    product_init(&p, h, workspace_case());
    for (enum role role = 0; role < ROLES; role++)
        assert_int_equal((uintptr_t)p.memory[role] % 64, 0);
    assert_ok(call_library(&p.call));
    assert_right(&p);
    assert_ok(tsr_synchronize(h));
    product_free(&p);
}

TEST(one_program_runs_on_any_handle) { with_each_handle(check_program); }

static void check_copies(tsr_handle h) {
    char text[] = "abcdefg", back[] = "-------";
    char *memory = new_memory(h, sizeof text);
    assert_ok(tsr_upload(h, memory, text, sizeof text));
    text[0] = 'X';
    assert_ok(tsr_upload(h, memory + 3, text, 2));
    text[0] = 'Y';
    assert_ok(tsr_download(h, back + 1, memory, 5));
    assert_string_equal(back, "-abcXb-");
    assert_ok(tsr_free(h, memory));
}

TEST(a_copy_is_done_when_it_returns) { with_each_handle(check_copies); }

static void check_nothing(tsr_handle h) {
    void *memory = &memory;
    assert_ok(tsr_malloc(h, &memory, 0));
    assert_null(memory);
    assert_ok(tsr_upload(h, NULL, NULL, 0));
    assert_ok(tsr_download(h, NULL, NULL, 0));
    assert_ok(tsr_free(h, NULL));
}

TEST(no_bytes_need_no_memory) { with_each_handle(check_nothing); }

static void check_refusals(tsr_handle h) {
    char byte = 0;
    void *memory = &byte;
    assert_status(tsr_malloc(h, &memory, SIZE_MAX / 2), TSR_OUT_OF_MEMORY,
                  "tsr_malloc: cannot allocate...");
    assert_ptr_equal(memory, &byte);
    assert_status(tsr_malloc(h, NULL, 1), TSR_INVALID_ARGUMENT, "tsr_malloc: memory is null...");
    memory = new_memory(h, 1);
    assert_status(tsr_upload(h, NULL, &byte, 1), TSR_INVALID_ARGUMENT, "tsr_upload: to is null...");
    assert_status(tsr_upload(h, memory, NULL, 1), TSR_INVALID_ARGUMENT,
                  "tsr_upload: from_host is null...");
    assert_status(tsr_download(h, NULL, memory, 1), TSR_INVALID_ARGUMENT,
                  "tsr_download: to_host is null...");
    assert_status(tsr_download(h, &byte, NULL, 1), TSR_INVALID_ARGUMENT,
                  "tsr_download: from is null...");
    assert_ok(tsr_free(h, memory));
}

TEST(bad_requests_are_refused) { with_each_handle(check_refusals); }

TEST(a_cpu_handle_has_no_device_settings) {
    tsr_handle handles[2] = {NULL};
    assert_ok(tsr_create(&handles[1]));
    for (int i = 0; i < 2; i++) {
        tsr_handle h = handles[i];
        size_t bytes = 0;
        assert_status(tsr_set_stream(h, NULL), TSR_INVALID_ARGUMENT,
                      "tsr_set_stream: h is for the CPU, must be a CUDA handle");
        assert_status(tsr_set_pointer_mode(h, TSR_POINTER_MODE_DEVICE), TSR_INVALID_ARGUMENT,
                      "tsr_set_pointer_mode: h is for the CPU...");
        assert_status(tsr_set_workspace(h, NULL, 0), TSR_INVALID_ARGUMENT,
                      "tsr_set_workspace: h is for the CPU...");
        assert_status(tsr_begin_workspace_query(h), TSR_INVALID_ARGUMENT,
                      "tsr_begin_workspace_query: h is for the CPU...");
        assert_status(tsr_end_workspace_query(h, &bytes), TSR_INVALID_ARGUMENT,
                      "tsr_end_workspace_query: h is for the CPU...");
        assert_ok(tsr_set_pointer_mode(h, TSR_POINTER_MODE_HOST));
        assert_int_equal(tsr_get_pointer_mode(h), TSR_POINTER_MODE_HOST);
        assert_null(tsr_get_stream(h));
    }
    assert_ok(tsr_destroy(handles[1]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(one_program_runs_on_any_handle),
        CUDA_TEST(a_copy_is_done_when_it_returns),
        CUDA_TEST(no_bytes_need_no_memory),
        CUDA_TEST(bad_requests_are_refused),
        CUDA_TEST(a_cpu_handle_has_no_device_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
