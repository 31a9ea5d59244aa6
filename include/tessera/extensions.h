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
