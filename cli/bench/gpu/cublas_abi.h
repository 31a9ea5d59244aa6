/* The part of cuBLAS's interface that the command uses, declared without its headers.
 * Its enumerations have the values of Tessera's. Status 0 is success. Its BLAS and geam take the
 * arguments of the native calls, with int for int64_t. */
#pragma once

#include <tessera.h>

typedef int cublas_create(void **handle);
typedef const char *cublas_status_string(int status);
typedef int cublas_set_pointer_mode(void *handle, tsr_pointer_mode mode);

enum { DATA_F32 = 0, DATA_F16 = 2, DATA_I8 = 3, DATA_I32 = 10, DATA_BF16 = 14 };
enum { COMPUTE_F32 = 68, COMPUTE_I32 = 72, DEFAULT_ALGORITHM = -1 };
typedef int cublas_gemm_ex(void *handle, tsr_op, tsr_op, int m, int n, int k, const void *alpha,
                           const void *a, int a_type, int lda, const void *b, int b_type, int ldb,
                           const void *beta, void *c, int c_type, int ldc, int compute,
                           int algorithm);
