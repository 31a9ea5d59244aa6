/* LAPACK's factorisations and linear solves. tessera.h includes this file, and factors.h has
 * batches of some.
 *
 * These run on the CPU. Their arguments are LAPACK's, in its order, but there is no workspace,
 * and the status tells of a bad argument. All that they store is in LAPACK's form, so its
 * routines can use the results.
 *
 * Pivots count from 1. They and `info` are 32-bit integers, so a size that they must hold is
 * below 2^31. A routine has an `info` if it can fail on good arguments. It must not be null, and
 * is 0 if all went well. The status is TSR_SUCCESS whatever the `info`. B is n by nrhs unless a
 * comment says otherwise. */
#ifndef TESSERA_LAPACK_H
#define TESSERA_LAPACK_H

#include "../tessera.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- LU ---- */

/* P A = L U with partial pivoting, for an m by n A. L, without its unit diagonal, and U replace
 * A. Row k was exchanged with row ipiv[k], for each k up to min(m, n). An info of k says that
 * U(k, k) is the first pivot that is exactly 0. The factors are complete all the same. */
tsr_status tsr_sgetrf(tsr_handle h, int64_t m, int64_t n, float *a, int64_t lda, int32_t *ipiv,
                      int32_t *info);
tsr_status tsr_dgetrf(tsr_handle h, int64_t m, int64_t n, double *a, int64_t lda, int32_t *ipiv,
                      int32_t *info);
tsr_status tsr_cgetrf(tsr_handle h, int64_t m, int64_t n, tsr_cfloat *a, int64_t lda, int32_t *ipiv,
                      int32_t *info);
tsr_status tsr_zgetrf(tsr_handle h, int64_t m, int64_t n, tsr_cdouble *a, int64_t lda,
                      int32_t *ipiv, int32_t *info);

/* B = op(A)^-1 B, from getrf's factors and pivots. */
tsr_status tsr_sgetrs(tsr_handle h, tsr_op trans, int64_t n, int64_t nrhs, const float *a,
                      int64_t lda, const int32_t *ipiv, float *b, int64_t ldb);
tsr_status tsr_dgetrs(tsr_handle h, tsr_op trans, int64_t n, int64_t nrhs, const double *a,
                      int64_t lda, const int32_t *ipiv, double *b, int64_t ldb);
tsr_status tsr_cgetrs(tsr_handle h, tsr_op trans, int64_t n, int64_t nrhs, const tsr_cfloat *a,
                      int64_t lda, const int32_t *ipiv, tsr_cfloat *b, int64_t ldb);
tsr_status tsr_zgetrs(tsr_handle h, tsr_op trans, int64_t n, int64_t nrhs, const tsr_cdouble *a,
                      int64_t lda, const int32_t *ipiv, tsr_cdouble *b, int64_t ldb);

/* getrf, and then B = A^-1 B. If the info is not 0, B is unchanged. */
tsr_status tsr_sgesv(tsr_handle h, int64_t n, int64_t nrhs, float *a, int64_t lda, int32_t *ipiv,
                     float *b, int64_t ldb, int32_t *info);
tsr_status tsr_dgesv(tsr_handle h, int64_t n, int64_t nrhs, double *a, int64_t lda, int32_t *ipiv,
                     double *b, int64_t ldb, int32_t *info);
tsr_status tsr_cgesv(tsr_handle h, int64_t n, int64_t nrhs, tsr_cfloat *a, int64_t lda,
                     int32_t *ipiv, tsr_cfloat *b, int64_t ldb, int32_t *info);
tsr_status tsr_zgesv(tsr_handle h, int64_t n, int64_t nrhs, tsr_cdouble *a, int64_t lda,
                     int32_t *ipiv, tsr_cdouble *b, int64_t ldb, int32_t *info);

/* A^-1 replaces getrf's factors. An info of k says that U(k, k) is the first pivot that is
 * exactly 0, and A is then unchanged. */
tsr_status tsr_sgetri(tsr_handle h, int64_t n, float *a, int64_t lda, const int32_t *ipiv,
                      int32_t *info);
tsr_status tsr_dgetri(tsr_handle h, int64_t n, double *a, int64_t lda, const int32_t *ipiv,
                      int32_t *info);
tsr_status tsr_cgetri(tsr_handle h, int64_t n, tsr_cfloat *a, int64_t lda, const int32_t *ipiv,
                      int32_t *info);
tsr_status tsr_zgetri(tsr_handle h, int64_t n, tsr_cdouble *a, int64_t lda, const int32_t *ipiv,
                      int32_t *info);

/* In n columns of A, exchanges row k with row ipiv[k1 - 1 + (k - k1) |incx|], for each k from k1
 * to k2, counting from 1. With a negative incx, k goes from k2 down to k1. With 0, nothing
 * happens. */
tsr_status tsr_slaswp(tsr_handle h, int64_t n, float *a, int64_t lda, int64_t k1, int64_t k2,
                      const int32_t *ipiv, int64_t incx);
tsr_status tsr_dlaswp(tsr_handle h, int64_t n, double *a, int64_t lda, int64_t k1, int64_t k2,
                      const int32_t *ipiv, int64_t incx);
tsr_status tsr_claswp(tsr_handle h, int64_t n, tsr_cfloat *a, int64_t lda, int64_t k1, int64_t k2,
                      const int32_t *ipiv, int64_t incx);
tsr_status tsr_zlaswp(tsr_handle h, int64_t n, tsr_cdouble *a, int64_t lda, int64_t k1, int64_t k2,
                      const int32_t *ipiv, int64_t incx);

/* ---- Cholesky ---- */

/* A = L L^H or U^H U, in the half of a Hermitian A that is stored. An info of k says that the
 * leading minor of order k is the first that is not positive, or is NaN. The factor is then
 * right up to order k - 1, and the rest of the half is unspecified. */
tsr_status tsr_spotrf(tsr_handle h, tsr_uplo uplo, int64_t n, float *a, int64_t lda, int32_t *info);
tsr_status tsr_dpotrf(tsr_handle h, tsr_uplo uplo, int64_t n, double *a, int64_t lda,
                      int32_t *info);
tsr_status tsr_cpotrf(tsr_handle h, tsr_uplo uplo, int64_t n, tsr_cfloat *a, int64_t lda,
                      int32_t *info);
tsr_status tsr_zpotrf(tsr_handle h, tsr_uplo uplo, int64_t n, tsr_cdouble *a, int64_t lda,
                      int32_t *info);

/* B = A^-1 B, from potrf's factor. */
tsr_status tsr_spotrs(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, const float *a,
                      int64_t lda, float *b, int64_t ldb);
tsr_status tsr_dpotrs(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, const double *a,
                      int64_t lda, double *b, int64_t ldb);
tsr_status tsr_cpotrs(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, const tsr_cfloat *a,
                      int64_t lda, tsr_cfloat *b, int64_t ldb);
tsr_status tsr_zpotrs(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, const tsr_cdouble *a,
                      int64_t lda, tsr_cdouble *b, int64_t ldb);

/* potrf, and then B = A^-1 B. If the info is not 0, B is unchanged. */
tsr_status tsr_sposv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, float *a, int64_t lda,
                     float *b, int64_t ldb, int32_t *info);
tsr_status tsr_dposv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, double *a, int64_t lda,
                     double *b, int64_t ldb, int32_t *info);
tsr_status tsr_cposv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, tsr_cfloat *a,
                     int64_t lda, tsr_cfloat *b, int64_t ldb, int32_t *info);
tsr_status tsr_zposv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, tsr_cdouble *a,
                     int64_t lda, tsr_cdouble *b, int64_t ldb, int32_t *info);

/* That half of A^-1 replaces potrf's factor. The info is trtri's. */
tsr_status tsr_spotri(tsr_handle h, tsr_uplo uplo, int64_t n, float *a, int64_t lda, int32_t *info);
tsr_status tsr_dpotri(tsr_handle h, tsr_uplo uplo, int64_t n, double *a, int64_t lda,
                      int32_t *info);
tsr_status tsr_cpotri(tsr_handle h, tsr_uplo uplo, int64_t n, tsr_cfloat *a, int64_t lda,
                      int32_t *info);
tsr_status tsr_zpotri(tsr_handle h, tsr_uplo uplo, int64_t n, tsr_cdouble *a, int64_t lda,
                      int32_t *info);

/* ---- Triangles ---- */

/* A = A^-1. An info of k says that A(k, k) is the first element of the diagonal that is exactly
 * 0, and A is then unchanged. */
tsr_status tsr_strtri(tsr_handle h, tsr_uplo uplo, tsr_diag diag, int64_t n, float *a, int64_t lda,
                      int32_t *info);
tsr_status tsr_dtrtri(tsr_handle h, tsr_uplo uplo, tsr_diag diag, int64_t n, double *a, int64_t lda,
                      int32_t *info);
tsr_status tsr_ctrtri(tsr_handle h, tsr_uplo uplo, tsr_diag diag, int64_t n, tsr_cfloat *a,
                      int64_t lda, int32_t *info);
tsr_status tsr_ztrtri(tsr_handle h, tsr_uplo uplo, tsr_diag diag, int64_t n, tsr_cdouble *a,
                      int64_t lda, int32_t *info);

/* B = op(A)^-1 B. The info is trtri's. If it is not 0, B is unchanged. */
tsr_status tsr_strtrs(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                      int64_t nrhs, const float *a, int64_t lda, float *b, int64_t ldb,
                      int32_t *info);
tsr_status tsr_dtrtrs(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                      int64_t nrhs, const double *a, int64_t lda, double *b, int64_t ldb,
                      int32_t *info);
tsr_status tsr_ctrtrs(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                      int64_t nrhs, const tsr_cfloat *a, int64_t lda, tsr_cfloat *b, int64_t ldb,
                      int32_t *info);
tsr_status tsr_ztrtrs(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                      int64_t nrhs, const tsr_cdouble *a, int64_t lda, tsr_cdouble *b, int64_t ldb,
                      int32_t *info);

/* That half of U U^H replaces U, or that half of L^H L replaces L. */
tsr_status tsr_slauum(tsr_handle h, tsr_uplo uplo, int64_t n, float *a, int64_t lda);
tsr_status tsr_dlauum(tsr_handle h, tsr_uplo uplo, int64_t n, double *a, int64_t lda);
tsr_status tsr_clauum(tsr_handle h, tsr_uplo uplo, int64_t n, tsr_cfloat *a, int64_t lda);
tsr_status tsr_zlauum(tsr_handle h, tsr_uplo uplo, int64_t n, tsr_cdouble *a, int64_t lda);

/* ---- Symmetric and Hermitian matrices that are not definite ---- */

/* A = U D U^T or L D L^T with Bunch and Kaufman's pivoting, in the half that is stored. hetrf
 * has ^H for ^T. D has blocks of order 1 and 2. A positive ipiv[k] marks a block of order 1,
 * whose row and column were exchanged with those of that number. Two equal negative ones mark a
 * block of order 2, whose first row (for U) or second row (for L) was exchanged with row
 * -ipiv[k]. An info of k says that D(k, k) is exactly 0, or NaN. The factors are complete all
 * the same. */
tsr_status tsr_ssytrf(tsr_handle h, tsr_uplo uplo, int64_t n, float *a, int64_t lda, int32_t *ipiv,
                      int32_t *info);
tsr_status tsr_dsytrf(tsr_handle h, tsr_uplo uplo, int64_t n, double *a, int64_t lda, int32_t *ipiv,
                      int32_t *info);
tsr_status tsr_csytrf(tsr_handle h, tsr_uplo uplo, int64_t n, tsr_cfloat *a, int64_t lda,
                      int32_t *ipiv, int32_t *info);
tsr_status tsr_zsytrf(tsr_handle h, tsr_uplo uplo, int64_t n, tsr_cdouble *a, int64_t lda,
                      int32_t *ipiv, int32_t *info);
tsr_status tsr_chetrf(tsr_handle h, tsr_uplo uplo, int64_t n, tsr_cfloat *a, int64_t lda,
                      int32_t *ipiv, int32_t *info);
tsr_status tsr_zhetrf(tsr_handle h, tsr_uplo uplo, int64_t n, tsr_cdouble *a, int64_t lda,
                      int32_t *ipiv, int32_t *info);

/* B = A^-1 B, from those factors and pivots. */
tsr_status tsr_ssytrs(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, const float *a,
                      int64_t lda, const int32_t *ipiv, float *b, int64_t ldb);
tsr_status tsr_dsytrs(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, const double *a,
                      int64_t lda, const int32_t *ipiv, double *b, int64_t ldb);
tsr_status tsr_csytrs(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, const tsr_cfloat *a,
                      int64_t lda, const int32_t *ipiv, tsr_cfloat *b, int64_t ldb);
tsr_status tsr_zsytrs(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, const tsr_cdouble *a,
                      int64_t lda, const int32_t *ipiv, tsr_cdouble *b, int64_t ldb);
tsr_status tsr_chetrs(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, const tsr_cfloat *a,
                      int64_t lda, const int32_t *ipiv, tsr_cfloat *b, int64_t ldb);
tsr_status tsr_zhetrs(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, const tsr_cdouble *a,
                      int64_t lda, const int32_t *ipiv, tsr_cdouble *b, int64_t ldb);

/* sytrf or hetrf, and then B = A^-1 B. If the info is not 0, B is unchanged. */
tsr_status tsr_ssysv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, float *a, int64_t lda,
                     int32_t *ipiv, float *b, int64_t ldb, int32_t *info);
tsr_status tsr_dsysv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, double *a, int64_t lda,
                     int32_t *ipiv, double *b, int64_t ldb, int32_t *info);
tsr_status tsr_csysv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, tsr_cfloat *a,
                     int64_t lda, int32_t *ipiv, tsr_cfloat *b, int64_t ldb, int32_t *info);
tsr_status tsr_zsysv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, tsr_cdouble *a,
                     int64_t lda, int32_t *ipiv, tsr_cdouble *b, int64_t ldb, int32_t *info);
tsr_status tsr_chesv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, tsr_cfloat *a,
                     int64_t lda, int32_t *ipiv, tsr_cfloat *b, int64_t ldb, int32_t *info);
tsr_status tsr_zhesv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs, tsr_cdouble *a,
                     int64_t lda, int32_t *ipiv, tsr_cdouble *b, int64_t ldb, int32_t *info);

/* ---- QR and LQ ----
 *
 * A reflector is H = I - tau v v^H, where v starts with a 1 that is not stored. In c and z, a trans
 * is TSR_NO_TRANS or TSR_CONJ_TRANS. */

/* A = Q R, for an m by n A. Q is H(1) H(2) ... H(k), with k = min(m, n). R replaces the upper
 * half of A, and each v lies below it. */
tsr_status tsr_sgeqrf(tsr_handle h, int64_t m, int64_t n, float *a, int64_t lda, float *tau);
tsr_status tsr_dgeqrf(tsr_handle h, int64_t m, int64_t n, double *a, int64_t lda, double *tau);
tsr_status tsr_cgeqrf(tsr_handle h, int64_t m, int64_t n, tsr_cfloat *a, int64_t lda,
                      tsr_cfloat *tau);
tsr_status tsr_zgeqrf(tsr_handle h, int64_t m, int64_t n, tsr_cdouble *a, int64_t lda,
                      tsr_cdouble *tau);

/* A = L Q. Q is H(k)^H ... H(2)^H H(1)^H. L replaces the lower half of A, and the conjugate of
 * each v lies to the right of it. */
tsr_status tsr_sgelqf(tsr_handle h, int64_t m, int64_t n, float *a, int64_t lda, float *tau);
tsr_status tsr_dgelqf(tsr_handle h, int64_t m, int64_t n, double *a, int64_t lda, double *tau);
tsr_status tsr_cgelqf(tsr_handle h, int64_t m, int64_t n, tsr_cfloat *a, int64_t lda,
                      tsr_cfloat *tau);
tsr_status tsr_zgelqf(tsr_handle h, int64_t m, int64_t n, tsr_cdouble *a, int64_t lda,
                      tsr_cdouble *tau);

/* A P = Q R, stored as geqrf stores it. The columns j whose jpvt[j] is not 0 on entry go first.
 * After those, each step takes the column with the largest remaining norm. On return, column j
 * of A P is column jpvt[j] of A. With over 65,536 columns, the status may be TSR_OUT_OF_MEMORY. */
tsr_status tsr_sgeqp3(tsr_handle h, int64_t m, int64_t n, float *a, int64_t lda, int32_t *jpvt,
                      float *tau);
tsr_status tsr_dgeqp3(tsr_handle h, int64_t m, int64_t n, double *a, int64_t lda, int32_t *jpvt,
                      double *tau);
tsr_status tsr_cgeqp3(tsr_handle h, int64_t m, int64_t n, tsr_cfloat *a, int64_t lda, int32_t *jpvt,
                      tsr_cfloat *tau);
tsr_status tsr_zgeqp3(tsr_handle h, int64_t m, int64_t n, tsr_cdouble *a, int64_t lda,
                      int32_t *jpvt, tsr_cdouble *tau);

/* The first n columns of Q replace geqrf's first k reflectors, where m >= n >= k. */
tsr_status tsr_sorgqr(tsr_handle h, int64_t m, int64_t n, int64_t k, float *a, int64_t lda,
                      const float *tau);
tsr_status tsr_dorgqr(tsr_handle h, int64_t m, int64_t n, int64_t k, double *a, int64_t lda,
                      const double *tau);
tsr_status tsr_cungqr(tsr_handle h, int64_t m, int64_t n, int64_t k, tsr_cfloat *a, int64_t lda,
                      const tsr_cfloat *tau);
tsr_status tsr_zungqr(tsr_handle h, int64_t m, int64_t n, int64_t k, tsr_cdouble *a, int64_t lda,
                      const tsr_cdouble *tau);

/* The first m rows of Q replace gelqf's first k reflectors, where n >= m >= k. */
tsr_status tsr_sorglq(tsr_handle h, int64_t m, int64_t n, int64_t k, float *a, int64_t lda,
                      const float *tau);
tsr_status tsr_dorglq(tsr_handle h, int64_t m, int64_t n, int64_t k, double *a, int64_t lda,
                      const double *tau);
tsr_status tsr_cunglq(tsr_handle h, int64_t m, int64_t n, int64_t k, tsr_cfloat *a, int64_t lda,
                      const tsr_cfloat *tau);
tsr_status tsr_zunglq(tsr_handle h, int64_t m, int64_t n, int64_t k, tsr_cdouble *a, int64_t lda,
                      const tsr_cdouble *tau);

/* C = op(Q) C, or C op(Q) from the right, for an m by n C. Q is the product of the k reflectors
 * in geqrf's A and tau. */
tsr_status tsr_sormqr(tsr_handle h, tsr_side side, tsr_op trans, int64_t m, int64_t n, int64_t k,
                      const float *a, int64_t lda, const float *tau, float *c, int64_t ldc);
tsr_status tsr_dormqr(tsr_handle h, tsr_side side, tsr_op trans, int64_t m, int64_t n, int64_t k,
                      const double *a, int64_t lda, const double *tau, double *c, int64_t ldc);
tsr_status tsr_cunmqr(tsr_handle h, tsr_side side, tsr_op trans, int64_t m, int64_t n, int64_t k,
                      const tsr_cfloat *a, int64_t lda, const tsr_cfloat *tau, tsr_cfloat *c,
                      int64_t ldc);
tsr_status tsr_zunmqr(tsr_handle h, tsr_side side, tsr_op trans, int64_t m, int64_t n, int64_t k,
                      const tsr_cdouble *a, int64_t lda, const tsr_cdouble *tau, tsr_cdouble *c,
                      int64_t ldc);

/* The same, with gelqf's. */
tsr_status tsr_sormlq(tsr_handle h, tsr_side side, tsr_op trans, int64_t m, int64_t n, int64_t k,
                      const float *a, int64_t lda, const float *tau, float *c, int64_t ldc);
tsr_status tsr_dormlq(tsr_handle h, tsr_side side, tsr_op trans, int64_t m, int64_t n, int64_t k,
                      const double *a, int64_t lda, const double *tau, double *c, int64_t ldc);
tsr_status tsr_cunmlq(tsr_handle h, tsr_side side, tsr_op trans, int64_t m, int64_t n, int64_t k,
                      const tsr_cfloat *a, int64_t lda, const tsr_cfloat *tau, tsr_cfloat *c,
                      int64_t ldc);
tsr_status tsr_zunmlq(tsr_handle h, tsr_side side, tsr_op trans, int64_t m, int64_t n, int64_t k,
                      const tsr_cdouble *a, int64_t lda, const tsr_cdouble *tau, tsr_cdouble *c,
                      int64_t ldc);

/* The X that minimises |op(A) X - B|, or if op(A) is wide, the least X with op(A) X = B. A is m
 * by n and has full rank.
 *
 * b has max(m, n) rows. B comes in its first rows, and X goes there. If op(A) is tall, the rows
 * below X have the norm of each column's residual. A is replaced by its QR factors, or if m < n
 * by its LQ factors; one near overflow or underflow is scaled first. An info of k says that
 * element (k, k) of the triangle is the first that is exactly 0, and b is then unspecified. An A
 * of all zeros gives an X and an info of 0. */
tsr_status tsr_sgels(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t nrhs, float *a,
                     int64_t lda, float *b, int64_t ldb, int32_t *info);
tsr_status tsr_dgels(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t nrhs, double *a,
                     int64_t lda, double *b, int64_t ldb, int32_t *info);
tsr_status tsr_cgels(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t nrhs, tsr_cfloat *a,
                     int64_t lda, tsr_cfloat *b, int64_t ldb, int32_t *info);
tsr_status tsr_zgels(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t nrhs, tsr_cdouble *a,
                     int64_t lda, tsr_cdouble *b, int64_t ldb, int32_t *info);

/* Finds the reflector of order n for which H^H (alpha, x) = (beta, 0), with a real beta whose
 * sign is opposite to that of alpha's real part. beta replaces alpha, and v replaces x. If x is
 * 0 and alpha is real, tau is 0 and nothing else changes. incx is positive. */
tsr_status tsr_slarfg(tsr_handle h, int64_t n, float *alpha, float *x, int64_t incx, float *tau);
tsr_status tsr_dlarfg(tsr_handle h, int64_t n, double *alpha, double *x, int64_t incx, double *tau);
tsr_status tsr_clarfg(tsr_handle h, int64_t n, tsr_cfloat *alpha, tsr_cfloat *x, int64_t incx,
                      tsr_cfloat *tau);
tsr_status tsr_zlarfg(tsr_handle h, int64_t n, tsr_cdouble *alpha, tsr_cdouble *x, int64_t incx,
                      tsr_cdouble *tau);

/* A block of k reflectors is H(1) H(2) ... H(k), or backward H(k) ... H(2) H(1). A backward v ends
 * with its 1, in place n - k + i for H(i). */
typedef enum tsr_direction { TSR_FORWARD = 0, TSR_BACKWARD = 1 } tsr_direction;
/* Each v is a column of V, or its conjugate is a row. */
typedef enum tsr_storage { TSR_COLUMNWISE = 0, TSR_ROWWISE = 1 } tsr_storage;

/* The triangle T of order k for which a block of reflectors of order n is I - V T V^H, or
 * rowwise I - V^H T V. It is upper if they go forward, and lower otherwise. */
tsr_status tsr_slarft(tsr_handle h, tsr_direction direct, tsr_storage storev, int64_t n, int64_t k,
                      const float *v, int64_t ldv, const float *tau, float *t, int64_t ldt);
tsr_status tsr_dlarft(tsr_handle h, tsr_direction direct, tsr_storage storev, int64_t n, int64_t k,
                      const double *v, int64_t ldv, const double *tau, double *t, int64_t ldt);
tsr_status tsr_clarft(tsr_handle h, tsr_direction direct, tsr_storage storev, int64_t n, int64_t k,
                      const tsr_cfloat *v, int64_t ldv, const tsr_cfloat *tau, tsr_cfloat *t,
                      int64_t ldt);
tsr_status tsr_zlarft(tsr_handle h, tsr_direction direct, tsr_storage storev, int64_t n, int64_t k,
                      const tsr_cdouble *v, int64_t ldv, const tsr_cdouble *tau, tsr_cdouble *t,
                      int64_t ldt);

/* C = op(H) C, or C op(H) from the right, for an m by n C and such a block H. */
tsr_status tsr_slarfb(tsr_handle h, tsr_side side, tsr_op trans, tsr_direction direct,
                      tsr_storage storev, int64_t m, int64_t n, int64_t k, const float *v,
                      int64_t ldv, const float *t, int64_t ldt, float *c, int64_t ldc);
tsr_status tsr_dlarfb(tsr_handle h, tsr_side side, tsr_op trans, tsr_direction direct,
                      tsr_storage storev, int64_t m, int64_t n, int64_t k, const double *v,
                      int64_t ldv, const double *t, int64_t ldt, double *c, int64_t ldc);
tsr_status tsr_clarfb(tsr_handle h, tsr_side side, tsr_op trans, tsr_direction direct,
                      tsr_storage storev, int64_t m, int64_t n, int64_t k, const tsr_cfloat *v,
                      int64_t ldv, const tsr_cfloat *t, int64_t ldt, tsr_cfloat *c, int64_t ldc);
tsr_status tsr_zlarfb(tsr_handle h, tsr_side side, tsr_op trans, tsr_direction direct,
                      tsr_storage storev, int64_t m, int64_t n, int64_t k, const tsr_cdouble *v,
                      int64_t ldv, const tsr_cdouble *t, int64_t ldt, tsr_cdouble *c, int64_t ldc);

/* ---- Bands ---- */

/* getrf for an m by n A with kl diagonals below the main one and ku above. A(i, j) is in row kl
 * + ku + i - j of column j of ab, counting from 0, and ldab is at least 2 kl + ku + 1. The first
 * kl rows need not be set: U gains that many diagonals. Later exchanges are not applied to the
 * multipliers. */
tsr_status tsr_sgbtrf(tsr_handle h, int64_t m, int64_t n, int64_t kl, int64_t ku, float *ab,
                      int64_t ldab, int32_t *ipiv, int32_t *info);
tsr_status tsr_dgbtrf(tsr_handle h, int64_t m, int64_t n, int64_t kl, int64_t ku, double *ab,
                      int64_t ldab, int32_t *ipiv, int32_t *info);
tsr_status tsr_cgbtrf(tsr_handle h, int64_t m, int64_t n, int64_t kl, int64_t ku, tsr_cfloat *ab,
                      int64_t ldab, int32_t *ipiv, int32_t *info);
tsr_status tsr_zgbtrf(tsr_handle h, int64_t m, int64_t n, int64_t kl, int64_t ku, tsr_cdouble *ab,
                      int64_t ldab, int32_t *ipiv, int32_t *info);

/* B = op(A)^-1 B, from gbtrf's factors and pivots. */
tsr_status tsr_sgbtrs(tsr_handle h, tsr_op trans, int64_t n, int64_t kl, int64_t ku, int64_t nrhs,
                      const float *ab, int64_t ldab, const int32_t *ipiv, float *b, int64_t ldb);
tsr_status tsr_dgbtrs(tsr_handle h, tsr_op trans, int64_t n, int64_t kl, int64_t ku, int64_t nrhs,
                      const double *ab, int64_t ldab, const int32_t *ipiv, double *b, int64_t ldb);
tsr_status tsr_cgbtrs(tsr_handle h, tsr_op trans, int64_t n, int64_t kl, int64_t ku, int64_t nrhs,
                      const tsr_cfloat *ab, int64_t ldab, const int32_t *ipiv, tsr_cfloat *b,
                      int64_t ldb);
tsr_status tsr_zgbtrs(tsr_handle h, tsr_op trans, int64_t n, int64_t kl, int64_t ku, int64_t nrhs,
                      const tsr_cdouble *ab, int64_t ldab, const int32_t *ipiv, tsr_cdouble *b,
                      int64_t ldb);

/* gbtrf, and then B = A^-1 B. If the info is not 0, B is unchanged. */
tsr_status tsr_sgbsv(tsr_handle h, int64_t n, int64_t kl, int64_t ku, int64_t nrhs, float *ab,
                     int64_t ldab, int32_t *ipiv, float *b, int64_t ldb, int32_t *info);
tsr_status tsr_dgbsv(tsr_handle h, int64_t n, int64_t kl, int64_t ku, int64_t nrhs, double *ab,
                     int64_t ldab, int32_t *ipiv, double *b, int64_t ldb, int32_t *info);
tsr_status tsr_cgbsv(tsr_handle h, int64_t n, int64_t kl, int64_t ku, int64_t nrhs, tsr_cfloat *ab,
                     int64_t ldab, int32_t *ipiv, tsr_cfloat *b, int64_t ldb, int32_t *info);
tsr_status tsr_zgbsv(tsr_handle h, int64_t n, int64_t kl, int64_t ku, int64_t nrhs, tsr_cdouble *ab,
                     int64_t ldab, int32_t *ipiv, tsr_cdouble *b, int64_t ldb, int32_t *info);

/* potrf for an A with kd diagonals on each side of the main one, stored as sbmv's and hbmv's is. */
tsr_status tsr_spbtrf(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t kd, float *ab, int64_t ldab,
                      int32_t *info);
tsr_status tsr_dpbtrf(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t kd, double *ab, int64_t ldab,
                      int32_t *info);
tsr_status tsr_cpbtrf(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t kd, tsr_cfloat *ab,
                      int64_t ldab, int32_t *info);
tsr_status tsr_zpbtrf(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t kd, tsr_cdouble *ab,
                      int64_t ldab, int32_t *info);

/* B = A^-1 B, from pbtrf's factor. */
tsr_status tsr_spbtrs(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t kd, int64_t nrhs,
                      const float *ab, int64_t ldab, float *b, int64_t ldb);
tsr_status tsr_dpbtrs(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t kd, int64_t nrhs,
                      const double *ab, int64_t ldab, double *b, int64_t ldb);
tsr_status tsr_cpbtrs(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t kd, int64_t nrhs,
                      const tsr_cfloat *ab, int64_t ldab, tsr_cfloat *b, int64_t ldb);
tsr_status tsr_zpbtrs(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t kd, int64_t nrhs,
                      const tsr_cdouble *ab, int64_t ldab, tsr_cdouble *b, int64_t ldb);

/* pbtrf, and then B = A^-1 B. If the info is not 0, B is unchanged. */
tsr_status tsr_spbsv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t kd, int64_t nrhs, float *ab,
                     int64_t ldab, float *b, int64_t ldb, int32_t *info);
tsr_status tsr_dpbsv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t kd, int64_t nrhs, double *ab,
                     int64_t ldab, double *b, int64_t ldb, int32_t *info);
tsr_status tsr_cpbsv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t kd, int64_t nrhs,
                     tsr_cfloat *ab, int64_t ldab, tsr_cfloat *b, int64_t ldb, int32_t *info);
tsr_status tsr_zpbsv(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t kd, int64_t nrhs,
                     tsr_cdouble *ab, int64_t ldab, tsr_cdouble *b, int64_t ldb, int32_t *info);

/* B = A^-1 B with partial pivoting, where A has the diagonal d, with dl below it and du above.
 * U's diagonal replaces d, its next replaces du, and its last replaces the first n - 2 elements
 * of dl. An info of k says that U(k, k) is exactly 0, and all four are then unspecified. */
tsr_status tsr_sgtsv(tsr_handle h, int64_t n, int64_t nrhs, float *dl, float *d, float *du,
                     float *b, int64_t ldb, int32_t *info);
tsr_status tsr_dgtsv(tsr_handle h, int64_t n, int64_t nrhs, double *dl, double *d, double *du,
                     double *b, int64_t ldb, int32_t *info);
tsr_status tsr_cgtsv(tsr_handle h, int64_t n, int64_t nrhs, tsr_cfloat *dl, tsr_cfloat *d,
                     tsr_cfloat *du, tsr_cfloat *b, int64_t ldb, int32_t *info);
tsr_status tsr_zgtsv(tsr_handle h, int64_t n, int64_t nrhs, tsr_cdouble *dl, tsr_cdouble *d,
                     tsr_cdouble *du, tsr_cdouble *b, int64_t ldb, int32_t *info);

/* B = A^-1 B, where A is Hermitian and positive definite, and has the diagonal d, with e below
 * it. With A = L D L^H, D replaces d, and the diagonal below L's ones replaces e. The info is
 * potrf's. If it is not 0, B is unchanged. */
tsr_status tsr_sptsv(tsr_handle h, int64_t n, int64_t nrhs, float *d, float *e, float *b,
                     int64_t ldb, int32_t *info);
tsr_status tsr_dptsv(tsr_handle h, int64_t n, int64_t nrhs, double *d, double *e, double *b,
                     int64_t ldb, int32_t *info);
tsr_status tsr_cptsv(tsr_handle h, int64_t n, int64_t nrhs, float *d, tsr_cfloat *e, tsr_cfloat *b,
                     int64_t ldb, int32_t *info);
tsr_status tsr_zptsv(tsr_handle h, int64_t n, int64_t nrhs, double *d, tsr_cdouble *e,
                     tsr_cdouble *b, int64_t ldb, int32_t *info);

#ifdef __cplusplus
}
#endif

#endif
