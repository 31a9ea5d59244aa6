/* Level 3 of the native interface: products of matrices. tessera.h includes this file.
 *
 * Each leading dimension is at least 1, and at least the number of rows that its matrix has as it
 * is stored. If alpha or k is 0, a and b are not read and may be null, unless b is the output. If
 * beta is 0, C is not read. The imaginary parts of a Hermitian diagonal are never used. */
#ifndef TESSERA_LEVEL3_H
#define TESSERA_LEVEL3_H

#include "../tessera.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- General products ---- */

/* C = alpha op(A) op(B) + beta C, with op(A) m by k, op(B) k by n and C m by n. */
tsr_status tsr_sgemm(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n, int64_t k,
                     const float *alpha, const float *a, int64_t lda, const float *b, int64_t ldb,
                     const float *beta, float *c, int64_t ldc);
tsr_status tsr_dgemm(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n, int64_t k,
                     const double *alpha, const double *a, int64_t lda, const double *b,
                     int64_t ldb, const double *beta, double *c, int64_t ldc);
tsr_status tsr_cgemm(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n, int64_t k,
                     const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda, const tsr_cfloat *b,
                     int64_t ldb, const tsr_cfloat *beta, tsr_cfloat *c, int64_t ldc);
tsr_status tsr_zgemm(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n, int64_t k,
                     const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                     const tsr_cdouble *b, int64_t ldb, const tsr_cdouble *beta, tsr_cdouble *c,
                     int64_t ldc);

/* The same for one half of a square C; the other half is not touched. gemmt is another name. */
tsr_status tsr_sgemmtr(tsr_handle h, tsr_uplo uplo, tsr_op transa, tsr_op transb, int64_t n,
                       int64_t k, const float *alpha, const float *a, int64_t lda, const float *b,
                       int64_t ldb, const float *beta, float *c, int64_t ldc);
tsr_status tsr_dgemmtr(tsr_handle h, tsr_uplo uplo, tsr_op transa, tsr_op transb, int64_t n,
                       int64_t k, const double *alpha, const double *a, int64_t lda,
                       const double *b, int64_t ldb, const double *beta, double *c, int64_t ldc);
tsr_status tsr_cgemmtr(tsr_handle h, tsr_uplo uplo, tsr_op transa, tsr_op transb, int64_t n,
                       int64_t k, const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda,
                       const tsr_cfloat *b, int64_t ldb, const tsr_cfloat *beta, tsr_cfloat *c,
                       int64_t ldc);
tsr_status tsr_zgemmtr(tsr_handle h, tsr_uplo uplo, tsr_op transa, tsr_op transb, int64_t n,
                       int64_t k, const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                       const tsr_cdouble *b, int64_t ldb, const tsr_cdouble *beta, tsr_cdouble *c,
                       int64_t ldc);
tsr_status tsr_sgemmt(tsr_handle h, tsr_uplo uplo, tsr_op transa, tsr_op transb, int64_t n,
                      int64_t k, const float *alpha, const float *a, int64_t lda, const float *b,
                      int64_t ldb, const float *beta, float *c, int64_t ldc);
tsr_status tsr_dgemmt(tsr_handle h, tsr_uplo uplo, tsr_op transa, tsr_op transb, int64_t n,
                      int64_t k, const double *alpha, const double *a, int64_t lda, const double *b,
                      int64_t ldb, const double *beta, double *c, int64_t ldc);
tsr_status tsr_cgemmt(tsr_handle h, tsr_uplo uplo, tsr_op transa, tsr_op transb, int64_t n,
                      int64_t k, const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda,
                      const tsr_cfloat *b, int64_t ldb, const tsr_cfloat *beta, tsr_cfloat *c,
                      int64_t ldc);
tsr_status tsr_zgemmt(tsr_handle h, tsr_uplo uplo, tsr_op transa, tsr_op transb, int64_t n,
                      int64_t k, const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                      const tsr_cdouble *b, int64_t ldb, const tsr_cdouble *beta, tsr_cdouble *c,
                      int64_t ldc);

/* ---- Symmetric and Hermitian matrix times matrix ---- */

/* C = alpha A B + beta C (TSR_LEFT, A of order m) or C = alpha B A + beta C (TSR_RIGHT, A of
 * order n), with B and C m by n. */
tsr_status tsr_ssymm(tsr_handle h, tsr_side side, tsr_uplo uplo, int64_t m, int64_t n,
                     const float *alpha, const float *a, int64_t lda, const float *b, int64_t ldb,
                     const float *beta, float *c, int64_t ldc);
tsr_status tsr_dsymm(tsr_handle h, tsr_side side, tsr_uplo uplo, int64_t m, int64_t n,
                     const double *alpha, const double *a, int64_t lda, const double *b,
                     int64_t ldb, const double *beta, double *c, int64_t ldc);
tsr_status tsr_csymm(tsr_handle h, tsr_side side, tsr_uplo uplo, int64_t m, int64_t n,
                     const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda, const tsr_cfloat *b,
                     int64_t ldb, const tsr_cfloat *beta, tsr_cfloat *c, int64_t ldc);
tsr_status tsr_zsymm(tsr_handle h, tsr_side side, tsr_uplo uplo, int64_t m, int64_t n,
                     const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                     const tsr_cdouble *b, int64_t ldb, const tsr_cdouble *beta, tsr_cdouble *c,
                     int64_t ldc);
tsr_status tsr_chemm(tsr_handle h, tsr_side side, tsr_uplo uplo, int64_t m, int64_t n,
                     const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda, const tsr_cfloat *b,
                     int64_t ldb, const tsr_cfloat *beta, tsr_cfloat *c, int64_t ldc);
tsr_status tsr_zhemm(tsr_handle h, tsr_side side, tsr_uplo uplo, int64_t m, int64_t n,
                     const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                     const tsr_cdouble *b, int64_t ldb, const tsr_cdouble *beta, tsr_cdouble *c,
                     int64_t ldc);

/* ---- Updates of a symmetric or Hermitian C of order n ---- */

/* With TSR_NO_TRANS, A and B are n by k. Otherwise they are k by n, and the first factor of each
 * product is transposed instead of the second. The complex syrk and syr2k refuse TSR_CONJ_TRANS,
 * and herk and her2k refuse TSR_TRANS.
 *
 * If beta is 1 and alpha or k is 0 they touch nothing. Otherwise they give a Hermitian C a real
 * diagonal. */

/* C = alpha A A^T + beta C, or for herk alpha A A^H + beta C with a real alpha and beta. */
tsr_status tsr_ssyrk(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                     const float *alpha, const float *a, int64_t lda, const float *beta, float *c,
                     int64_t ldc);
tsr_status tsr_dsyrk(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                     const double *alpha, const double *a, int64_t lda, const double *beta,
                     double *c, int64_t ldc);
tsr_status tsr_csyrk(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                     const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda,
                     const tsr_cfloat *beta, tsr_cfloat *c, int64_t ldc);
tsr_status tsr_zsyrk(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                     const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                     const tsr_cdouble *beta, tsr_cdouble *c, int64_t ldc);
tsr_status tsr_cherk(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                     const float *alpha, const tsr_cfloat *a, int64_t lda, const float *beta,
                     tsr_cfloat *c, int64_t ldc);
tsr_status tsr_zherk(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                     const double *alpha, const tsr_cdouble *a, int64_t lda, const double *beta,
                     tsr_cdouble *c, int64_t ldc);

/* C = alpha A B^T + alpha B A^T + beta C, or for her2k
 * C = alpha A B^H + conj(alpha) B A^H + beta C with a real beta. */
tsr_status tsr_ssyr2k(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                      const float *alpha, const float *a, int64_t lda, const float *b, int64_t ldb,
                      const float *beta, float *c, int64_t ldc);
tsr_status tsr_dsyr2k(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                      const double *alpha, const double *a, int64_t lda, const double *b,
                      int64_t ldb, const double *beta, double *c, int64_t ldc);
tsr_status tsr_csyr2k(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                      const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda,
                      const tsr_cfloat *b, int64_t ldb, const tsr_cfloat *beta, tsr_cfloat *c,
                      int64_t ldc);
tsr_status tsr_zsyr2k(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                      const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                      const tsr_cdouble *b, int64_t ldb, const tsr_cdouble *beta, tsr_cdouble *c,
                      int64_t ldc);
tsr_status tsr_cher2k(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                      const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda,
                      const tsr_cfloat *b, int64_t ldb, const float *beta, tsr_cfloat *c,
                      int64_t ldc);
tsr_status tsr_zher2k(tsr_handle h, tsr_uplo uplo, tsr_op trans, int64_t n, int64_t k,
                      const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                      const tsr_cdouble *b, int64_t ldb, const double *beta, tsr_cdouble *c,
                      int64_t ldc);

/* ---- Triangular products and solves ---- */

/* C = alpha op(A) B (TSR_LEFT, A of order m) or C = alpha B op(A) (TSR_RIGHT, A of order n), with
 * B and C m by n. C must not overlap an input, except that it may be B itself with ldc == ldb. */
tsr_status tsr_strmm(tsr_handle h, tsr_side side, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                     int64_t m, int64_t n, const float *alpha, const float *a, int64_t lda,
                     const float *b, int64_t ldb, float *c, int64_t ldc);
tsr_status tsr_dtrmm(tsr_handle h, tsr_side side, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                     int64_t m, int64_t n, const double *alpha, const double *a, int64_t lda,
                     const double *b, int64_t ldb, double *c, int64_t ldc);
tsr_status tsr_ctrmm(tsr_handle h, tsr_side side, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                     int64_t m, int64_t n, const tsr_cfloat *alpha, const tsr_cfloat *a,
                     int64_t lda, const tsr_cfloat *b, int64_t ldb, tsr_cfloat *c, int64_t ldc);
tsr_status tsr_ztrmm(tsr_handle h, tsr_side side, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                     int64_t m, int64_t n, const tsr_cdouble *alpha, const tsr_cdouble *a,
                     int64_t lda, const tsr_cdouble *b, int64_t ldb, tsr_cdouble *c, int64_t ldc);

/* B = alpha inverse(op(A)) B (TSR_LEFT) or B = alpha B inverse(op(A)) (TSR_RIGHT), with B m by n.
 * A zero on the diagonal gives Inf or NaN, not a status. */
tsr_status tsr_strsm(tsr_handle h, tsr_side side, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                     int64_t m, int64_t n, const float *alpha, const float *a, int64_t lda,
                     float *b, int64_t ldb);
tsr_status tsr_dtrsm(tsr_handle h, tsr_side side, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                     int64_t m, int64_t n, const double *alpha, const double *a, int64_t lda,
                     double *b, int64_t ldb);
tsr_status tsr_ctrsm(tsr_handle h, tsr_side side, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                     int64_t m, int64_t n, const tsr_cfloat *alpha, const tsr_cfloat *a,
                     int64_t lda, tsr_cfloat *b, int64_t ldb);
tsr_status tsr_ztrsm(tsr_handle h, tsr_side side, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                     int64_t m, int64_t n, const tsr_cdouble *alpha, const tsr_cdouble *a,
                     int64_t lda, tsr_cdouble *b, int64_t ldb);

#ifdef __cplusplus
}
#endif

#endif
