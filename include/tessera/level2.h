/* Level 2 of the native interface: a matrix and vectors. tessera.h includes this file.
 *
 * A is stored in one of three forms:
 *   full     A(i,j) = a[i + j*lda], with lda >= 1 and at least the number of rows.
 *   band     A(i,j) = a[ku+i-j + j*lda], with kl diagonals below the main one and ku above it, and
 *            lda >= kl + ku + 1. With uplo, the stored half has k of them and the other none.
 *   packed   The stored half's columns follow each other, n(n+1)/2 elements in all.
 *
 * An increment of 0 is refused. If alpha is 0, the operands that it multiplies are not read and may
 * be null. If beta is 0, y is not read. The imaginary parts of a Hermitian diagonal are never used.
 */
#ifndef TESSERA_LEVEL2_H
#define TESSERA_LEVEL2_H

#include "../tessera.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- General matrix times vector ---- */

/* y = alpha op(A) x + beta y, with A m by n. If m or n is 0, y is left alone. */
tsr_status tsr_sgemv(tsr_handle h, tsr_op trans, int64_t m, int64_t n, const float *alpha,
                     const float *a, int64_t lda, const float *x, int64_t incx, const float *beta,
                     float *y, int64_t incy);
tsr_status tsr_dgemv(tsr_handle h, tsr_op trans, int64_t m, int64_t n, const double *alpha,
                     const double *a, int64_t lda, const double *x, int64_t incx,
                     const double *beta, double *y, int64_t incy);
tsr_status tsr_cgemv(tsr_handle h, tsr_op trans, int64_t m, int64_t n, const tsr_cfloat *alpha,
                     const tsr_cfloat *a, int64_t lda, const tsr_cfloat *x, int64_t incx,
                     const tsr_cfloat *beta, tsr_cfloat *y, int64_t incy);
tsr_status tsr_zgemv(tsr_handle h, tsr_op trans, int64_t m, int64_t n, const tsr_cdouble *alpha,
                     const tsr_cdouble *a, int64_t lda, const tsr_cdouble *x, int64_t incx,
                     const tsr_cdouble *beta, tsr_cdouble *y, int64_t incy);

/* The same, with A in band storage. */
tsr_status tsr_sgbmv(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t kl, int64_t ku,
                     const float *alpha, const float *a, int64_t lda, const float *x, int64_t incx,
                     const float *beta, float *y, int64_t incy);
tsr_status tsr_dgbmv(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t kl, int64_t ku,
                     const double *alpha, const double *a, int64_t lda, const double *x,
                     int64_t incx, const double *beta, double *y, int64_t incy);
tsr_status tsr_cgbmv(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t kl, int64_t ku,
                     const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda, const tsr_cfloat *x,
                     int64_t incx, const tsr_cfloat *beta, tsr_cfloat *y, int64_t incy);
tsr_status tsr_zgbmv(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t kl, int64_t ku,
                     const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                     const tsr_cdouble *x, int64_t incx, const tsr_cdouble *beta, tsr_cdouble *y,
                     int64_t incy);

/* ---- Symmetric and Hermitian matrix times vector ---- */

/* y = alpha A x + beta y, with A of order n. */
tsr_status tsr_ssymv(tsr_handle h, tsr_uplo uplo, int64_t n, const float *alpha, const float *a,
                     int64_t lda, const float *x, int64_t incx, const float *beta, float *y,
                     int64_t incy);
tsr_status tsr_dsymv(tsr_handle h, tsr_uplo uplo, int64_t n, const double *alpha, const double *a,
                     int64_t lda, const double *x, int64_t incx, const double *beta, double *y,
                     int64_t incy);
tsr_status tsr_csymv(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cfloat *alpha,
                     const tsr_cfloat *a, int64_t lda, const tsr_cfloat *x, int64_t incx,
                     const tsr_cfloat *beta, tsr_cfloat *y, int64_t incy);
tsr_status tsr_zsymv(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cdouble *alpha,
                     const tsr_cdouble *a, int64_t lda, const tsr_cdouble *x, int64_t incx,
                     const tsr_cdouble *beta, tsr_cdouble *y, int64_t incy);
tsr_status tsr_chemv(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cfloat *alpha,
                     const tsr_cfloat *a, int64_t lda, const tsr_cfloat *x, int64_t incx,
                     const tsr_cfloat *beta, tsr_cfloat *y, int64_t incy);
tsr_status tsr_zhemv(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cdouble *alpha,
                     const tsr_cdouble *a, int64_t lda, const tsr_cdouble *x, int64_t incx,
                     const tsr_cdouble *beta, tsr_cdouble *y, int64_t incy);

/* z = alpha A x + beta y; y is left alone, and may be null if beta is 0.
 * z must not overlap an input, except that it may be y itself with incz == incy. */
tsr_status tsr_ssymv_into(tsr_handle h, tsr_uplo uplo, int64_t n, const float *alpha,
                          const float *a, int64_t lda, const float *x, int64_t incx,
                          const float *beta, const float *y, int64_t incy, float *z, int64_t incz);
tsr_status tsr_dsymv_into(tsr_handle h, tsr_uplo uplo, int64_t n, const double *alpha,
                          const double *a, int64_t lda, const double *x, int64_t incx,
                          const double *beta, const double *y, int64_t incy, double *z,
                          int64_t incz);
tsr_status tsr_chemv_into(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cfloat *alpha,
                          const tsr_cfloat *a, int64_t lda, const tsr_cfloat *x, int64_t incx,
                          const tsr_cfloat *beta, const tsr_cfloat *y, int64_t incy, tsr_cfloat *z,
                          int64_t incz);
tsr_status tsr_zhemv_into(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cdouble *alpha,
                          const tsr_cdouble *a, int64_t lda, const tsr_cdouble *x, int64_t incx,
                          const tsr_cdouble *beta, const tsr_cdouble *y, int64_t incy,
                          tsr_cdouble *z, int64_t incz);

/* y = alpha A x + beta y, with A in band storage. */
tsr_status tsr_ssbmv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t k, const float *alpha,
                     const float *a, int64_t lda, const float *x, int64_t incx, const float *beta,
                     float *y, int64_t incy);
tsr_status tsr_dsbmv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t k, const double *alpha,
                     const double *a, int64_t lda, const double *x, int64_t incx,
                     const double *beta, double *y, int64_t incy);
tsr_status tsr_chbmv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t k, const tsr_cfloat *alpha,
                     const tsr_cfloat *a, int64_t lda, const tsr_cfloat *x, int64_t incx,
                     const tsr_cfloat *beta, tsr_cfloat *y, int64_t incy);
tsr_status tsr_zhbmv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t k, const tsr_cdouble *alpha,
                     const tsr_cdouble *a, int64_t lda, const tsr_cdouble *x, int64_t incx,
                     const tsr_cdouble *beta, tsr_cdouble *y, int64_t incy);

/* y = alpha A x + beta y, with A in packed storage. */
tsr_status tsr_sspmv(tsr_handle h, tsr_uplo uplo, int64_t n, const float *alpha, const float *a,
                     const float *x, int64_t incx, const float *beta, float *y, int64_t incy);
tsr_status tsr_dspmv(tsr_handle h, tsr_uplo uplo, int64_t n, const double *alpha, const double *a,
                     const double *x, int64_t incx, const double *beta, double *y, int64_t incy);
tsr_status tsr_cspmv(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cfloat *alpha,
                     const tsr_cfloat *a, const tsr_cfloat *x, int64_t incx, const tsr_cfloat *beta,
                     tsr_cfloat *y, int64_t incy);
tsr_status tsr_zspmv(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cdouble *alpha,
                     const tsr_cdouble *a, const tsr_cdouble *x, int64_t incx,
                     const tsr_cdouble *beta, tsr_cdouble *y, int64_t incy);
tsr_status tsr_chpmv(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cfloat *alpha,
                     const tsr_cfloat *a, const tsr_cfloat *x, int64_t incx, const tsr_cfloat *beta,
                     tsr_cfloat *y, int64_t incy);
tsr_status tsr_zhpmv(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cdouble *alpha,
                     const tsr_cdouble *a, const tsr_cdouble *x, int64_t incx,
                     const tsr_cdouble *beta, tsr_cdouble *y, int64_t incy);

/* ---- Triangular matrix times vector ---- */

/* x = op(A) x, with A of order n. */
tsr_status tsr_strmv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const float *a, int64_t lda, float *x, int64_t incx);
tsr_status tsr_dtrmv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const double *a, int64_t lda, double *x, int64_t incx);
tsr_status tsr_ctrmv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const tsr_cfloat *a, int64_t lda, tsr_cfloat *x, int64_t incx);
tsr_status tsr_ztrmv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const tsr_cdouble *a, int64_t lda, tsr_cdouble *x, int64_t incx);

/* y = op(A) x; y must not overlap a or x. */
tsr_status tsr_strmv_into(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                          const float *a, int64_t lda, const float *x, int64_t incx, float *y,
                          int64_t incy);
tsr_status tsr_dtrmv_into(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                          const double *a, int64_t lda, const double *x, int64_t incx, double *y,
                          int64_t incy);
tsr_status tsr_ctrmv_into(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                          const tsr_cfloat *a, int64_t lda, const tsr_cfloat *x, int64_t incx,
                          tsr_cfloat *y, int64_t incy);
tsr_status tsr_ztrmv_into(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                          const tsr_cdouble *a, int64_t lda, const tsr_cdouble *x, int64_t incx,
                          tsr_cdouble *y, int64_t incy);

/* x = op(A) x, with A in band storage. */
tsr_status tsr_stbmv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n, int64_t k,
                     const float *a, int64_t lda, float *x, int64_t incx);
tsr_status tsr_dtbmv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n, int64_t k,
                     const double *a, int64_t lda, double *x, int64_t incx);
tsr_status tsr_ctbmv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n, int64_t k,
                     const tsr_cfloat *a, int64_t lda, tsr_cfloat *x, int64_t incx);
tsr_status tsr_ztbmv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n, int64_t k,
                     const tsr_cdouble *a, int64_t lda, tsr_cdouble *x, int64_t incx);

/* y = op(A) x, with A in band storage; y must not overlap a or x. */
tsr_status tsr_stbmv_into(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                          int64_t k, const float *a, int64_t lda, const float *x, int64_t incx,
                          float *y, int64_t incy);
tsr_status tsr_dtbmv_into(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                          int64_t k, const double *a, int64_t lda, const double *x, int64_t incx,
                          double *y, int64_t incy);
tsr_status tsr_ctbmv_into(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                          int64_t k, const tsr_cfloat *a, int64_t lda, const tsr_cfloat *x,
                          int64_t incx, tsr_cfloat *y, int64_t incy);
tsr_status tsr_ztbmv_into(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                          int64_t k, const tsr_cdouble *a, int64_t lda, const tsr_cdouble *x,
                          int64_t incx, tsr_cdouble *y, int64_t incy);

/* y = op(A) x, with one diagonal per row of a and lda >= max(1, n); y must not overlap a or x:
 * lower A(i,j) = a[(i-j)*lda + j], upper A(i,j) = a[(k+i-j)*lda + j].
 * This is the layout of SciPy's banded solvers in C order. */
tsr_status tsr_stbmv_dia(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                         int64_t k, const float *a, int64_t lda, const float *x, int64_t incx,
                         float *y, int64_t incy);
tsr_status tsr_dtbmv_dia(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                         int64_t k, const double *a, int64_t lda, const double *x, int64_t incx,
                         double *y, int64_t incy);
tsr_status tsr_ctbmv_dia(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                         int64_t k, const tsr_cfloat *a, int64_t lda, const tsr_cfloat *x,
                         int64_t incx, tsr_cfloat *y, int64_t incy);
tsr_status tsr_ztbmv_dia(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                         int64_t k, const tsr_cdouble *a, int64_t lda, const tsr_cdouble *x,
                         int64_t incx, tsr_cdouble *y, int64_t incy);

/* x = op(A) x, with A in packed storage. */
tsr_status tsr_stpmv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const float *a, float *x, int64_t incx);
tsr_status tsr_dtpmv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const double *a, double *x, int64_t incx);
tsr_status tsr_ctpmv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const tsr_cfloat *a, tsr_cfloat *x, int64_t incx);
tsr_status tsr_ztpmv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const tsr_cdouble *a, tsr_cdouble *x, int64_t incx);

/* ---- Triangular solves ---- */

/* x = inverse(op(A)) x, with A of order n. A zero on the diagonal gives Inf or NaN, not a status.
 */
tsr_status tsr_strsv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const float *a, int64_t lda, float *x, int64_t incx);
tsr_status tsr_dtrsv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const double *a, int64_t lda, double *x, int64_t incx);
tsr_status tsr_ctrsv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const tsr_cfloat *a, int64_t lda, tsr_cfloat *x, int64_t incx);
tsr_status tsr_ztrsv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const tsr_cdouble *a, int64_t lda, tsr_cdouble *x, int64_t incx);

/* The same, with A in band storage. */
tsr_status tsr_stbsv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n, int64_t k,
                     const float *a, int64_t lda, float *x, int64_t incx);
tsr_status tsr_dtbsv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n, int64_t k,
                     const double *a, int64_t lda, double *x, int64_t incx);
tsr_status tsr_ctbsv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n, int64_t k,
                     const tsr_cfloat *a, int64_t lda, tsr_cfloat *x, int64_t incx);
tsr_status tsr_ztbsv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n, int64_t k,
                     const tsr_cdouble *a, int64_t lda, tsr_cdouble *x, int64_t incx);

/* The same, with A in packed storage. */
tsr_status tsr_stpsv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const float *a, float *x, int64_t incx);
tsr_status tsr_dtpsv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const double *a, double *x, int64_t incx);
tsr_status tsr_ctpsv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const tsr_cfloat *a, tsr_cfloat *x, int64_t incx);
tsr_status tsr_ztpsv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                     const tsr_cdouble *a, tsr_cdouble *x, int64_t incx);

/* ---- Rank updates ---- */

/* If alpha is 0 these touch nothing. Otherwise they give a Hermitian A a real diagonal. */

/* A = A + alpha x y^T, or for gerc A + alpha x y^H, with A m by n. */
tsr_status tsr_sger(tsr_handle h, int64_t m, int64_t n, const float *alpha, const float *x,
                    int64_t incx, const float *y, int64_t incy, float *a, int64_t lda);
tsr_status tsr_dger(tsr_handle h, int64_t m, int64_t n, const double *alpha, const double *x,
                    int64_t incx, const double *y, int64_t incy, double *a, int64_t lda);
tsr_status tsr_cgeru(tsr_handle h, int64_t m, int64_t n, const tsr_cfloat *alpha,
                     const tsr_cfloat *x, int64_t incx, const tsr_cfloat *y, int64_t incy,
                     tsr_cfloat *a, int64_t lda);
tsr_status tsr_zgeru(tsr_handle h, int64_t m, int64_t n, const tsr_cdouble *alpha,
                     const tsr_cdouble *x, int64_t incx, const tsr_cdouble *y, int64_t incy,
                     tsr_cdouble *a, int64_t lda);
tsr_status tsr_cgerc(tsr_handle h, int64_t m, int64_t n, const tsr_cfloat *alpha,
                     const tsr_cfloat *x, int64_t incx, const tsr_cfloat *y, int64_t incy,
                     tsr_cfloat *a, int64_t lda);
tsr_status tsr_zgerc(tsr_handle h, int64_t m, int64_t n, const tsr_cdouble *alpha,
                     const tsr_cdouble *x, int64_t incx, const tsr_cdouble *y, int64_t incy,
                     tsr_cdouble *a, int64_t lda);

/* A = A + alpha x x^T, or for her A + alpha x x^H with a real alpha. A is of order n. */
tsr_status tsr_ssyr(tsr_handle h, tsr_uplo uplo, int64_t n, const float *alpha, const float *x,
                    int64_t incx, float *a, int64_t lda);
tsr_status tsr_dsyr(tsr_handle h, tsr_uplo uplo, int64_t n, const double *alpha, const double *x,
                    int64_t incx, double *a, int64_t lda);
tsr_status tsr_csyr(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cfloat *alpha,
                    const tsr_cfloat *x, int64_t incx, tsr_cfloat *a, int64_t lda);
tsr_status tsr_zsyr(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cdouble *alpha,
                    const tsr_cdouble *x, int64_t incx, tsr_cdouble *a, int64_t lda);
tsr_status tsr_cher(tsr_handle h, tsr_uplo uplo, int64_t n, const float *alpha, const tsr_cfloat *x,
                    int64_t incx, tsr_cfloat *a, int64_t lda);
tsr_status tsr_zher(tsr_handle h, tsr_uplo uplo, int64_t n, const double *alpha,
                    const tsr_cdouble *x, int64_t incx, tsr_cdouble *a, int64_t lda);

/* The same, with A in packed storage. */
tsr_status tsr_sspr(tsr_handle h, tsr_uplo uplo, int64_t n, const float *alpha, const float *x,
                    int64_t incx, float *a);
tsr_status tsr_dspr(tsr_handle h, tsr_uplo uplo, int64_t n, const double *alpha, const double *x,
                    int64_t incx, double *a);
tsr_status tsr_cspr(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cfloat *alpha,
                    const tsr_cfloat *x, int64_t incx, tsr_cfloat *a);
tsr_status tsr_zspr(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cdouble *alpha,
                    const tsr_cdouble *x, int64_t incx, tsr_cdouble *a);
tsr_status tsr_chpr(tsr_handle h, tsr_uplo uplo, int64_t n, const float *alpha, const tsr_cfloat *x,
                    int64_t incx, tsr_cfloat *a);
tsr_status tsr_zhpr(tsr_handle h, tsr_uplo uplo, int64_t n, const double *alpha,
                    const tsr_cdouble *x, int64_t incx, tsr_cdouble *a);

/* A = A + alpha x y^T + alpha y x^T, or for her2 A + alpha x y^H + conj(alpha) y x^H. A is of
 * order n. */
tsr_status tsr_ssyr2(tsr_handle h, tsr_uplo uplo, int64_t n, const float *alpha, const float *x,
                     int64_t incx, const float *y, int64_t incy, float *a, int64_t lda);
tsr_status tsr_dsyr2(tsr_handle h, tsr_uplo uplo, int64_t n, const double *alpha, const double *x,
                     int64_t incx, const double *y, int64_t incy, double *a, int64_t lda);
tsr_status tsr_csyr2(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cfloat *alpha,
                     const tsr_cfloat *x, int64_t incx, const tsr_cfloat *y, int64_t incy,
                     tsr_cfloat *a, int64_t lda);
tsr_status tsr_zsyr2(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cdouble *alpha,
                     const tsr_cdouble *x, int64_t incx, const tsr_cdouble *y, int64_t incy,
                     tsr_cdouble *a, int64_t lda);
tsr_status tsr_cher2(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cfloat *alpha,
                     const tsr_cfloat *x, int64_t incx, const tsr_cfloat *y, int64_t incy,
                     tsr_cfloat *a, int64_t lda);
tsr_status tsr_zher2(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cdouble *alpha,
                     const tsr_cdouble *x, int64_t incx, const tsr_cdouble *y, int64_t incy,
                     tsr_cdouble *a, int64_t lda);

/* The same, with A in packed storage. */
tsr_status tsr_sspr2(tsr_handle h, tsr_uplo uplo, int64_t n, const float *alpha, const float *x,
                     int64_t incx, const float *y, int64_t incy, float *a);
tsr_status tsr_dspr2(tsr_handle h, tsr_uplo uplo, int64_t n, const double *alpha, const double *x,
                     int64_t incx, const double *y, int64_t incy, double *a);
tsr_status tsr_chpr2(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cfloat *alpha,
                     const tsr_cfloat *x, int64_t incx, const tsr_cfloat *y, int64_t incy,
                     tsr_cfloat *a);
tsr_status tsr_zhpr2(tsr_handle h, tsr_uplo uplo, int64_t n, const tsr_cdouble *alpha,
                     const tsr_cdouble *x, int64_t incx, const tsr_cdouble *y, int64_t incy,
                     tsr_cdouble *a);

#ifdef __cplusplus
}
#endif

#endif
