/* An imitation of libcublas.so.13 for the stand-in driver. Tessera's CPU back end computes its
 * results, in the device's memory. A call takes 100 microseconds by the stand-in's clock, but for a
 * gemm with over 60,000 elements in C. That computes nothing, at 1 Gflop/s. */
#include "../../../cli/bench/gpu/cublas_abi.h"
#include "cuda/driver/stand_in.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NOT_INITIALIZED = 1, EXECUTION_FAILED = 13 };

static int the_handle;
static tsr_pointer_mode pointer_mode;

int cublasCreate_v2(void **handle) {
    const char *tf32 = getenv("NVIDIA_TF32_OVERRIDE");
    if (getenv("MOCK_CHATTERS"))
        fprintf(stderr, "cuBLAS sees device %d, TF32 %s\n", stand_in_current_device(),
                tf32 ? tf32 : "unset");
    *handle = &the_handle;
    return getenv("MOCK_CANNOT_CREATE") ? NOT_INITIALIZED : 0;
}

const char *cublasGetStatusString(int status) {
    return status == NOT_INITIALIZED ? "not initialized" : "execution failed";
}

int cublasSetPointerMode_v2(void *handle, tsr_pointer_mode mode) {
    pointer_mode = mode;
    return handle == &the_handle ? 0 : NOT_INITIALIZED;
}

/* Says once how many copies of A took turns. */
static void count_copies(const void *a) {
    static const void *first;
    static int calls, copies;
    if (++calls == 2) first = a; /* the call before is the check's */
    if (calls <= 2 || copies || a != first) return;
    copies = calls - 2;
    fprintf(stderr, "cuBLAS sees %d copies\n", copies);
}

/* MOCK_VICE says what goes wrong in single-precision trmv. */
static bool has_vice(const char *routine, const char *vice) {
    const char *chosen = getenv("MOCK_VICE");
    return strcmp(routine, "cublasStrmv_v2") == 0 && chosen && strcmp(chosen, vice) == 0;
}

/* Waits for the stream, and opens the device's memory until finish() closes it. Returns the CPU's
 * default handle. A failed wait is left for the caller to find, as it would be after a launch. */
static tsr_handle begin(void) {
    cuStreamSynchronize(NULL);
    stand_in_expose_memory(true);
    return NULL;
}

static int finish(const char *routine, const void *handle, const void *a, void *output,
                  tsr_status status) {
    stand_in_spend(NULL, 100e-6);
    if (getenv("MOCK_CHATTERS")) count_copies(a);
    if (has_vice(routine, "wrong")) *(float *)output += 1;
    stand_in_expose_memory(false);
    if (has_vice(routine, "crash")) raise(SIGKILL);
    static int calls; /* the first is checked, and the others are timed */
    if (has_vice(routine, "fault") && ++calls > 1) stand_in_fault();
    if (handle != &the_handle) return NOT_INITIALIZED;
    /* Only a function, which has no `a`, is given its scalar on the device. */
    if ((pointer_mode == TSR_POINTER_MODE_DEVICE) != !a) return EXECUTION_FAILED;
    return status || has_vice(routine, "refusal") ? EXECUTION_FAILED : 0;
}

static int multiply(int parts, int m, int n, int k) {
    stand_in_spend(NULL, 2e-9 * parts * parts * m * n * k);
    return 0;
}

static tsr_tile column_major(const void *data, int type, tsr_op op, int rows, int cols, int ld) {
    static const tsr_type types[] = {[DATA_F32] = TSR_F32,
                                     [DATA_F16] = TSR_F16,
                                     [DATA_I8] = TSR_I8,
                                     [DATA_I32] = TSR_I32,
                                     [DATA_BF16] = TSR_BF16};
    return (tsr_tile){(void *)data, types[type], op == TSR_NO_TRANS ? TSR_DN : TSR_ND,
                      rows,         cols,        ld};
}

cublas_gemm_ex cublasGemmEx;
int cublasGemmEx(void *h, tsr_op op_a, tsr_op op_b, int m, int n, int k, const void *alpha,
                 const void *a, int a_type, int lda, const void *b, int b_type, int ldb,
                 const void *beta, void *c, int c_type, int ldc, int compute, int algorithm) {
    bool integers = c_type == DATA_I32;
    bool gives_c = c_type == DATA_F32 || c_type == (a_type == DATA_I8 ? DATA_I32 : a_type);
    if (a_type != b_type || !gives_c || compute != (integers ? COMPUTE_I32 : COMPUTE_F32) ||
        algorithm != DEFAULT_ALGORITHM)
        return EXECUTION_FAILED;
    if (getenv("MOCK_CHATTERS")) fprintf(stderr, "cuBLAS gives type %d from %d\n", c_type, a_type);
    tsr_matmul_options options = TSR_MATMUL_DEFAULTS;
    options.alpha = integers ? (float)*(const int *)alpha : *(const float *)alpha;
    options.beta = integers ? (float)*(const int *)beta : *(const float *)beta;
    tsr_tile x = column_major(a, a_type, op_a, m, k, lda),
             y = column_major(b, b_type, op_b, k, n, ldb);
    tsr_tile z = column_major(c, c_type, TSR_NO_TRANS, m, n, ldc);
    return finish("cublasGemmEx", h, a, c, tsr_tile_matmul(begin(), &z, &x, &y, &options));
}

int cublasIsamax_v2(void *h, int n, const float *x, int incx, int *result) {
    int64_t place = 0;
    tsr_status status = tsr_isamax(begin(), n, x, incx, &place);
    *result = (int)place;
    return finish(__func__, h, NULL, result, status);
}

int cublasDznrm2_v2(void *h, int n, const void *x, int incx, double *result) {
    return finish(__func__, h, NULL, result, tsr_dznrm2(begin(), n, x, incx, result));
}

int cublasCdotc_v2(void *h, int n, const void *x, int incx, const void *y, int incy, void *result) {
    return finish(__func__, h, NULL, result, tsr_cdotc(begin(), n, x, incx, y, incy, result));
}

int cublasSaxpy_v2(void *h, int n, const float *alpha, const float *x, int incx, float *y,
                   int incy) {
    return finish(__func__, h, x, y, tsr_saxpy(begin(), n, alpha, x, incx, y, incy));
}

int cublasDrot_v2(void *h, int n, double *x, int incx, double *y, int incy, const double *c,
                  const double *s) {
    return finish(__func__, h, x, y, tsr_drot(begin(), n, x, incx, y, incy, c, s));
}

int cublasSgemv_v2(void *h, tsr_op op, int m, int n, const float *alpha, const float *a, int lda,
                   const float *x, int incx, const float *beta, float *y, int incy) {
    return finish(__func__, h, a, y,
                  tsr_sgemv(begin(), op, m, n, alpha, a, lda, x, incx, beta, y, incy));
}

int cublasDger_v2(void *h, int m, int n, const double *alpha, const double *x, int incx,
                  const double *y, int incy, double *a, int lda) {
    return finish(__func__, h, x, a, tsr_dger(begin(), m, n, alpha, x, incx, y, incy, a, lda));
}

int cublasDtrmm_v2(void *h, tsr_side side, tsr_uplo uplo, tsr_op op, tsr_diag diag, int m, int n,
                   const double *alpha, const double *a, int lda, const double *b, int ldb,
                   double *c, int ldc) {
    return finish(__func__, h, a, c,
                  tsr_dtrmm(begin(), side, uplo, op, diag, m, n, alpha, a, lda, b, ldb, c, ldc));
}

/* Its A is the first member's, which shows whether each copy has a list of its own. */
int cublasSgemmBatched(void *h, tsr_op op_a, tsr_op op_b, int m, int n, int k, const float *alpha,
                       const float *const *a, int lda, const float *const *b, int ldb,
                       const float *beta, float *const *c, int ldc, int count) {
    tsr_status status =
        tsr_sgemm_batched(begin(), op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, count);
    return finish(__func__, h, a[0], c[0], status);
}

int cublasZgemmStridedBatched(void *h, tsr_op op_a, tsr_op op_b, int m, int n, int k,
                              const void *alpha, const void *a, int lda, long long stride_a,
                              const void *b, int ldb, long long stride_b, const void *beta, void *c,
                              int ldc, long long stride_c, int count) {
    return finish(__func__, h, a, c,
                  tsr_zgemm_strided_batched(begin(), op_a, op_b, m, n, k, alpha, a, lda, stride_a,
                                            b, ldb, stride_b, beta, c, ldc, stride_c, count));
}

#define GEAM(name, ours)                                                                           \
    int name(void *h, tsr_op op_a, tsr_op op_b, int m, int n, const void *alpha, const void *a,    \
             int lda, const void *beta, const void *b, int ldb, void *c, int ldc) {                \
        return finish(#name, h, a, c,                                                              \
                      ours(begin(), op_a, op_b, m, n, alpha, a, lda, beta, b, ldb, c, ldc));       \
    }
#define SYMV(name, ours)                                                                           \
    int name(void *h, tsr_uplo uplo, int n, const void *alpha, const void *a, int lda,             \
             const void *x, int incx, const void *beta, void *y, int incy) {                       \
        return finish(#name, h, a, y,                                                              \
                      ours(begin(), uplo, n, alpha, a, lda, x, incx, beta, y, incy));              \
    }
#define SBMV(name, ours)                                                                           \
    int name(void *h, tsr_uplo uplo, int n, int k, const void *alpha, const void *a, int lda,      \
             const void *x, int incx, const void *beta, void *y, int incy) {                       \
        return finish(#name, h, a, y,                                                              \
                      ours(begin(), uplo, n, k, alpha, a, lda, x, incx, beta, y, incy));           \
    }
#define TRMV(name, ours)                                                                           \
    int name(void *h, tsr_uplo uplo, tsr_op op, tsr_diag diag, int n, const void *a, int lda,      \
             void *x, int incx) {                                                                  \
        return finish(#name, h, a, x, ours(begin(), uplo, op, diag, n, a, lda, x, incx));          \
    }
#define TBMV(name, ours)                                                                           \
    int name(void *h, tsr_uplo uplo, tsr_op op, tsr_diag diag, int n, int k, const void *a,        \
             int lda, void *x, int incx) {                                                         \
        return finish(#name, h, a, x, ours(begin(), uplo, op, diag, n, k, a, lda, x, incx));       \
    }
#define SYMM(name, ours)                                                                           \
    int name(void *h, tsr_side side, tsr_uplo uplo, int m, int n, const void *alpha,               \
             const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc) { \
        return finish(#name, h, a, c,                                                              \
                      ours(begin(), side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc));       \
    }
#define GEMM(name, ours, parts)                                                                    \
    int name(void *h, tsr_op op_a, tsr_op op_b, int m, int n, int k, const void *alpha,            \
             const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc) { \
        if ((double)m * n > 60000) return multiply(parts, m, n, k);                                \
        return finish(#name, h, a, c,                                                              \
                      ours(begin(), op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc));    \
    }
#define SYRK(name, ours)                                                                           \
    int name(void *h, tsr_uplo uplo, tsr_op op, int n, int k, const void *alpha, const void *a,    \
             int lda, const void *beta, void *c, int ldc) {                                        \
        return finish(#name, h, a, c, ours(begin(), uplo, op, n, k, alpha, a, lda, beta, c, ldc)); \
    }
#define TRSM(name, ours)                                                                           \
    int name(void *h, tsr_side side, tsr_uplo uplo, tsr_op op, tsr_diag diag, int m, int n,        \
             const void *alpha, const void *a, int lda, void *b, int ldb) {                        \
        return finish(#name, h, a, b,                                                              \
                      ours(begin(), side, uplo, op, diag, m, n, alpha, a, lda, b, ldb));           \
    }

GEAM(cublasSgeam, tsr_sgeam)
GEAM(cublasDgeam, tsr_dgeam)
GEAM(cublasCgeam, tsr_cgeam)
GEAM(cublasZgeam, tsr_zgeam)
/* zsymm is left out, to be missed. */
SYMV(cublasSsymv_v2, tsr_ssymv)
SYMV(cublasDsymv_v2, tsr_dsymv)
SYMV(cublasChemv_v2, tsr_chemv)
SYMV(cublasZhemv_v2, tsr_zhemv)
SBMV(cublasSsbmv_v2, tsr_ssbmv)
SBMV(cublasDsbmv_v2, tsr_dsbmv)
SBMV(cublasChbmv_v2, tsr_chbmv)
SBMV(cublasZhbmv_v2, tsr_zhbmv)
TRMV(cublasStrmv_v2, tsr_strmv)
TRMV(cublasDtrmv_v2, tsr_dtrmv)
TRMV(cublasCtrmv_v2, tsr_ctrmv)
TRMV(cublasZtrmv_v2, tsr_ztrmv)
TBMV(cublasStbmv_v2, tsr_stbmv)
TBMV(cublasDtbmv_v2, tsr_dtbmv)
TBMV(cublasCtbmv_v2, tsr_ctbmv)
TBMV(cublasZtbmv_v2, tsr_ztbmv)
SYMM(cublasSsymm_v2, tsr_ssymm)
SYMM(cublasDsymm_v2, tsr_dsymm)
SYMM(cublasCsymm_v2, tsr_csymm)
SYMM(cublasChemm_v2, tsr_chemm)
SYMM(cublasZhemm_v2, tsr_zhemm)
GEMM(cublasSgemm_v2, tsr_sgemm, 1)
GEMM(cublasDgemm_v2, tsr_dgemm, 1)
GEMM(cublasCgemm_v2, tsr_cgemm, 2)
GEMM(cublasZgemm_v2, tsr_zgemm, 2)
SYRK(cublasSsyrk_v2, tsr_ssyrk)
SYRK(cublasDsyrk_v2, tsr_dsyrk)
SYRK(cublasCsyrk_v2, tsr_csyrk)
SYRK(cublasZsyrk_v2, tsr_zsyrk)
SYRK(cublasCherk_v2, tsr_cherk)
SYRK(cublasZherk_v2, tsr_zherk)
TRSM(cublasStrsm_v2, tsr_strsm)
TRSM(cublasDtrsm_v2, tsr_dtrsm)
TRSM(cublasCtrsm_v2, tsr_ctrsm)
TRSM(cublasZtrsm_v2, tsr_ztrsm)
