/* cuBLAS's Ex calls. Include tessera/cublas_compat.h, not this file. */
#ifndef TESSERA_CUBLAS_MIXED_H
#define TESSERA_CUBLAS_MIXED_H

#include "handle.h"

enum { TSRI_CUBLAS_NO_TYPE = TSR_C64 + 1 };

static inline tsr_type tsri_cublas_type(int type) {
    switch (type) {
    case CUDA_R_32F: return TSR_F32;
    case CUDA_R_64F: return TSR_F64;
    case CUDA_C_32F: return TSR_C32;
    case CUDA_C_64F: return TSR_C64;
    case CUDA_R_16F: return TSR_F16;
    case CUDA_R_16BF: return TSR_BF16;
    case CUDA_R_32I: return TSR_I32;
    case CUDA_R_8I: return TSR_I8;
    case 28 /* CUDA_R_8F_E4M3, which older toolkits lack */: return TSR_E4M3;
    case 29 /* CUDA_R_8F_E5M2 */: return TSR_E5M2;
    default: return (tsr_type)TSRI_CUBLAS_NO_TYPE;
    }
}

/* The fast and emulated types sum as the plain ones do. Older programs give a cudaDataType. */
static inline int tsri_cublas_compute(int compute, cudaDataType c_type) {
    switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return CUDA_R_16F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return CUDA_R_32I;
    case CUDA_R_32F:
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9: return c_type == CUDA_C_32F ? CUDA_C_32F : CUDA_R_32F;
    case CUDA_R_64F:
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
    case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT:
        return c_type == CUDA_C_64F ? CUDA_C_64F : CUDA_R_64F;
    default: return compute;
    }
}

static inline int tsri_cublas_lacks(int type) {
    return (int)tsri_cublas_type(type) == TSRI_CUBLAS_NO_TYPE;
}

/* The call's status, unless Tessera lacks one of the four types. */
#define TSRI_CUBLAS_WITH(a, b, c, d, call)                                                         \
    (tsri_cublas_lacks(a) || tsri_cublas_lacks(b) || tsri_cublas_lacks(c) || tsri_cublas_lacks(d)  \
         ? TSR_NOT_SUPPORTED                                                                       \
         : (call))

static inline tsr_status tsri_cublas_gemm(tsr_handle h, cublasOperation_t transa,
                                          cublasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                          const void *alpha, const void *a, int a_type, int64_t lda,
                                          const void *b, int b_type, int64_t ldb, const void *beta,
                                          void *c, int c_type, int64_t ldc, int compute) {
    return TSRI_CUBLAS_WITH(a_type, b_type, c_type, compute,
                            tsr_gemm_ex(h, (tsr_op)transa, (tsr_op)transb, m, n, k, alpha, a,
                                        tsri_cublas_type(a_type), lda, b, tsri_cublas_type(b_type),
                                        ldb, beta, c, tsri_cublas_type(c_type), ldc,
                                        tsri_cublas_type(compute)));
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): types take none
#define TSRI_CUBLAS_DOT_EX(name, native, I)                                                        \
    TSRI_CUBLAS(name,                                                                              \
        (I n, const void *x, cudaDataType x_type, I incx, const void *y, cudaDataType y_type,      \
         I incy, void *result, cudaDataType result_type, cudaDataType compute),                    \
        TSRI_CUBLAS_WITH(x_type, y_type, result_type, compute,                                     \
            native(h, n, x, tsri_cublas_type(x_type), incx, y, tsri_cublas_type(y_type), incy,     \
                   result, tsri_cublas_type(result_type), tsri_cublas_type(compute))))

/* The factors are of type T, which is also the compute type. */
#define TSRI_CUBLAS_TYPED_GEMM_EX(name, T, compute, I)                                             \
    TSRI_CUBLAS(name,                                                                              \
        (cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k, const T *alpha,        \
         const void *a, cudaDataType a_type, I lda, const void *b, cudaDataType b_type, I ldb,     \
         const T *beta, void *c, cudaDataType c_type, I ldc),                                      \
        tsri_cublas_gemm(h, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta,  \
                         c, c_type, ldc, compute))

#define TSRI_CUBLAS_GEMM_EX(Compute, I, w)                                                         \
    TSRI_CUBLAS(cublasGemmEx##w,                                                                   \
        (cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k, const void *alpha,     \
         const void *a, cudaDataType a_type, I lda, const void *b, cudaDataType b_type, I ldb,     \
         const void *beta, void *c, cudaDataType c_type, I ldc, Compute compute,                   \
         cublasGemmAlgo_t algo),                                                                   \
        ((void)algo,                                                                               \
         tsri_cublas_gemm(h, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb,       \
                          beta, c, c_type, ldc, tsri_cublas_compute(compute, c_type))))            \
    TSRI_CUBLAS(cublasGemmBatchedEx##w,                                                            \
        (cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k, const void *alpha,     \
         const void *const a[], cudaDataType a_type, I lda, const void *const b[],                 \
         cudaDataType b_type, I ldb, const void *beta, void *const c[], cudaDataType c_type,       \
         I ldc, I count, Compute compute, cublasGemmAlgo_t algo),                                  \
        ((void)algo,                                                                               \
         TSRI_CUBLAS_WITH(a_type, b_type, c_type, tsri_cublas_compute(compute, c_type),            \
            tsr_gemm_batched_ex(h, (tsr_op)transa, (tsr_op)transb, m, n, k, alpha, a,              \
                tsri_cublas_type(a_type), lda, b, tsri_cublas_type(b_type), ldb, beta, c,          \
                tsri_cublas_type(c_type), ldc, count,                                              \
                tsri_cublas_type(tsri_cublas_compute(compute, c_type))))))                         \
    TSRI_CUBLAS(cublasGemmStridedBatchedEx##w,                                                     \
        (cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k, const void *alpha,     \
         const void *a, cudaDataType a_type, I lda, long long stride_a, const void *b,             \
         cudaDataType b_type, I ldb, long long stride_b, const void *beta, void *c,                \
         cudaDataType c_type, I ldc, long long stride_c, I count, Compute compute,                 \
         cublasGemmAlgo_t algo),                                                                   \
        ((void)algo,                                                                               \
         TSRI_CUBLAS_WITH(a_type, b_type, c_type, tsri_cublas_compute(compute, c_type),            \
            tsr_gemm_strided_batched_ex(h, (tsr_op)transa, (tsr_op)transb, m, n, k, alpha, a,      \
                tsri_cublas_type(a_type), lda, stride_a, b, tsri_cublas_type(b_type), ldb,         \
                stride_b, beta, c, tsri_cublas_type(c_type), ldc, stride_c, count,                 \
                tsri_cublas_type(tsri_cublas_compute(compute, c_type))))))

#define TSRI_CUBLAS_EX(I, w)                                                                       \
    TSRI_CUBLAS_GEMM_EX(cublasComputeType_t, I, w)                                                 \
    TSRI_CUBLAS_TYPED_GEMM_EX(cublasSgemmEx##w, float, CUDA_R_32F, I)                              \
    TSRI_CUBLAS_TYPED_GEMM_EX(cublasCgemmEx##w, cuComplex, CUDA_C_32F, I)                          \
    TSRI_CUBLAS_DOT_EX(cublasDotEx##w, tsr_dot_ex, I)                                              \
    TSRI_CUBLAS_DOT_EX(cublasDotcEx##w, tsr_dotc_ex, I)                                            \
    TSRI_CUBLAS(cublasNrm2Ex##w,                                                                   \
        (I n, const void *x, cudaDataType x_type, I incx, void *result, cudaDataType result_type,  \
         cudaDataType compute),                                                                    \
        TSRI_CUBLAS_WITH(x_type, x_type, result_type, compute,                                     \
            tsr_nrm2_ex(h, incx > 0 ? n : 0, x, tsri_cublas_type(x_type), incx, result,            \
                        tsri_cublas_type(result_type), tsri_cublas_type(compute))))                \
    TSRI_CUBLAS(cublasAxpyEx##w,                                                                   \
        (I n, const void *alpha, cudaDataType alpha_type, const void *x, cudaDataType x_type,      \
         I incx, void *y, cudaDataType y_type, I incy, cudaDataType compute),                      \
        TSRI_CUBLAS_WITH(alpha_type, x_type, y_type, compute,                                      \
            tsr_axpy_ex(h, n, alpha, tsri_cublas_type(alpha_type), x, tsri_cublas_type(x_type),    \
                        incx, y, tsri_cublas_type(y_type), incy, tsri_cublas_type(compute))))      \
    TSRI_CUBLAS(cublasScalEx##w,                                                                   \
        (I n, const void *alpha, cudaDataType alpha_type, void *x, cudaDataType x_type, I incx,    \
         cudaDataType compute),                                                                    \
        TSRI_CUBLAS_WITH(alpha_type, x_type, x_type, compute,                                      \
            tsr_scal_ex(h, n, alpha, tsri_cublas_type(alpha_type), x, tsri_cublas_type(x_type),    \
                        incx, tsri_cublas_type(compute))))                                         \
    TSRI_CUBLAS(cublasRotEx##w,                                                                    \
        (I n, void *x, cudaDataType x_type, I incx, void *y, cudaDataType y_type, I incy,          \
         const void *c, const void *s, cudaDataType cs_type, cudaDataType compute),                \
        TSRI_CUBLAS_WITH(x_type, y_type, cs_type, compute,                                         \
            tsr_rot_ex(h, n, x, tsri_cublas_type(x_type), incx, y, tsri_cublas_type(y_type),       \
                       incy, c, s, tsri_cublas_type(cs_type), tsri_cublas_type(compute))))
TSRI_CUBLAS_EX(int, )
TSRI_CUBLAS_EX(int64_t, _64)

#ifdef __cplusplus
extern "C++" {
TSRI_CUBLAS_GEMM_EX(cudaDataType, int, )
}
#endif

#define TSRI_CUBLAS_HALF(T, I, w)                                                                  \
    TSRI_CUBLAS(cublasHgemm##w,                                                                    \
        (cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k, const T *alpha,        \
         const T *a, I lda, const T *b, I ldb, const T *beta, T *c, I ldc),                        \
        tsr_gemm_ex(h, (tsr_op)transa, (tsr_op)transb, m, n, k, alpha, a, TSR_F16, lda, b,         \
                    TSR_F16, ldb, beta, c, TSR_F16, ldc, TSR_F16))                                 \
    TSRI_CUBLAS(cublasHgemmBatched##w,                                                             \
        (cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k, const T *alpha,        \
         const T *const a[], I lda, const T *const b[], I ldb, const T *beta, T *const c[],        \
         I ldc, I count),                                                                          \
        tsr_gemm_batched_ex(h, (tsr_op)transa, (tsr_op)transb, m, n, k, alpha,                     \
                            (const void *const *)a, TSR_F16, lda, (const void *const *)b, TSR_F16, \
                            ldb, beta, (void *const *)c, TSR_F16, ldc, count, TSR_F16))            \
    TSRI_CUBLAS(cublasHgemmStridedBatched##w,                                                      \
        (cublasOperation_t transa, cublasOperation_t transb, I m, I n, I k, const T *alpha,        \
         const T *a, I lda, long long stride_a, const T *b, I ldb, long long stride_b,             \
         const T *beta, T *c, I ldc, long long stride_c, I count),                                 \
        tsr_gemm_strided_batched_ex(h, (tsr_op)transa, (tsr_op)transb, m, n, k, alpha, a,          \
                                    TSR_F16, lda, stride_a, b, TSR_F16, ldb, stride_b, beta, c,    \
                                    TSR_F16, ldc, stride_c, count, TSR_F16))
/* The toolkit has __half only in C++. */
#if defined(__cplusplus) && TSRI_CUBLAS_HAS_RUNTIME
TSRI_CUBLAS_WIDTHS(TSRI_CUBLAS_HALF, __half)
#endif
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
