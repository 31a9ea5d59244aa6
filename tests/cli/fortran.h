/* Three of the standard signatures. Fortran passes the length of each letter last. */
#ifndef TESTS_CLI_FORTRAN_H
#define TESTS_CLI_FORTRAN_H

#include <stddef.h>

typedef void fortran_trmv(const char *uplo, const char *trans, const char *diag, const int *n,
                          const void *a, const int *lda, void *x, const int *incx, size_t, size_t,
                          size_t);
typedef void fortran_symm(const char *side, const char *uplo, const int *m, const int *n,
                          const void *alpha, const void *a, const int *lda, const void *b,
                          const int *ldb, const void *beta, void *c, const int *ldc, size_t,
                          size_t);
typedef void fortran_potrf(const char *uplo, const int *n, void *a, const int *lda, int *info,
                           size_t);

#endif
