/* The routines that cuBLAS adds to the BLAS. tessera.h includes this file.
 *
 * Each leading dimension is at least 1, and at least the number of rows that its matrix has as it
 * is stored. */
#ifndef TESSERA_EXTENSIONS_H
#define TESSERA_EXTENSIONS_H

#include "../tessera.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Element by element. An output shares no memory with an input, except as stated. ---- */

/* C = alpha op(A) + beta op(B), with C m by n. A factor of 0 leaves its matrix unread, and that may
 * then be null. If the other factor is 1, its matrix is copied without arithmetic.
 *
 * C may be either input, if that has TSR_NO_TRANS and the same leading dimension. */
tsr_status tsr_sgeam(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n,
                     const float *alpha, const float *a, int64_t lda, const float *beta,
                     const float *b, int64_t ldb, float *c, int64_t ldc);
tsr_status tsr_dgeam(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n,
                     const double *alpha, const double *a, int64_t lda, const double *beta,
                     const double *b, int64_t ldb, double *c, int64_t ldc);
tsr_status tsr_cgeam(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n,
                     const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda,
                     const tsr_cfloat *beta, const tsr_cfloat *b, int64_t ldb, tsr_cfloat *c,
                     int64_t ldc);
tsr_status tsr_zgeam(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n,
                     const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                     const tsr_cdouble *beta, const tsr_cdouble *b, int64_t ldb, tsr_cdouble *c,
                     int64_t ldc);

/* C = diag(x) A (TSR_LEFT, x has m elements) or C = A diag(x) (TSR_RIGHT, x has n), with A and C m
 * by n. incx may be 0. C may be A, if it has the same leading dimension. */
tsr_status tsr_sdgmm(tsr_handle h, tsr_side side, int64_t m, int64_t n, const float *a, int64_t lda,
                     const float *x, int64_t incx, float *c, int64_t ldc);
tsr_status tsr_ddgmm(tsr_handle h, tsr_side side, int64_t m, int64_t n, const double *a,
                     int64_t lda, const double *x, int64_t incx, double *c, int64_t ldc);
tsr_status tsr_cdgmm(tsr_handle h, tsr_side side, int64_t m, int64_t n, const tsr_cfloat *a,
                     int64_t lda, const tsr_cfloat *x, int64_t incx, tsr_cfloat *c, int64_t ldc);
tsr_status tsr_zdgmm(tsr_handle h, tsr_side side, int64_t m, int64_t n, const tsr_cdouble *a,
                     int64_t lda, const tsr_cdouble *x, int64_t incx, tsr_cdouble *c, int64_t ldc);

/* Copies a triangle of order n from packed storage to full. The other half of A is not touched. */
tsr_status tsr_stpttr(tsr_handle h, tsr_uplo uplo, int64_t n, const float *ap, float *a,
                      int64_t lda);
tsr_status tsr_dtpttr(tsr_handle h, tsr_uplo uplo, int64_t n, const double *ap, double *a,
                      int64_t lda);
tsr_status tsr_ctpttr(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cfloat *ap, tsr_cfloat *a,
                      int64_t lda);
tsr_status tsr_ztpttr(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cdouble *ap, tsr_cdouble *a,
                      int64_t lda);

/* The same from full storage to packed. */
tsr_status tsr_strttp(tsr_handle h, tsr_uplo uplo, int64_t n, const float *a, int64_t lda,
                      float *ap);
tsr_status tsr_dtrttp(tsr_handle h, tsr_uplo uplo, int64_t n, const double *a, int64_t lda,
                      double *ap);
tsr_status tsr_ctrttp(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cfloat *a, int64_t lda,
                      tsr_cfloat *ap);
tsr_status tsr_ztrttp(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cdouble *a, int64_t lda,
                      tsr_cdouble *ap);

/* ---- Updates of one half of a C of order n ---- */

/* C = alpha A B^T + beta C, or for herkx alpha A B^H + beta C with a real beta and a real diagonal.
 * The product need not be symmetric. All else is as level3.h says of syr2k and her2k. */
tsr_status tsr_ssyrkx(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                      const float *alpha, const float *a, int64_t lda, const float *b, int64_t ldb,
                      const float *beta, float *c, int64_t ldc);
tsr_status tsr_dsyrkx(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                      const double *alpha, const double *a, int64_t lda, const double *b,
                      int64_t ldb, const double *beta, double *c, int64_t ldc);
tsr_status tsr_csyrkx(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                      const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda,
                      const tsr_cfloat *b, int64_t ldb, const tsr_cfloat *beta, tsr_cfloat *c,
                      int64_t ldc);
tsr_status tsr_zsyrkx(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                      const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                      const tsr_cdouble *b, int64_t ldb, const tsr_cdouble *beta, tsr_cdouble *c,
                      int64_t ldc);
tsr_status tsr_cherkx(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                      const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda,
                      const tsr_cfloat *b, int64_t ldb, const float *beta, tsr_cfloat *c,
                      int64_t ldc);
tsr_status tsr_zherkx(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                      const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                      const tsr_cdouble *b, int64_t ldb, const double *beta, tsr_cdouble *c,
                      int64_t ldc);

#ifdef __cplusplus
}
#endif

#endif
