/* The CBLAS and Fortran entrances, declared as a program that knows only the standard would. */
#pragma once

#include <stddef.h>

enum { CblasRowMajor = 101, CblasColMajor = 102 };
enum { CblasNoTrans = 111, CblasTrans = 112, CblasConjTrans = 113, CblasConjNoTrans = 114 };
enum { CblasUpper = 121, CblasLower = 122 };
enum { CblasNonUnit = 131, CblasUnit = 132 };
enum { CblasLeft = 141, CblasRight = 142 };

extern int RowMajorStrg;
void xerbla_(const char *name, const int *number, size_t name_length);
void cblas_xerbla(int number, const char *name, const char *format, ...);

#define CBLAS_SYMV(name, scalar)                                                                   \
    void name(int order, int uplo, int n, scalar alpha, const void *a, int lda, const void *x,     \
              int incx, scalar beta, void *y, int incy)
#define CBLAS_SYMM(name, scalar)                                                                   \
    void name(int order, int side, int uplo, int m, int n, scalar alpha, const void *a, int lda,   \
              const void *b, int ldb, scalar beta, void *c, int ldc)
CBLAS_SYMV(cblas_ssymv, float);
CBLAS_SYMV(cblas_dsymv, double);
CBLAS_SYMV(cblas_chemv, const void *);
CBLAS_SYMV(cblas_zhemv, const void *);
CBLAS_SYMM(cblas_ssymm, float);
CBLAS_SYMM(cblas_dsymm, double);
CBLAS_SYMM(cblas_csymm, const void *);
CBLAS_SYMM(cblas_zsymm, const void *);
CBLAS_SYMM(cblas_chemm, const void *);
CBLAS_SYMM(cblas_zhemm, const void *);

typedef void cblas_trmv(int order, int uplo, int trans, int diag, int n, const void *a, int lda,
                        void *x, int incx);
typedef void cblas_tbmv(int order, int uplo, int trans, int diag, int n, int k, const void *a,
                        int lda, void *x, int incx);
cblas_trmv cblas_strmv, cblas_dtrmv, cblas_ctrmv, cblas_ztrmv;
cblas_tbmv cblas_stbmv, cblas_dtbmv, cblas_ctbmv, cblas_ztbmv;

/* Without the hidden lengths of the option letters, which must never be read. */
typedef void fortran_symv(const char *uplo, const int *n, const void *alpha, const void *a,
                          const int *lda, const void *x, const int *incx, const void *beta, void *y,
                          const int *incy);
typedef void fortran_trmv(const char *uplo, const char *trans, const char *diag, const int *n,
                          const void *a, const int *lda, void *x, const int *incx);
typedef void fortran_tbmv(const char *uplo, const char *trans, const char *diag, const int *n,
                          const int *k, const void *a, const int *lda, void *x, const int *incx);
typedef void fortran_symm(const char *side, const char *uplo, const int *m, const int *n,
                          const void *alpha, const void *a, const int *lda, const void *b,
                          const int *ldb, const void *beta, void *c, const int *ldc);
fortran_symv ssymv_, dsymv_, chemv_, zhemv_;
fortran_trmv strmv_, dtrmv_, ctrmv_, ztrmv_;
fortran_tbmv stbmv_, dtbmv_, ctbmv_, ztbmv_;
fortran_symm ssymm_, dsymm_, csymm_, zsymm_, chemm_, zhemm_;
