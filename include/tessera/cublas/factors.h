/* cuBLAS's batched factorisations. Include tessera/cublas_compat.h, not this file. */
#ifndef TESSERA_CUBLAS_FACTORS_H
#define TESSERA_CUBLAS_FACTORS_H

#include "handle.h"

/* Three calls have an `info` on the host. It is 0, or minus the position of the first bad flag,
 * size or leading dimension, as LAPACK numbers them. These work it out. */

static inline int tsri_cublas_is_short(int ld, int rows) { return ld < 1 || ld < rows; }

static inline int tsri_cublas_getrs_info(cublasOperation_t trans, int n, int nrhs, int lda,
                                         int ldb) {
    if ((unsigned)trans > CUBLAS_OP_C) return -1;
    if (n < 0) return -2;
    if (nrhs < 0) return -3;
    if (tsri_cublas_is_short(lda, n)) return -5;
    return tsri_cublas_is_short(ldb, n) ? -8 : 0;
}

static inline int tsri_cublas_geqrf_info(int m, int n, int lda) {
    if (m < 0) return -1;
    if (n < 0) return -2;
    return tsri_cublas_is_short(lda, m) ? -4 : 0;
}

static inline int tsri_cublas_gels_info(int is_complex, cublasOperation_t trans, int m, int n,
                                        int nrhs, int lda, int ldc) {
    if ((unsigned)trans > CUBLAS_OP_C || (is_complex && trans == CUBLAS_OP_T)) return -1;
    if (m < 0) return -2;
    if (n < 0) return -3;
    if (nrhs < 0) return -4;
    if (tsri_cublas_is_short(lda, m)) return -6;
    return tsri_cublas_is_short(ldc, m > n ? m : n) ? -8 : 0;
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): types take none

/* Stores that info, and makes the call even if it is bad, so that tsr_last_error() says why. */
#define TSRI_CUBLAS_WITH_INFO(value, call) (info ? (*info = (value), (call)) : TSR_INVALID_ARGUMENT)

/* cuBLAS has no _64 forms of these. */
#define TSRI_CUBLAS_FACTORS(B, t, T, N, is_complex)                                                \
    TSRI_CUBLAS(B##getrfBatched,                                                                   \
        (int n, T *const a[], int lda, int *pivots, int *infos, int count),                        \
        t##getrf_batched(h, n, n, (N *const *)a, lda, pivots, infos, count))                       \
    TSRI_CUBLAS(B##getrsBatched,                                                                   \
        (cublasOperation_t trans, int n, int nrhs, const T *const a[], int lda, const int *pivots, \
         T *const b[], int ldb, int *info, int count),                                             \
        TSRI_CUBLAS_WITH_INFO(tsri_cublas_getrs_info(trans, n, nrhs, lda, ldb),                    \
            t##getrs_batched(h, (tsr_op)trans, n, nrhs, (const N *const *)a, lda, pivots,          \
                             (N *const *)b, ldb, NULL, count)))                                    \
    TSRI_CUBLAS(B##getriBatched,                                                                   \
        (int n, const T *const a[], int lda, const int *pivots, T *const c[], int ldc, int *infos, \
         int count),                                                                               \
        t##getri_batched(h, n, (const N *const *)a, lda, pivots, (N *const *)c, ldc, infos,        \
                         count))                                                                   \
    TSRI_CUBLAS(B##geqrfBatched,                                                                   \
        (int m, int n, T *const a[], int lda, T *const tau[], int *info, int count),               \
        TSRI_CUBLAS_WITH_INFO(tsri_cublas_geqrf_info(m, n, lda),                                   \
            t##geqrf_batched(h, m, n, (N *const *)a, lda, (N *const *)tau, NULL, count)))          \
    TSRI_CUBLAS(B##gelsBatched,                                                                    \
        (cublasOperation_t trans, int m, int n, int nrhs, T *const a[], int lda, T *const c[],     \
         int ldc, int *info, int *infos, int count),                                               \
        TSRI_CUBLAS_WITH_INFO(tsri_cublas_gels_info(is_complex, trans, m, n, nrhs, lda, ldc),      \
            t##gels_batched(h, (tsr_op)trans, m, n, nrhs, (N *const *)a, lda, (N *const *)c, ldc,  \
                            infos, count)))
TSRI_CUBLAS_FACTORS(cublasS, tsr_s, float, float, 0)
TSRI_CUBLAS_FACTORS(cublasD, tsr_d, double, double, 0)
TSRI_CUBLAS_FACTORS(cublasC, tsr_c, cuComplex, tsr_cfloat, 1)
TSRI_CUBLAS_FACTORS(cublasZ, tsr_z, cuDoubleComplex, tsr_cdouble, 1)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
