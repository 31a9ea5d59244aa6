/* cuBLAS's level 3 and extensions. Include tessera/cublas_compat.h, not this file. */
#ifndef TESSERA_CUBLAS_LEVEL3_H
#define TESSERA_CUBLAS_LEVEL3_H

#include "handle.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): types take none
/* `define` is this, or TSRI_CUBLAS_V2 for a routine that has both names. */
#define TSRI_CUBLAS_PLAIN(name, w, parameters, call) TSRI_CUBLAS(name##w, parameters, call)

#define TSRI_CUBLAS_GEMM(define, name, native, T, N, I, w)                                         \
    define(name, w,                                                                                \
        (cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k, const T *alpha,        \
         const T *a, I lda, const T *b, I ldb, const T *beta, T *c, I ldc),                        \
        native(h, (tsr_op)transa, (tsr_op)transb, m, n, k, (const N *)alpha, (const N *)a, lda,    \
               (const N *)b, ldb, (const N *)beta, (N *)c, ldc))

#define TSRI_CUBLAS_SYMM(name, native, T, N, I, w)                                                 \
    TSRI_CUBLAS_V2(name, w,                                                                        \
        (cublasSideMode_t side, cublasFillMode_t uplo, I m, I n, const T *alpha, const T *a,       \
         I lda, const T *b, I ldb, const T *beta, T *c, I ldc),                                    \
        native(h, (tsr_side)side, (tsr_uplo)uplo, m, n, (const N *)alpha, (const N *)a, lda,       \
               (const N *)b, ldb, (const N *)beta, (N *)c, ldc))

#define TSRI_CUBLAS_RANK_2K(define, name, native, T, N, F, G, I, w)                                \
    define(name, w,                                                                                \
        (cublasFillMode_t uplo, cublasOperation_t trans, I n, I k, const T *alpha, const T *a,     \
         I lda, const T *b, I ldb, const F *beta, T *c, I ldc),                                    \
        native(h, (tsr_uplo)uplo, (tsr_op)trans, n, k, (const N *)alpha, (const N *)a, lda,        \
               (const N *)b, ldb, (const G *)beta, (N *)c, ldc))

/* B and t end in sy or he. F and G are the two types of a factor that is real with he. */
#define TSRI_CUBLAS_HALVES(B, t, T, N, F, G, I, w)                                                 \
    TSRI_CUBLAS_SYMM(B##mm, t##mm, T, N, I, w)                                                     \
    TSRI_CUBLAS_RANK_2K(TSRI_CUBLAS_V2, B##r2k, t##r2k, T, N, F, G, I, w)                          \
    TSRI_CUBLAS_RANK_2K(TSRI_CUBLAS_PLAIN, B##rkx, t##rkx, T, N, F, G, I, w)                       \
    TSRI_CUBLAS_V2(B##rk, w,                                                                       \
        (cublasFillMode_t uplo, cublasOperation_t trans, I n, I k, const F *alpha, const T *a,     \
         I lda, const F *beta, T *c, I ldc),                                                       \
        t##rk(h, (tsr_uplo)uplo, (tsr_op)trans, n, k, (const G *)alpha, (const N *)a, lda,         \
              (const G *)beta, (N *)c, ldc))

#define TSRI_CUBLAS_LEVEL3(B, t, T, N, R, I, w)                                                    \
    TSRI_CUBLAS_GEMM(TSRI_CUBLAS_V2, B##gemm, t##gemm, T, N, I, w)                                 \
    TSRI_CUBLAS_HALVES(B##sy, t##sy, T, N, T, N, I, w)                                             \
    TSRI_CUBLAS_V2(B##trmm, w,                                                                     \
        (cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,                    \
         cublasDiagType_t diag, I m, I n, const T *alpha, const T *a, I lda, const T *b, I ldb,    \
         T *c, I ldc),                                                                             \
        t##trmm(h, (tsr_side)side, (tsr_uplo)uplo, (tsr_op)trans, (tsr_diag)diag, m, n,            \
                (const N *)alpha, (const N *)a, lda, (const N *)b, ldb, (N *)c, ldc))              \
    TSRI_CUBLAS_V2(B##trsm, w,                                                                     \
        (cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,                    \
         cublasDiagType_t diag, I m, I n, const T *alpha, const T *a, I lda, T *b, I ldb),         \
        t##trsm(h, (tsr_side)side, (tsr_uplo)uplo, (tsr_op)trans, (tsr_diag)diag, m, n,            \
                (const N *)alpha, (const N *)a, lda, (N *)b, ldb))                                 \
    TSRI_CUBLAS(B##geam##w,                                                                        \
        (cublasOperation_t transa, cublasOperation_t transb, I m, I n, const T *alpha,             \
         const T *a, I lda, const T *beta, const T *b, I ldb, T *c, I ldc),                        \
        t##geam(h, (tsr_op)transa, (tsr_op)transb, m, n, (const N *)alpha, (const N *)a, lda,      \
                (const N *)beta, (const N *)b, ldb, (N *)c, ldc))                                  \
    TSRI_CUBLAS(B##dgmm##w,                                                                        \
        (cublasSideMode_t side, I m, I n, const T *a, I lda, const T *x, I incx, T *c, I ldc),     \
        t##dgmm(h, (tsr_side)side, m, n, (const N *)a, lda, (const N *)x, incx, (N *)c, ldc))
TSRI_CUBLAS_ALL(TSRI_CUBLAS_LEVEL3)

/* gemm3m is the ordinary product, which is no less accurate. */
#define TSRI_CUBLAS_COMPLEX_LEVEL3(B, t, T, N, R, I, w)                                            \
    TSRI_CUBLAS_GEMM(TSRI_CUBLAS_PLAIN, B##gemm3m, t##gemm, T, N, I, w)                            \
    TSRI_CUBLAS_HALVES(B##he, t##he, T, N, R, R, I, w)
TSRI_CUBLAS_COMPLEX(TSRI_CUBLAS_COMPLEX_LEVEL3)

#define TSRI_CUBLAS_PACKING(B, t, T, N)                                                            \
    TSRI_CUBLAS(B##tpttr, (cublasFillMode_t uplo, int n, const T *ap, T *a, int lda),              \
        t##tpttr(h, (tsr_uplo)uplo, n, (const N *)ap, (N *)a, lda))                                \
    TSRI_CUBLAS(B##trttp, (cublasFillMode_t uplo, int n, const T *a, int lda, T *ap),              \
        t##trttp(h, (tsr_uplo)uplo, n, (const N *)a, lda, (N *)ap))
TSRI_CUBLAS_PACKING(cublasS, tsr_s, float, float)
TSRI_CUBLAS_PACKING(cublasD, tsr_d, double, double)
TSRI_CUBLAS_PACKING(cublasC, tsr_c, cuComplex, tsr_cfloat)
TSRI_CUBLAS_PACKING(cublasZ, tsr_z, cuDoubleComplex, tsr_cdouble)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
