/* What cuBLAS's interface adds to the native calls: statuses, settings, copies and types. */
#include "../cuda/fixture.h"

#include <tessera/cublas_compat.h>

#define expect(call, status) assert_int_equal(call, CUBLAS_STATUS_##status)
#define ok(call) expect(call, SUCCESS)

/* Hgemm as C++ has it, but on the codes of f16. */
TSRI_CUBLAS_HALF(uint16_t, int, )

static const float one = 1;
static cublasHandle_t handle;
static float *x; /* on the device: 1 to 6, and room for more */

static int begin(void **state) {
    begin_cuda_test(state);
    return cublasCreate(&handle) || cudaMalloc((void **)&x, 4096) ||
           cublasSetVector(6, sizeof *x, (float[]){1, 2, 3, 4, 5, 6}, 1, x, 1);
}

static int end(void **state) {
    return cudaFree(x) || cublasDestroy(handle) || end_cuda_test(state);
}

TEST(failures_have_cublas_statuses) {
    expect(cublasSscal(NULL, 1, &one, x, 1), NOT_INITIALIZED);
    expect(cublasDestroy(NULL), NOT_INITIALIZED);
    expect(cublasSger(handle, 2, 2, &one, x, 1, x, 1, x + 8, 1), INVALID_VALUE);
    assert_string_equal(tsr_last_error(), "tsr_sger: lda is 1, must be at least m = 2");
    expect(cublasIsamax(handle, 2, x, 1, NULL), INVALID_VALUE);
    expect(cublasSgemmGroupedBatched(handle, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
                                     NULL, NULL, NULL, NULL, 1, NULL),
           INVALID_VALUE);
    stand_in_fail("cuLaunchKernel", 0, CUDA_ERROR_UNKNOWN);
    expect(cublasScopy(handle, 2, x, 1, x + 8, 1), EXECUTION_FAILED);
    stand_in_fail("cuMemcpy", 0, CUDA_ERROR_UNKNOWN);
    expect(cublasSetVector(1, 4, &one, 1, x, 1), MAPPING_ERROR);
    assert_string_equal(cublasGetStatusName(11), "CUBLAS_STATUS_MAPPING_ERROR");
    assert_string_equal(cublasGetStatusString(7), "invalid argument");
}

/* A = (1 3; 2 4) takes an exchange. Its inverse, and that times (5, 6), are exact. */
TEST(pivots_pass_from_getrf_to_the_solves) {
    float **lists = (float **)(x + 32), got[6];
    const float *const *a = (const float *const *)lists;
    int *pivots = (int *)(x + 16), *infos = pivots + 2, integers[3], info = 1;
    ok(cublasSetVector(3, sizeof *lists, (float *[]){x, x + 4, x + 6}, 1, lists, 1));
    ok(cublasSgetrfBatched(handle, 2, lists, 2, pivots, infos, 1));
    ok(cublasSgetrsBatched(handle, CUBLAS_OP_N, 2, 1, a, 2, pivots, lists + 1, 2, &info, 1));
    ok(cublasSgetriBatched(handle, 2, a, 2, pivots, lists + 2, 2, infos, 1));
    ok(cublasGetVector(6, sizeof *x, x + 4, 1, got, 1));
    ok(cublasGetVector(3, sizeof *pivots, pivots, 1, integers, 1));
    assert_memory_equal(got, ((float[]){-1, 2, -2, 1, 1.5F, -0.5F}), sizeof got);
    assert_memory_equal(integers, ((int[]){2, 2, 0}), sizeof integers);
    assert_int_equal(info, 0);
}

#define expect_info(call, wanted)                                                                  \
    do {                                                                                           \
        expect(call, INVALID_VALUE);                                                               \
        assert_int_equal(info, wanted);                                                            \
    } while (0)

/* Each call has one more good argument than the one before. */
TEST(the_info_on_the_host_numbers_the_first_bad_argument) {
    int info = 0;
    expect_info(cublasSgetrsBatched(handle, 3, -1, -1, NULL, 1, NULL, NULL, 1, &info, 1), -1);
    expect_info(cublasSgetrsBatched(handle, 0, -1, -1, NULL, 1, NULL, NULL, 1, &info, 1), -2);
    expect_info(cublasSgetrsBatched(handle, 0, 2, -1, NULL, 1, NULL, NULL, 1, &info, 1), -3);
    expect_info(cublasSgetrsBatched(handle, 0, 2, 1, NULL, 1, NULL, NULL, 1, &info, 1), -5);
    expect_info(cublasSgetrsBatched(handle, 0, 2, 1, NULL, 2, NULL, NULL, 1, &info, 1), -8);
    assert_string_equal(tsr_last_error(), "tsr_sgetrs_batched: ldb is 1, must be at least n = 2");
    expect_info(cublasDgeqrfBatched(handle, -1, -1, NULL, 1, NULL, &info, 1), -1);
    expect_info(cublasDgeqrfBatched(handle, 2, -1, NULL, 1, NULL, &info, 1), -2);
    expect_info(cublasDgeqrfBatched(handle, 2, 1, NULL, 1, NULL, &info, 1), -4);
    expect_info(cublasCgelsBatched(handle, 1, -1, -1, -1, NULL, 1, NULL, 2, &info, NULL, 1), -1);
    expect_info(cublasCgelsBatched(handle, 0, -1, -1, -1, NULL, 1, NULL, 2, &info, NULL, 1), -2);
    expect_info(cublasCgelsBatched(handle, 0, 2, -1, -1, NULL, 1, NULL, 2, &info, NULL, 1), -3);
    expect_info(cublasCgelsBatched(handle, 0, 2, 3, -1, NULL, 1, NULL, 2, &info, NULL, 1), -4);
    expect_info(cublasCgelsBatched(handle, 0, 2, 3, 1, NULL, 1, NULL, 2, &info, NULL, 1), -6);
    expect_info(cublasCgelsBatched(handle, 0, 2, 3, 1, NULL, 2, NULL, 2, &info, NULL, 1), -8);
    expect(cublasDgeqrfBatched(handle, 0, 0, NULL, 1, NULL, NULL, 1), INVALID_VALUE);
}

TEST(a_handle_is_for_the_current_device) {
    cublasHandle_t other = NULL;
    stand_in_fail("cuMemAlloc", 0, CUDA_ERROR_OUT_OF_MEMORY);
    expect(cublasCreate(&other), ALLOC_FAILED);
    stand_in_machine()->devices[1].major = 7;
    cudaSetDevice(1);
    expect(cublasCreate(&other), ARCH_MISMATCH);
    cudaSetDevice(MOST_DEVICES);
    expect(cublasCreate(&other), NOT_INITIALIZED);
    cudaSetDevice(0);
    assert_null(other);
}

TEST(copies_keep_to_their_elements) {
    float got[8] = {0};
    ok(cublasSetMatrix(2, 2, sizeof *x, (float[]){-1, -2, 0, 0, -3, -4}, 4, x + 1, 3));
    ok(cublasGetMatrix(3, 2, sizeof *x, x, 3, got, 4));
    assert_memory_equal(got, ((float[]){1, -1, -2, 0, 4, -3, -4, 0}), sizeof got);
    ok(cublasSetVector_64(2, sizeof *x, (float[]){7, 0, 8}, 2, x, 5));
    ok(cublasGetVector(2, sizeof *x, x, 5, got + 1, 6));
    assert_memory_equal(got, ((float[]){1, 7, -2, 0, 4, -3, -4, 8}), sizeof got);
    ok(cublasSetVector(0, 4, NULL, 1, NULL, 1));
    expect(cublasSetVector(0, 4, got, 0, x, 1), INVALID_VALUE);
    expect(cublasGetVector(2, 0, x, 1, got, 1), INVALID_VALUE);
    expect(cublasSetMatrix(3, 2, 4, got, 2, x, 3), INVALID_VALUE);
    expect(cublasGetMatrix_64(1, 2, 4, x, INT64_MAX, got, 1), INVALID_VALUE);
}

TEST(work_goes_to_the_stream) {
    cudaStream_t stream = (void *)stand_in_new_stream(), kept = NULL;
    float got[2] = {0};
    ok(cublasSetStream(handle, stream));
    ok(cublasGetStream(handle, &kept));
    assert_ptr_equal(kept, stream);
    ok(cublasSetMatrixAsync(1, 1, sizeof *x, &one, 1, x + 1, 1, stream));
    ok(cublasSaxpy(handle, 2, &one, x + 2, 1, x, 1));
    ok(cublasGetVectorAsync(2, sizeof *x, x, 1, got, 1, stream));
    assert_int_equal(stand_in_pending((void *)stream), 3);
    stand_in_free_stream((void *)stream); /* before the handle, as programs do */
    assert_memory_equal(got, ((float[]){4, 5}), sizeof got);
}

TEST(an_index_on_the_device_takes_no_wait) {
    CUstream streams[] = {stand_in_new_stream(), stand_in_new_stream()};
    int *results = (int *)(x + 8), got[2] = {0};
    ok(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    stand_in_forget_calls();
    for (int i = 0; i < 2; i++) {
        ok(cublasSetStream(handle, (void *)streams[i]));
        ok(cublasIsamax(handle, 5 + i, x, 1, results + i));
    }
    assert_nothing_waited_or_copied();
    for (int i = 0; i < 2; i++) stand_in_free_stream(streams[i]);
    ok(cublasGetVector(2, sizeof *got, results, 1, got, 1));
    assert_memory_equal(got, ((int[]){5, 6}), sizeof got);
}

TEST(any_workspace_will_do) {
    float sum = 0;
    expect(cublasSetWorkspace(handle, x + 4, 256), INVALID_VALUE);
    ok(cublasSetWorkspace(handle, x + 64, 256));
    stand_in_forget_calls();
    ok(cublasSasum(handle, 6, x, 1, &sum));
    assert_int_equal(stand_in_calls("cuMemAlloc"), 0);
    ok(cublasSetWorkspace(handle, x + 64, 1));
    ok(cublasSasum(handle, 3, x, 1, &sum));
    assert_true(sum == 6);
    tsr_handle h = TSR_CUBLAS_NATIVE(handle);
    assert_status(tsr_sasum(h, 3, x, 1, &sum), TSR_WORKSPACE_TOO_SMALL, NULL);
    ok(cublasSetStream(handle, NULL));
    assert_ok(tsr_sasum(h, 3, x, 1, &sum));
}

TEST(settings_are_kept) {
    cublasMath_t math = CUBLAS_DEFAULT_MATH;
    cublasPointerMode_t mode = CUBLAS_POINTER_MODE_DEVICE;
    ok(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
    ok(cublasGetMathMode(handle, &math));
    expect(cublasSetPointerMode(handle, 2), INVALID_VALUE);
    expect(cublasGetPointerMode(handle, NULL), INVALID_VALUE);
    ok(cublasGetPointerMode(handle, &mode));
    assert_true(math == CUBLAS_TF32_TENSOR_OP_MATH && mode == CUBLAS_POINTER_MODE_HOST);
}

TEST(a_backward_vector_has_no_length) {
    float length = 1;
    ok(cublasSnrm2(handle, 2, x, -1, &length));
    assert_true(length == 0);
}

/* Of the first element of x and the one that is 8 bytes on, to x + 8. */
static cublasStatus_t multiply(const void *alpha, int in, int out, int compute) {
    const double zero[2] = {0};
    return cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, alpha, x, in, 1, x + 2, in, 1,
                        zero, x + 8, out, 1, compute, CUBLAS_GEMM_DEFAULT_TENSOR_OP);
}

static void assert_product(const void *wanted, int bytes) {
    char got[8];
    ok(cublasGetVector(1, bytes, x + 8, 1, got, 1));
    assert_memory_equal(got, wanted, bytes);
}

TEST(compute_types_follow_the_data) {
    const cuComplex unit = {1, 0};
    ok(multiply(&one, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32));
    assert_product(&(float){3}, 4);
    ok(multiply(&unit, CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F));
    assert_product((float[]){-5, 10}, 8);
    ok(cublasSgemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, x + 1, CUDA_R_32F, 1, x + 2,
                     CUDA_R_32F, 1, &one, x + 8, CUDA_R_32F, 1));
    ok(cublasCgemmEx(handle, CUBLAS_OP_C, CUBLAS_OP_N, 1, 1, 1, &unit, x, CUDA_C_32F, 1, x + 2,
                     CUDA_C_32F, 1, &unit, x + 8, CUDA_C_32F, 1));
    assert_product((float[]){12, 8}, 8);
    ok(cublasSetVector(2, 8, (double[]){1.5, 4}, 1, x, 1));
    ok(multiply(&(double){1}, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F));
    assert_product(&(double){6}, 8);
    ok(cublasSetVector(2, 1, (int8_t[]){64, 68}, 1, x, 8)); /* 2 and 3 in e4m3, 2 and 4 in e5m2 */
    ok(multiply(&(int){1}, CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I));
    assert_product(&(int){64 * 68}, 4);
    ok(multiply(&one, CUDA_R_8F_E4M3, CUDA_R_32F, CUDA_R_32F));
    assert_product(&(float){6}, 4);
    ok(multiply(&one, CUDA_R_8F_E5M2, CUDA_R_32F, CUBLAS_COMPUTE_32F));
    assert_product(&(float){8}, 4);
    expect(multiply(&one, CUDA_R_8U, CUDA_R_32F, CUBLAS_COMPUTE_32F), NOT_SUPPORTED);
    expect(multiply(&one, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_64F), NOT_SUPPORTED);
}

TEST(products_of_halves) {
    enum {
        ONE = 0x3c00,
        TWO = 0x4000,
        THREE = 0x4200,
        FOUR = 0x4400,
        SIX = 0x4600,
        EIGHT = 0x4800,
        SIXTEEN = 0x4c00
    };
    const uint16_t alpha = ONE, beta = 0;
    uint16_t *a = (uint16_t *)x, *c = (uint16_t *)(x + 8);
    ok(cublasSetVector(3, sizeof *a, (uint16_t[]){TWO, THREE, FOUR}, 1, a, 1));
    ok(cublasHgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 1, 1, &alpha, a, 2, a, 1, &beta, c, 2));
    ok(cublasHgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &alpha, a, 1, 0, a, 1,
                                 2, &beta, c + 2, 1, 1, 2));
    assert_product((uint16_t[]){FOUR, SIX, FOUR, EIGHT}, 8);

    /* The factors' list, and then that of the results, which it takes in another order. */
    uint16_t **lists = new_memory(TSR_CUBLAS_NATIVE(handle), 4 * sizeof *lists);
    ok(cublasSetVector(4, sizeof *lists, (uint16_t *[]){a, a + 2, c + 1, c}, 1, lists, 1));
    const uint16_t *const *factors = (const uint16_t *const *)lists;
    ok(cublasHgemmBatched(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &alpha, factors, 1, factors, 1,
                          &beta, lists + 2, 1, 2));
    assert_product((uint16_t[]){SIXTEEN, FOUR, FOUR, EIGHT}, 8);
    assert_ok(tsr_free(TSR_CUBLAS_NATIVE(handle), lists));
}

#define WITH_HANDLE(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_HANDLE(failures_have_cublas_statuses),
        WITH_HANDLE(pivots_pass_from_getrf_to_the_solves),
        WITH_HANDLE(the_info_on_the_host_numbers_the_first_bad_argument),
        WITH_HANDLE(a_handle_is_for_the_current_device),
        WITH_HANDLE(copies_keep_to_their_elements),
        WITH_HANDLE(work_goes_to_the_stream),
        WITH_HANDLE(an_index_on_the_device_takes_no_wait),
        WITH_HANDLE(any_workspace_will_do),
        WITH_HANDLE(settings_are_kept),
        WITH_HANDLE(a_backward_vector_has_no_length),
        WITH_HANDLE(compute_types_follow_the_data),
        WITH_HANDLE(products_of_halves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
