/* Stands between the command and the library, and spoils seven routines. */
#include "fortran.h"

#include <signal.h>
#include <tessera.h>

fortran_trmv __real_dtrmv_, __wrap_dtrmv_;
fortran_symm __real_zhemm_, __wrap_zhemm_;
fortran_potrf __real_dpotrf_, __wrap_dpotrf_;
__typeof__(tsr_dgetrf_strided_batched) __real_tsr_dgetrf_strided_batched,
    __wrap_tsr_dgetrf_strided_batched;
__typeof__(tsr_stbmv_dia) __real_tsr_stbmv_dia, __wrap_tsr_stbmv_dia;
__typeof__(tsr_dgemm_strided_batched) __real_tsr_dgemm_strided_batched,
    __wrap_tsr_dgemm_strided_batched;

/* One element is off in its eleventh decimal. */
void __wrap_dtrmv_(const char *uplo, const char *trans, const char *diag, const int *n,
                   const void *a, const int *lda, void *x, const int *incx, size_t l1, size_t l2,
                   size_t l3) {
    __real_dtrmv_(uplo, trans, diag, n, a, lda, x, incx, l1, l2, l3);
    ((double *)x)[*n / 2] += 1e-11;
}

/* The last column but one is left out. */
void __wrap_zhemm_(const char *side, const char *uplo, const int *m, const int *n,
                   const void *alpha, const void *a, const int *lda, const void *b, const int *ldb,
                   const void *beta, void *c, const int *ldc, size_t l1, size_t l2) {
    const int most = *n - 2, one = 1, last = *n - 1;
    __real_zhemm_(side, uplo, m, &most, alpha, a, lda, b, ldb, beta, c, ldc, l1, l2);
    __real_zhemm_(side, uplo, m, &one, alpha, a, lda, (const tsr_cdouble *)b + last * *ldb, ldb,
                  beta, (tsr_cdouble *)c + last * *ldc, ldc, l1, l2);
}

/* One element is left as it was found. */
tsr_status __wrap_tsr_stbmv_dia(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                                int64_t k, const float *a, int64_t lda, const float *x,
                                int64_t incx, float *y, int64_t incy) {
    float found = y[n / 3];
    tsr_status status = __real_tsr_stbmv_dia(h, uplo, trans, diag, n, k, a, lda, x, incx, y, incy);
    y[n / 3] = found;
    return status;
}

/* The last member is left out. */
tsr_status __wrap_tsr_dgemm_strided_batched(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m,
                                            int64_t n, int64_t k, const double *alpha,
                                            const double *a, int64_t lda, int64_t stride_a,
                                            const double *b, int64_t ldb, int64_t stride_b,
                                            const double *beta, double *c, int64_t ldc,
                                            int64_t stride_c, int64_t count) {
    return __real_tsr_dgemm_strided_batched(h, transa, transb, m, n, k, alpha, a, lda, stride_a, b,
                                            ldb, stride_b, beta, c, ldc, stride_c, count - 1);
}

/* One element of a lower factor is off in its ninth decimal. */
void __wrap_dpotrf_(const char *uplo, const int *n, void *a, const int *lda, int *info, size_t l1) {
    __real_dpotrf_(uplo, n, a, lda, info, l1);
    ((double *)a)[*n / 2 + *n / 3 * *lda] += 1e-9;
}

/* The last member's last element is off as much. */
tsr_status __wrap_tsr_dgetrf_strided_batched(tsr_handle h, int64_t m, int64_t n, double *a,
                                             int64_t lda, int64_t stride_a, int32_t *ipiv,
                                             int64_t stride_ipiv, int32_t *info, int64_t count) {
    tsr_status status = __real_tsr_dgetrf_strided_batched(h, m, n, a, lda, stride_a, ipiv,
                                                          stride_ipiv, info, count);
    a[count * stride_a - 1] += 1e-9;
    return status;
}

void __wrap_ssymv_(void) { raise(SIGKILL); }
