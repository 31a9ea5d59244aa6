/* cuBLAS's batches. Include tessera/cublas_compat.h, not this file. */
#ifndef TESSERA_CUBLAS_BATCHED_H
#define TESSERA_CUBLAS_BATCHED_H

#include "handle.h"

/* Makes one of the arrays of a grouped call. A null one stays null, to be refused. */
static inline int64_t *tsri_cublas_widen(int64_t *memory, int which, const int *from, int groups) {
    if (!from || groups <= 0) return NULL;
    int64_t *to = memory + (size_t)which * (size_t)groups;
    for (int i = 0; i < groups; i++) to[i] = from[i];
    return to;
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): types take none
#define TSRI_CUBLAS_GROUPS(T, I)                                                                   \
    const cublasOperation_t transa[], const cublasOperation_t transb[], const I m[], const I n[],  \
    const I k[], const T alpha[], const T *const a[], const I lda[], const T *const b[],           \
    const I ldb[], const T beta[], T *const c[], const I ldc[], I groups, const I size[]

#define TSRI_CUBLAS_GROUPED(name, native, T)                                                       \
    static inline tsr_status tsri_##name(tsr_handle h, TSRI_CUBLAS_GROUPS(T, int)) {               \
        int64_t *wide = (int64_t *)calloc(groups > 0 ? (size_t)groups : 1, 7 * sizeof *wide);      \
        if (!wide) return TSR_OUT_OF_MEMORY;                                                       \
        const tsr_status status = native(h, (const tsr_op *)transa, (const tsr_op *)transb,        \
            tsri_cublas_widen(wide, 0, m, groups), tsri_cublas_widen(wide, 1, n, groups),          \
            tsri_cublas_widen(wide, 2, k, groups), alpha, a,                                       \
            tsri_cublas_widen(wide, 3, lda, groups), b, tsri_cublas_widen(wide, 4, ldb, groups),   \
            beta, c, tsri_cublas_widen(wide, 5, ldc, groups), groups,                              \
            tsri_cublas_widen(wide, 6, size, groups));                                             \
        free(wide);                                                                                \
        return status;                                                                             \
    }                                                                                              \
    TSRI_CUBLAS(name, (TSRI_CUBLAS_GROUPS(T, int)),                                                \
        tsri_##name(h, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, groups,       \
                    size))                                                                         \
    TSRI_CUBLAS(name##_64, (TSRI_CUBLAS_GROUPS(T, int64_t)),                                       \
        native(h, (const tsr_op *)transa, (const tsr_op *)transb, m, n, k, alpha, a, lda, b, ldb,  \
               beta, c, ldc, groups, size))
TSRI_CUBLAS_GROUPED(cublasSgemmGroupedBatched, tsr_sgemm_grouped_batched, float)
TSRI_CUBLAS_GROUPED(cublasDgemmGroupedBatched, tsr_dgemm_grouped_batched, double)

#define TSRI_CUBLAS_GEMM_BATCHES(B, t, T, N, I, w)                                                 \
    TSRI_CUBLAS(B##Batched##w,                                                                     \
        (cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k, const T *alpha,        \
         const T *const a[], I lda, const T *const b[], I ldb, const T *beta, T *const c[],        \
         I ldc, I count),                                                                          \
        t##_batched(h, (tsr_op)transa, (tsr_op)transb, m, n, k, (const N *)alpha,                  \
                    (const N *const *)a, lda, (const N *const *)b, ldb, (const N *)beta,           \
                    (N *const *)c, ldc, count))                                                    \
    TSRI_CUBLAS(B##StridedBatched##w,                                                              \
        (cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k, const T *alpha,        \
         const T *a, I lda, long long stride_a, const T *b, I ldb, long long stride_b,             \
         const T *beta, T *c, I ldc, long long stride_c, I count),                                 \
        t##_strided_batched(h, (tsr_op)transa, (tsr_op)transb, m, n, k, (const N *)alpha,          \
                            (const N *)a, lda, stride_a, (const N *)b, ldb, stride_b,              \
                            (const N *)beta, (N *)c, ldc, stride_c, count))
TSRI_CUBLAS_WIDTHS(TSRI_CUBLAS_GEMM_BATCHES, cublasCgemm3m, tsr_cgemm, cuComplex, tsr_cfloat)

#define TSRI_CUBLAS_BATCHES(B, t, T, N, R, I, w)                                                   \
    TSRI_CUBLAS_GEMM_BATCHES(B##gemm, t##gemm, T, N, I, w)                                         \
    TSRI_CUBLAS(B##trsmBatched##w,                                                                 \
        (cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,                    \
         cublasDiagType_t diag, I m, I n, const T *alpha, const T *const a[], I lda,               \
         T *const b[], I ldb, I count),                                                            \
        t##trsm_batched(h, (tsr_side)side, (tsr_uplo)uplo, (tsr_op)trans, (tsr_diag)diag, m, n,    \
                        (const N *)alpha, (const N *const *)a, lda, (N *const *)b, ldb, count))    \
    TSRI_CUBLAS(B##gemvBatched##w,                                                                 \
        (cublasOperation_t trans, I m, I n, const T *alpha, const T *const a[], I lda,             \
         const T *const x[], I incx, const T *beta, T *const y[], I incy, I count),                \
        t##gemv_batched(h, (tsr_op)trans, m, n, (const N *)alpha, (const N *const *)a, lda,        \
                        (const N *const *)x, incx, (const N *)beta, (N *const *)y, incy, count))   \
    TSRI_CUBLAS(B##gemvStridedBatched##w,                                                          \
        (cublasOperation_t trans, I m, I n, const T *alpha, const T *a, I lda,                     \
         long long stride_a, const T *x, I incx, long long stride_x, const T *beta, T *y, I incy,  \
         long long stride_y, I count),                                                             \
        t##gemv_strided_batched(h, (tsr_op)trans, m, n, (const N *)alpha, (const N *)a, lda,       \
                                stride_a, (const N *)x, incx, stride_x, (const N *)beta, (N *)y,   \
                                incy, stride_y, count))
TSRI_CUBLAS_ALL(TSRI_CUBLAS_BATCHES)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
