/* cuBLAS's level 2. Include tessera/cublas_compat.h, not this file. */
#ifndef TESSERA_CUBLAS_LEVEL2_H
#define TESSERA_CUBLAS_LEVEL2_H

#include "handle.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): types take none
#define TSRI_CUBLAS_SYMV(name, native, T, N, I, w)                                                 \
    TSRI_CUBLAS_V2(name, w,                                                                        \
        (cublasFillMode_t uplo, I n, const T *alpha, const T *a, I lda, const T *x, I incx,        \
         const T *beta, T *y, I incy),                                                             \
        native(h, (tsr_uplo)uplo, n, (const N *)alpha, (const N *)a, lda, (const N *)x, incx,      \
               (const N *)beta, (N *)y, incy))

#define TSRI_CUBLAS_GER(name, native, T, N, I, w)                                                  \
    TSRI_CUBLAS_V2(name, w,                                                                        \
        (I m, I n, const T *alpha, const T *x, I incx, const T *y, I incy, T *a, I lda),           \
        native(h, m, n, (const N *)alpha, (const N *)x, incx, (const N *)y, incy, (N *)a, lda))

#define TSRI_CUBLAS_SYR2(name, native, T, N, I, w)                                                 \
    TSRI_CUBLAS_V2(name, w,                                                                        \
        (cublasFillMode_t uplo, I n, const T *alpha, const T *x, I incx, const T *y, I incy,       \
         T *a, I lda),                                                                             \
        native(h, (tsr_uplo)uplo, n, (const N *)alpha, (const N *)x, incx, (const N *)y, incy,     \
               (N *)a, lda))

/* op is mv or sv. */
#define TSRI_CUBLAS_TRIANGULAR(B, t, op, T, N, I, w)                                               \
    TSRI_CUBLAS_V2(B##tr##op, w,                                                                   \
        (cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, I n, const T *a,   \
         I lda, T *x, I incx),                                                                     \
        t##tr##op(h, (tsr_uplo)uplo, (tsr_op)trans, (tsr_diag)diag, n, (const N *)a, lda,          \
                  (N *)x, incx))                                                                   \
    TSRI_CUBLAS_V2(B##tb##op, w,                                                                   \
        (cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, I n, I k,          \
         const T *a, I lda, T *x, I incx),                                                         \
        t##tb##op(h, (tsr_uplo)uplo, (tsr_op)trans, (tsr_diag)diag, n, k, (const N *)a, lda,       \
                  (N *)x, incx))                                                                   \
    TSRI_CUBLAS_V2(B##tp##op, w,                                                                   \
        (cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, I n, const T *a,   \
         T *x, I incx),                                                                            \
        t##tp##op(h, (tsr_uplo)uplo, (tsr_op)trans, (tsr_diag)diag, n, (const N *)a, (N *)x,       \
                  incx))

/* The real symmetric routines and the Hermitian ones. B and t end in s or h. */
#define TSRI_CUBLAS_SELF_ADJOINT(B, t, T, N, R, I, w)                                              \
    TSRI_CUBLAS_V2(B##bmv, w,                                                                      \
        (cublasFillMode_t uplo, I n, I k, const T *alpha, const T *a, I lda, const T *x, I incx,   \
         const T *beta, T *y, I incy),                                                             \
        t##bmv(h, (tsr_uplo)uplo, n, k, (const N *)alpha, (const N *)a, lda, (const N *)x, incx,   \
               (const N *)beta, (N *)y, incy))                                                     \
    TSRI_CUBLAS_V2(B##pmv, w,                                                                      \
        (cublasFillMode_t uplo, I n, const T *alpha, const T *a, const T *x, I incx,               \
         const T *beta, T *y, I incy),                                                             \
        t##pmv(h, (tsr_uplo)uplo, n, (const N *)alpha, (const N *)a, (const N *)x, incx,           \
               (const N *)beta, (N *)y, incy))                                                     \
    TSRI_CUBLAS_V2(B##pr, w,                                                                       \
        (cublasFillMode_t uplo, I n, const R *alpha, const T *x, I incx, T *a),                    \
        t##pr(h, (tsr_uplo)uplo, n, alpha, (const N *)x, incx, (N *)a))                            \
    TSRI_CUBLAS_V2(B##pr2, w,                                                                      \
        (cublasFillMode_t uplo, I n, const T *alpha, const T *x, I incx, const T *y, I incy,       \
         T *a),                                                                                    \
        t##pr2(h, (tsr_uplo)uplo, n, (const N *)alpha, (const N *)x, incx, (const N *)y, incy,     \
               (N *)a))

#define TSRI_CUBLAS_LEVEL2(B, t, T, N, R, I, w)                                                    \
    TSRI_CUBLAS_V2(B##gemv, w,                                                                     \
        (cublasOperation_t trans, I m, I n, const T *alpha, const T *a, I lda, const T *x,         \
         I incx, const T *beta, T *y, I incy),                                                     \
        t##gemv(h, (tsr_op)trans, m, n, (const N *)alpha, (const N *)a, lda, (const N *)x, incx,   \
                (const N *)beta, (N *)y, incy))                                                    \
    TSRI_CUBLAS_V2(B##gbmv, w,                                                                     \
        (cublasOperation_t trans, I m, I n, I kl, I ku, const T *alpha, const T *a, I lda,         \
         const T *x, I incx, const T *beta, T *y, I incy),                                         \
        t##gbmv(h, (tsr_op)trans, m, n, kl, ku, (const N *)alpha, (const N *)a, lda,               \
                (const N *)x, incx, (const N *)beta, (N *)y, incy))                                \
    TSRI_CUBLAS_V2(B##syr, w,                                                                      \
        (cublasFillMode_t uplo, I n, const T *alpha, const T *x, I incx, T *a, I lda),             \
        t##syr(h, (tsr_uplo)uplo, n, (const N *)alpha, (const N *)x, incx, (N *)a, lda))           \
    TSRI_CUBLAS_SYR2(B##syr2, t##syr2, T, N, I, w)                                                 \
    TSRI_CUBLAS_SYMV(B##symv, t##symv, T, N, I, w)                                                 \
    TSRI_CUBLAS_TRIANGULAR(B, t, mv, T, N, I, w)                                                   \
    TSRI_CUBLAS_TRIANGULAR(B, t, sv, T, N, I, w)
TSRI_CUBLAS_ALL(TSRI_CUBLAS_LEVEL2)

#define TSRI_CUBLAS_REAL_LEVEL2(B, t, T, N, R, I, w)                                               \
    TSRI_CUBLAS_GER(B##ger, t##ger, T, N, I, w)                                                    \
    TSRI_CUBLAS_SELF_ADJOINT(B##s, t##s, T, N, R, I, w)
TSRI_CUBLAS_REAL(TSRI_CUBLAS_REAL_LEVEL2)

#define TSRI_CUBLAS_COMPLEX_LEVEL2(B, t, T, N, R, I, w)                                            \
    TSRI_CUBLAS_GER(B##geru, t##geru, T, N, I, w)                                                  \
    TSRI_CUBLAS_GER(B##gerc, t##gerc, T, N, I, w)                                                  \
    TSRI_CUBLAS_SYMV(B##hemv, t##hemv, T, N, I, w)                                                 \
    TSRI_CUBLAS_SELF_ADJOINT(B##h, t##h, T, N, R, I, w)                                            \
    TSRI_CUBLAS_SYR2(B##her2, t##her2, T, N, I, w)                                                 \
    TSRI_CUBLAS_V2(B##her, w,                                                                      \
        (cublasFillMode_t uplo, I n, const R *alpha, const T *x, I incx, T *a, I lda),             \
        t##her(h, (tsr_uplo)uplo, n, alpha, (const N *)x, incx, (N *)a, lda))
TSRI_CUBLAS_COMPLEX(TSRI_CUBLAS_COMPLEX_LEVEL2)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
