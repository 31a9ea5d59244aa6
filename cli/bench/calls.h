/* Turns operands into one call, for each signature. The callers serve all four types. */
#ifndef CLI_CALLS_H
#define CLI_CALLS_H

#include "routines.h"

/* Fortran passes the length of each letter after the other arguments. */
typedef void fortran_symv(const char *uplo, const int *n, const void *alpha, const void *a,
                          const int *lda, const void *x, const int *incx, const void *beta, void *y,
                          const int *incy, size_t);
typedef void fortran_trmv(const char *uplo, const char *trans, const char *diag, const int *n,
                          const void *a, const int *lda, void *x, const int *incx, size_t, size_t,
                          size_t);
typedef void fortran_tbmv(const char *uplo, const char *trans, const char *diag, const int *n,
                          const int *k, const void *a, const int *lda, void *x, const int *incx,
                          size_t, size_t, size_t);
typedef void fortran_symm(const char *side, const char *uplo, const int *m, const int *n,
                          const void *alpha, const void *a, const int *lda, const void *b,
                          const int *ldb, const void *beta, void *c, const int *ldc, size_t,
                          size_t);

caller call_fortran_symv, call_fortran_trmv, call_fortran_tbmv, call_fortran_symm;

/* The native entrances. A refused call writes nothing, and so fails the check of its result. */
caller call_symv, call_trmv, call_tbmv, call_symm, call_symv_into, call_trmv_into, call_tbmv_into;

caller call_cublas_symv, call_cublas_trmv, call_cublas_tbmv, call_cublas_symm;
/* Takes the operands of a left-sided symm, and uses all of A. */
caller call_cublas_gemm;

#endif
