/* Batches of the native interface: one routine on `count` sets of operands, its members. tessera.h
 * includes this file.
 *
 * Each member is the single call of the same name, and on the CPU has its bits. Members run in any
 * order, so none may read what another writes. Outputs may interleave, but share no element.
 *
 * A _strided_batched call finds member i's A at a + i*stride_a, and so on. A stride counts
 * elements and may be negative; 0 shares an input. The other calls take lists of pointers, and
 * find it at a[i]. On a CUDA handle the lists are in device memory, and what they hold is not
 * checked. An operand that the single call would not read may be null, and so may its list. */
#ifndef TESSERA_BATCHED_H
#define TESSERA_BATCHED_H

#include "../tessera.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Level 3 ---- */

/* C = alpha op(A) op(B) + beta C */
tsr_status tsr_sgemm_batched(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n,
                             int64_t k, const float *alpha, const float *const *a, int64_t lda,
                             const float *const *b, int64_t ldb, const float *beta, float *const *c,
                             int64_t ldc, int64_t count);
tsr_status tsr_dgemm_batched(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n,
                             int64_t k, const double *alpha, const double *const *a, int64_t lda,
                             const double *const *b, int64_t ldb, const double *beta,
                             double *const *c, int64_t ldc, int64_t count);
tsr_status tsr_cgemm_batched(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n,
                             int64_t k, const tsr_cfloat *alpha, const tsr_cfloat *const *a,
                             int64_t lda, const tsr_cfloat *const *b, int64_t ldb,
                             const tsr_cfloat *beta, tsr_cfloat *const *c, int64_t ldc,
                             int64_t count);
tsr_status tsr_zgemm_batched(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n,
                             int64_t k, const tsr_cdouble *alpha, const tsr_cdouble *const *a,
                             int64_t lda, const tsr_cdouble *const *b, int64_t ldb,
                             const tsr_cdouble *beta, tsr_cdouble *const *c, int64_t ldc,
                             int64_t count);

tsr_status tsr_sgemm_strided_batched(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m,
                                     int64_t n, int64_t k, const float *alpha, const float *a,
                                     int64_t lda, int64_t stride_a, const float *b, int64_t ldb,
                                     int64_t stride_b, const float *beta, float *c, int64_t ldc,
                                     int64_t stride_c, int64_t count);
tsr_status tsr_dgemm_strided_batched(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m,
                                     int64_t n, int64_t k, const double *alpha, const double *a,
                                     int64_t lda, int64_t stride_a, const double *b, int64_t ldb,
                                     int64_t stride_b, const double *beta, double *c, int64_t ldc,
                                     int64_t stride_c, int64_t count);
tsr_status tsr_cgemm_strided_batched(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m,
                                     int64_t n, int64_t k, const tsr_cfloat *alpha,
                                     const tsr_cfloat *a, int64_t lda, int64_t stride_a,
                                     const tsr_cfloat *b, int64_t ldb, int64_t stride_b,
                                     const tsr_cfloat *beta, tsr_cfloat *c, int64_t ldc,
                                     int64_t stride_c, int64_t count);
tsr_status tsr_zgemm_strided_batched(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m,
                                     int64_t n, int64_t k, const tsr_cdouble *alpha,
                                     const tsr_cdouble *a, int64_t lda, int64_t stride_a,
                                     const tsr_cdouble *b, int64_t ldb, int64_t stride_b,
                                     const tsr_cdouble *beta, tsr_cdouble *c, int64_t ldc,
                                     int64_t stride_c, int64_t count);

/* Group g is a batch of group_size[g] members, whose flags, sizes, leading dimensions, alpha and
 * beta are element g of those arrays. The lists a, b and c hold one group's members after
 * another's. alpha and beta follow the pointer mode, and the other arrays are on the host. */
tsr_status tsr_sgemm_grouped_batched(tsr_handle h, const tsr_op *transa, const tsr_op *transb,
                                     const int64_t *m, const int64_t *n, const int64_t *k,
                                     const float *alpha, const float *const *a, const int64_t *lda,
                                     const float *const *b, const int64_t *ldb, const float *beta,
                                     float *const *c, const int64_t *ldc, int64_t group_count,
                                     const int64_t *group_size);
tsr_status tsr_dgemm_grouped_batched(tsr_handle h, const tsr_op *transa, const tsr_op *transb,
                                     const int64_t *m, const int64_t *n, const int64_t *k,
                                     const double *alpha, const double *const *a,
                                     const int64_t *lda, const double *const *b, const int64_t *ldb,
                                     const double *beta, double *const *c, const int64_t *ldc,
                                     int64_t group_count, const int64_t *group_size);
tsr_status tsr_cgemm_grouped_batched(tsr_handle h, const tsr_op *transa, const tsr_op *transb,
                                     const int64_t *m, const int64_t *n, const int64_t *k,
                                     const tsr_cfloat *alpha, const tsr_cfloat *const *a,
                                     const int64_t *lda, const tsr_cfloat *const *b,
                                     const int64_t *ldb, const tsr_cfloat *beta,
                                     tsr_cfloat *const *c, const int64_t *ldc, int64_t group_count,
                                     const int64_t *group_size);
tsr_status tsr_zgemm_grouped_batched(tsr_handle h, const tsr_op *transa, const tsr_op *transb,
                                     const int64_t *m, const int64_t *n, const int64_t *k,
                                     const tsr_cdouble *alpha, const tsr_cdouble *const *a,
                                     const int64_t *lda, const tsr_cdouble *const *b,
                                     const int64_t *ldb, const tsr_cdouble *beta,
                                     tsr_cdouble *const *c, const int64_t *ldc, int64_t group_count,
                                     const int64_t *group_size);

/* C = alpha A B + beta C, or with B A from the right; A is symmetric or Hermitian. */
tsr_status tsr_ssymm_strided_batched(tsr_handle h, tsr_side side, tsr_uplo uplo, int64_t m,
                                     int64_t n, const float *alpha, const float *a, int64_t lda,
                                     int64_t stride_a, const float *b, int64_t ldb,
                                     int64_t stride_b, const float *beta, float *c, int64_t ldc,
                                     int64_t stride_c, int64_t count);
tsr_status tsr_dsymm_strided_batched(tsr_handle h, tsr_side side, tsr_uplo uplo, int64_t m,
                                     int64_t n, const double *alpha, const double *a, int64_t lda,
                                     int64_t stride_a, const double *b, int64_t ldb,
                                     int64_t stride_b, const double *beta, double *c, int64_t ldc,
                                     int64_t stride_c, int64_t count);
tsr_status tsr_csymm_strided_batched(tsr_handle h, tsr_side side, tsr_uplo uplo, int64_t m,
                                     int64_t n, const tsr_cfloat *alpha, const tsr_cfloat *a,
                                     int64_t lda, int64_t stride_a, const tsr_cfloat *b,
                                     int64_t ldb, int64_t stride_b, const tsr_cfloat *beta,
                                     tsr_cfloat *c, int64_t ldc, int64_t stride_c, int64_t count);
tsr_status tsr_zsymm_strided_batched(tsr_handle h, tsr_side side, tsr_uplo uplo, int64_t m,
                                     int64_t n, const tsr_cdouble *alpha, const tsr_cdouble *a,
                                     int64_t lda, int64_t stride_a, const tsr_cdouble *b,
                                     int64_t ldb, int64_t stride_b, const tsr_cdouble *beta,
                                     tsr_cdouble *c, int64_t ldc, int64_t stride_c, int64_t count);
tsr_status tsr_chemm_strided_batched(tsr_handle h, tsr_side side, tsr_uplo uplo, int64_t m,
                                     int64_t n, const tsr_cfloat *alpha, const tsr_cfloat *a,
                                     int64_t lda, int64_t stride_a, const tsr_cfloat *b,
                                     int64_t ldb, int64_t stride_b, const tsr_cfloat *beta,
                                     tsr_cfloat *c, int64_t ldc, int64_t stride_c, int64_t count);
tsr_status tsr_zhemm_strided_batched(tsr_handle h, tsr_side side, tsr_uplo uplo, int64_t m,
                                     int64_t n, const tsr_cdouble *alpha, const tsr_cdouble *a,
                                     int64_t lda, int64_t stride_a, const tsr_cdouble *b,
                                     int64_t ldb, int64_t stride_b, const tsr_cdouble *beta,
                                     tsr_cdouble *c, int64_t ldc, int64_t stride_c, int64_t count);

/* B = alpha inverse(op(A)) B, or alpha B inverse(op(A)) from the right; A is triangular. */
tsr_status tsr_strsm_batched(tsr_handle h, tsr_side side, tsr_uplo uplo, tsr_op trans,
                             tsr_diag diag, int64_t m, int64_t n, const float *alpha,
                             const float *const *a, int64_t lda, float *const *b, int64_t ldb,
                             int64_t count);
tsr_status tsr_dtrsm_batched(tsr_handle h, tsr_side side, tsr_uplo uplo, tsr_op trans,
                             tsr_diag diag, int64_t m, int64_t n, const double *alpha,
                             const double *const *a, int64_t lda, double *const *b, int64_t ldb,
                             int64_t count);
tsr_status tsr_ctrsm_batched(tsr_handle h, tsr_side side, tsr_uplo uplo, tsr_op trans,
                             tsr_diag diag, int64_t m, int64_t n, const tsr_cfloat *alpha,
                             const tsr_cfloat *const *a, int64_t lda, tsr_cfloat *const *b,
                             int64_t ldb, int64_t count);
tsr_status tsr_ztrsm_batched(tsr_handle h, tsr_side side, tsr_uplo uplo, tsr_op trans,
                             tsr_diag diag, int64_t m, int64_t n, const tsr_cdouble *alpha,
                             const tsr_cdouble *const *a, int64_t lda, tsr_cdouble *const *b,
                             int64_t ldb, int64_t count);

/* ---- Level 2 ---- */

/* y = alpha op(A) x + beta y */
tsr_status tsr_sgemv_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n, const float *alpha,
                             const float *const *a, int64_t lda, const float *const *x,
                             int64_t incx, const float *beta, float *const *y, int64_t incy,
                             int64_t count);
tsr_status tsr_dgemv_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n, const double *alpha,
                             const double *const *a, int64_t lda, const double *const *x,
                             int64_t incx, const double *beta, double *const *y, int64_t incy,
                             int64_t count);
tsr_status tsr_cgemv_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n,
                             const tsr_cfloat *alpha, const tsr_cfloat *const *a, int64_t lda,
                             const tsr_cfloat *const *x, int64_t incx, const tsr_cfloat *beta,
                             tsr_cfloat *const *y, int64_t incy, int64_t count);
tsr_status tsr_zgemv_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n,
                             const tsr_cdouble *alpha, const tsr_cdouble *const *a, int64_t lda,
                             const tsr_cdouble *const *x, int64_t incx, const tsr_cdouble *beta,
                             tsr_cdouble *const *y, int64_t incy, int64_t count);

tsr_status tsr_sgemv_strided_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n,
                                     const float *alpha, const float *a, int64_t lda,
                                     int64_t stride_a, const float *x, int64_t incx,
                                     int64_t stride_x, const float *beta, float *y, int64_t incy,
                                     int64_t stride_y, int64_t count);
tsr_status tsr_dgemv_strided_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n,
                                     const double *alpha, const double *a, int64_t lda,
                                     int64_t stride_a, const double *x, int64_t incx,
                                     int64_t stride_x, const double *beta, double *y, int64_t incy,
                                     int64_t stride_y, int64_t count);
tsr_status tsr_cgemv_strided_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n,
                                     const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda,
                                     int64_t stride_a, const tsr_cfloat *x, int64_t incx,
                                     int64_t stride_x, const tsr_cfloat *beta, tsr_cfloat *y,
                                     int64_t incy, int64_t stride_y, int64_t count);
tsr_status tsr_zgemv_strided_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n,
                                     const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                                     int64_t stride_a, const tsr_cdouble *x, int64_t incx,
                                     int64_t stride_x, const tsr_cdouble *beta, tsr_cdouble *y,
                                     int64_t incy, int64_t stride_y, int64_t count);

/* y = alpha A x + beta y, with A symmetric or Hermitian. */
tsr_status tsr_ssymv_strided_batched(tsr_handle h, tsr_uplo uplo, int64_t n, const float *alpha,
                                     const float *a, int64_t lda, int64_t stride_a, const float *x,
                                     int64_t incx, int64_t stride_x, const float *beta, float *y,
                                     int64_t incy, int64_t stride_y, int64_t count);
tsr_status tsr_dsymv_strided_batched(tsr_handle h, tsr_uplo uplo, int64_t n, const double *alpha,
                                     const double *a, int64_t lda, int64_t stride_a,
                                     const double *x, int64_t incx, int64_t stride_x,
                                     const double *beta, double *y, int64_t incy, int64_t stride_y,
                                     int64_t count);
tsr_status tsr_csymv_strided_batched(tsr_handle h, tsr_uplo uplo, int64_t n,
                                     const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda,
                                     int64_t stride_a, const tsr_cfloat *x, int64_t incx,
                                     int64_t stride_x, const tsr_cfloat *beta, tsr_cfloat *y,
                                     int64_t incy, int64_t stride_y, int64_t count);
tsr_status tsr_zsymv_strided_batched(tsr_handle h, tsr_uplo uplo, int64_t n,
                                     const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                                     int64_t stride_a, const tsr_cdouble *x, int64_t incx,
                                     int64_t stride_x, const tsr_cdouble *beta, tsr_cdouble *y,
                                     int64_t incy, int64_t stride_y, int64_t count);
tsr_status tsr_chemv_strided_batched(tsr_handle h, tsr_uplo uplo, int64_t n,
                                     const tsr_cfloat *alpha, const tsr_cfloat *a, int64_t lda,
                                     int64_t stride_a, const tsr_cfloat *x, int64_t incx,
                                     int64_t stride_x, const tsr_cfloat *beta, tsr_cfloat *y,
                                     int64_t incy, int64_t stride_y, int64_t count);
tsr_status tsr_zhemv_strided_batched(tsr_handle h, tsr_uplo uplo, int64_t n,
                                     const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                                     int64_t stride_a, const tsr_cdouble *x, int64_t incx,
                                     int64_t stride_x, const tsr_cdouble *beta, tsr_cdouble *y,
                                     int64_t incy, int64_t stride_y, int64_t count);

/* x = op(A) x, with A triangular: in full storage, or as a band with k diagonals beside the main.
 */
tsr_status tsr_strmv_strided_batched(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                                     int64_t n, const float *a, int64_t lda, int64_t stride_a,
                                     float *x, int64_t incx, int64_t stride_x, int64_t count);
tsr_status tsr_dtrmv_strided_batched(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                                     int64_t n, const double *a, int64_t lda, int64_t stride_a,
                                     double *x, int64_t incx, int64_t stride_x, int64_t count);
tsr_status tsr_ctrmv_strided_batched(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                                     int64_t n, const tsr_cfloat *a, int64_t lda, int64_t stride_a,
                                     tsr_cfloat *x, int64_t incx, int64_t stride_x, int64_t count);
tsr_status tsr_ztrmv_strided_batched(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                                     int64_t n, const tsr_cdouble *a, int64_t lda, int64_t stride_a,
                                     tsr_cdouble *x, int64_t incx, int64_t stride_x, int64_t count);

tsr_status tsr_stbmv_strided_batched(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                                     int64_t n, int64_t k, const float *a, int64_t lda,
                                     int64_t stride_a, float *x, int64_t incx, int64_t stride_x,
                                     int64_t count);
tsr_status tsr_dtbmv_strided_batched(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                                     int64_t n, int64_t k, const double *a, int64_t lda,
                                     int64_t stride_a, double *x, int64_t incx, int64_t stride_x,
                                     int64_t count);
tsr_status tsr_ctbmv_strided_batched(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                                     int64_t n, int64_t k, const tsr_cfloat *a, int64_t lda,
                                     int64_t stride_a, tsr_cfloat *x, int64_t incx,
                                     int64_t stride_x, int64_t count);
tsr_status tsr_ztbmv_strided_batched(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                                     int64_t n, int64_t k, const tsr_cdouble *a, int64_t lda,
                                     int64_t stride_a, tsr_cdouble *x, int64_t incx,
                                     int64_t stride_x, int64_t count);

#ifdef __cplusplus
}
#endif

#endif
