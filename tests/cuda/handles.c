/* Making a CUDA handle, its settings, and the caller's context. */
#include "fixture.h"

static void assert_refused(int device, tsr_status status, const char *message) {
    tsr_handle h = NULL;
    assert_status(tsr_create_cuda(&h, device), status, message);
    assert_null(h);
}

TEST(a_driver_that_cannot_start_is_no_driver) {
    stand_in_fail("cuInit", 0, CUDA_ERROR_UNKNOWN);
    assert_refused(0, TSR_NO_DRIVER,
                   "tsr_create_cuda: cannot start the driver: unknown error (CUDA error 999)");
    stand_in_fail("cu", 0, CUDA_ERROR_STUB_LIBRARY);
    assert_refused(0, TSR_NO_DRIVER, "tsr_create_cuda: cannot ...");
}

TEST(an_old_driver_is_refused) {
    stand_in_machine()->driver_version = 11080;
    assert_refused(0, TSR_DRIVER_TOO_OLD,
                   "tsr_create_cuda: the driver is for CUDA 11.8, must be for 12.0 or later");
    stand_in_machine()->driver_version = 12000;
    assert_ok(tsr_destroy(new_handle(0)));
    stand_in_fail("cuModuleLoadData", 0, CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
    assert_refused(0, TSR_DRIVER_TOO_OLD, "tsr_create_cuda: cannot load the kernels: ...");
}

TEST(a_missing_device_is_refused) {
    assert_refused(3, TSR_NO_DEVICE,
                   "tsr_create_cuda: device is 3, must be less than the 3 that there are");
    stand_in_machine()->device_count = 0;
    assert_refused(0, TSR_NO_DEVICE,
                   "tsr_create_cuda: cannot start the driver: no device (CUDA error 100)");
}

TEST(an_old_device_is_refused) {
    stand_in_machine()->devices[1].major = 7;
    stand_in_machine()->devices[1].minor = 5;
    assert_refused(1, TSR_DEVICE_TOO_OLD,
                   "tsr_create_cuda: device 1 has compute capability 7.5, must have 8.0 or later");
    stand_in_machine()->devices[1].major = 12;
    assert_ok(tsr_destroy(new_handle(1)));
}

TEST(bad_arguments_never_reach_the_driver) {
    assert_refused(-1, TSR_INVALID_ARGUMENT, "tsr_create_cuda: device is -1, must be at least 0");
    assert_status(tsr_create_cuda(NULL, 0), TSR_INVALID_ARGUMENT,
                  "tsr_create_cuda: h is null, must point to a handle");
    assert_int_equal(stand_in_calls("cu"), 0);
}

TEST(settings_are_kept_for_each_handle) {
    tsr_handle h = new_handle(0), other = new_handle(0);
    CUstream stream = stand_in_new_stream();
    assert_ok(tsr_set_stream(h, stream));
    assert_ok(tsr_set_pointer_mode(h, TSR_POINTER_MODE_DEVICE));
    assert_status(tsr_set_pointer_mode(h, 2), TSR_INVALID_ARGUMENT,
                  "tsr_set_pointer_mode: mode is 2, must be ...");
    assert_ptr_equal(tsr_get_stream(h), stream);
    assert_int_equal(tsr_get_pointer_mode(h), TSR_POINTER_MODE_DEVICE);
    assert_null(tsr_get_stream(other));
    assert_int_equal(tsr_get_pointer_mode(other), TSR_POINTER_MODE_HOST);
    assert_ok(tsr_destroy(other));
    assert_ok(tsr_destroy(h));
    stand_in_free_stream(stream);
}

/* Each call must work in its own device's context, which the driver checks, and put this back. */
TEST(the_callers_context_is_left_as_it_was) {
    CUcontext callers = NULL;
    assert_int_equal(cuInit(0), CUDA_SUCCESS);
    assert_int_equal(cuDevicePrimaryCtxRetain(&callers, 1), CUDA_SUCCESS);
    assert_int_equal(cuCtxPushCurrent_v2(callers), CUDA_SUCCESS);
    for (int device = 0; device < 2; device++) {
        tsr_handle h = new_handle(device);
        assert_ptr_equal(stand_in_current_context(), callers);
        struct product p;
        product_init(&p, h, workspace_case());
        assert_ok(call_library(&p.call));
        assert_ptr_equal(stand_in_current_context(), callers);
        assert_right(&p);
        product_free(&p);
        assert_ok(tsr_destroy(h));
        assert_ptr_equal(stand_in_current_context(), callers);
        assert_int_equal(stand_in_context_depth(), 1);
    }
    assert_int_equal(cuCtxPopCurrent_v2(NULL), CUDA_SUCCESS);
    assert_int_equal(cuDevicePrimaryCtxRelease_v2(1), CUDA_SUCCESS);
}

TEST(destroying_a_handle_waits_for_its_work) {
    tsr_handle keeper = new_handle(0), h = new_handle(0);
    CUstream stream = stand_in_new_stream();
    struct product p;
    product_init(&p, keeper, plain_case(TBMV_DIA, TYPE_S, 9)); /* has no workspace to free */
    struct call call = p.call;
    call.handle = h;
    assert_ok(tsr_set_stream(h, stream));
    assert_ok(call_library(&call));
    assert_ok(tsr_set_stream(h, NULL));
    assert_ok(tsr_destroy(h));
    assert_int_equal(stand_in_pending(stream), 0);
    assert_right(&p);
    product_free(&p);
    assert_ok(tsr_destroy(keeper));
    stand_in_free_stream(stream);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CUDA_TEST(a_driver_that_cannot_start_is_no_driver),
        CUDA_TEST(an_old_driver_is_refused),
        CUDA_TEST(a_missing_device_is_refused),
        CUDA_TEST(an_old_device_is_refused),
        CUDA_TEST(bad_arguments_never_reach_the_driver),
        CUDA_TEST(settings_are_kept_for_each_handle),
        CUDA_TEST(the_callers_context_is_left_as_it_was),
        CUDA_TEST(destroying_a_handle_waits_for_its_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
