/* The part of cuBLAS's interface that the command uses, declared without its headers.
 * Its enumerations have the values of Tessera's. Status 0 is success. */
#ifndef CLI_CUBLAS_ABI_H
#define CLI_CUBLAS_ABI_H

#include <tessera.h>

typedef int cublas_create(void **handle);
typedef const char *cublas_status_string(int status);

typedef int cublas_symv(void *handle, tsr_uplo, int n, const void *alpha, const void *a, int lda,
                        const void *x, int incx, const void *beta, void *y, int incy);
typedef int cublas_sbmv(void *handle, tsr_uplo, int n, int k, const void *alpha, const void *a,
                        int lda, const void *x, int incx, const void *beta, void *y, int incy);
typedef int cublas_trmv(void *handle, tsr_uplo, tsr_op, tsr_diag, int n, const void *a, int lda,
                        void *x, int incx);
typedef int cublas_tbmv(void *handle, tsr_uplo, tsr_op, tsr_diag, int n, int k, const void *a,
                        int lda, void *x, int incx);
typedef int cublas_symm(void *handle, tsr_side, tsr_uplo, int m, int n, const void *alpha,
                        const void *a, int lda, const void *b, int ldb, const void *beta, void *c,
                        int ldc);
typedef int cublas_gemm(void *handle, tsr_op, tsr_op, int m, int n, int k, const void *alpha,
                        const void *a, int lda, const void *b, int ldb, const void *beta, void *c,
                        int ldc);
typedef int cublas_syrk(void *handle, tsr_uplo, tsr_op, int n, int k, const void *alpha,
                        const void *a, int lda, const void *beta, void *c, int ldc);
typedef int cublas_trsm(void *handle, tsr_side, tsr_uplo, tsr_op, tsr_diag, int m, int n,
                        const void *alpha, const void *a, int lda, void *b, int ldb);

enum { DATA_F32 = 0, DATA_F16 = 2, DATA_I8 = 3, DATA_I32 = 10, DATA_BF16 = 14 };
enum { COMPUTE_F32 = 68, COMPUTE_I32 = 72, DEFAULT_ALGORITHM = -1 };
typedef int cublas_gemm_ex(void *handle, tsr_op, tsr_op, int m, int n, int k, const void *alpha,
                           const void *a, int a_type, int lda, const void *b, int b_type, int ldb,
                           const void *beta, void *c, int c_type, int ldc, int compute,
                           int algorithm);

#endif
