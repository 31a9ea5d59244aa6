/* Batches of LAPACK's factorisations and solves. tessera.h includes this file.
 *
 * They take a CPU or a CUDA handle. On the CPU, a member has the bits of its call in lapack.h.
 *
 * Members are found as in batched.h. Storage, pivots, reflectors and infos are LAPACK's, so its
 * routines can use the results. Pivots and infos are 32-bit integers in the handle's memory. Member
 * i's info is info[i], which is 0 if all went well; a null `info` asks for none. Its pivots start
 * at ipiv + i*stride_ipiv, or in a call that takes lists, straight after those of member i - 1. */
#ifndef TESSERA_FACTORS_H
#define TESSERA_FACTORS_H

#include "../tessera.h"

#ifdef __cplusplus
extern "C" {
#endif

/* P A = L U with partial pivoting, for an m by n A. L, without its unit diagonal, and U replace A.
 * Row k was exchanged with row ipiv[k], counting from 1, for each k up to min(m, n). A null ipiv
 * asks for no pivoting. An info of k says that U(k, k) is the first pivot that is exactly 0. */
tsr_status tsr_sgetrf_batched(tsr_handle h, int64_t m, int64_t n, float *const *a, int64_t lda,
                              int32_t *ipiv, int32_t *info, int64_t count);
tsr_status tsr_dgetrf_batched(tsr_handle h, int64_t m, int64_t n, double *const *a, int64_t lda,
                              int32_t *ipiv, int32_t *info, int64_t count);
tsr_status tsr_cgetrf_batched(tsr_handle h, int64_t m, int64_t n, tsr_cfloat *const *a, int64_t lda,
                              int32_t *ipiv, int32_t *info, int64_t count);
tsr_status tsr_zgetrf_batched(tsr_handle h, int64_t m, int64_t n, tsr_cdouble *const *a,
                              int64_t lda, int32_t *ipiv, int32_t *info, int64_t count);
tsr_status tsr_sgetrf_strided_batched(tsr_handle h, int64_t m, int64_t n, float *a, int64_t lda,
                                      int64_t stride_a, int32_t *ipiv, int64_t stride_ipiv,
                                      int32_t *info, int64_t count);
tsr_status tsr_dgetrf_strided_batched(tsr_handle h, int64_t m, int64_t n, double *a, int64_t lda,
                                      int64_t stride_a, int32_t *ipiv, int64_t stride_ipiv,
                                      int32_t *info, int64_t count);
tsr_status tsr_cgetrf_strided_batched(tsr_handle h, int64_t m, int64_t n, tsr_cfloat *a,
                                      int64_t lda, int64_t stride_a, int32_t *ipiv,
                                      int64_t stride_ipiv, int32_t *info, int64_t count);
tsr_status tsr_zgetrf_strided_batched(tsr_handle h, int64_t m, int64_t n, tsr_cdouble *a,
                                      int64_t lda, int64_t stride_a, int32_t *ipiv,
                                      int64_t stride_ipiv, int32_t *info, int64_t count);

/* B = op(A)^-1 B, from getrf's factors and pivots. B is n by nrhs. A null ipiv stands for no
 * exchanges, as does a pivot outside 1 to n. Every info is 0. */
tsr_status tsr_sgetrs_batched(tsr_handle h, tsr_op trans, int64_t n, int64_t nrhs,
                              const float *const *a, int64_t lda, const int32_t *ipiv,
                              float *const *b, int64_t ldb, int32_t *info, int64_t count);
tsr_status tsr_dgetrs_batched(tsr_handle h, tsr_op trans, int64_t n, int64_t nrhs,
                              const double *const *a, int64_t lda, const int32_t *ipiv,
                              double *const *b, int64_t ldb, int32_t *info, int64_t count);
tsr_status tsr_cgetrs_batched(tsr_handle h, tsr_op trans, int64_t n, int64_t nrhs,
                              const tsr_cfloat *const *a, int64_t lda, const int32_t *ipiv,
                              tsr_cfloat *const *b, int64_t ldb, int32_t *info, int64_t count);
tsr_status tsr_zgetrs_batched(tsr_handle h, tsr_op trans, int64_t n, int64_t nrhs,
                              const tsr_cdouble *const *a, int64_t lda, const int32_t *ipiv,
                              tsr_cdouble *const *b, int64_t ldb, int32_t *info, int64_t count);
tsr_status tsr_sgetrs_strided_batched(tsr_handle h, tsr_op trans, int64_t n, int64_t nrhs,
                                      const float *a, int64_t lda, int64_t stride_a,
                                      const int32_t *ipiv, int64_t stride_ipiv, float *b,
                                      int64_t ldb, int64_t stride_b, int32_t *info, int64_t count);
tsr_status tsr_dgetrs_strided_batched(tsr_handle h, tsr_op trans, int64_t n, int64_t nrhs,
                                      const double *a, int64_t lda, int64_t stride_a,
                                      const int32_t *ipiv, int64_t stride_ipiv, double *b,
                                      int64_t ldb, int64_t stride_b, int32_t *info, int64_t count);
tsr_status tsr_cgetrs_strided_batched(tsr_handle h, tsr_op trans, int64_t n, int64_t nrhs,
                                      const tsr_cfloat *a, int64_t lda, int64_t stride_a,
                                      const int32_t *ipiv, int64_t stride_ipiv, tsr_cfloat *b,
                                      int64_t ldb, int64_t stride_b, int32_t *info, int64_t count);
tsr_status tsr_zgetrs_strided_batched(tsr_handle h, tsr_op trans, int64_t n, int64_t nrhs,
                                      const tsr_cdouble *a, int64_t lda, int64_t stride_a,
                                      const int32_t *ipiv, int64_t stride_ipiv, tsr_cdouble *b,
                                      int64_t ldb, int64_t stride_b, int32_t *info, int64_t count);

/* C = A^-1, from the same. C shares no element with A. An info of k says that U(k, k) is the first
 * pivot that is exactly 0, and C is then unspecified. */
tsr_status tsr_sgetri_batched(tsr_handle h, int64_t n, const float *const *a, int64_t lda,
                              const int32_t *ipiv, float *const *c, int64_t ldc, int32_t *info,
                              int64_t count);
tsr_status tsr_dgetri_batched(tsr_handle h, int64_t n, const double *const *a, int64_t lda,
                              const int32_t *ipiv, double *const *c, int64_t ldc, int32_t *info,
                              int64_t count);
tsr_status tsr_cgetri_batched(tsr_handle h, int64_t n, const tsr_cfloat *const *a, int64_t lda,
                              const int32_t *ipiv, tsr_cfloat *const *c, int64_t ldc, int32_t *info,
                              int64_t count);
tsr_status tsr_zgetri_batched(tsr_handle h, int64_t n, const tsr_cdouble *const *a, int64_t lda,
                              const int32_t *ipiv, tsr_cdouble *const *c, int64_t ldc,
                              int32_t *info, int64_t count);
tsr_status tsr_sgetri_strided_batched(tsr_handle h, int64_t n, const float *a, int64_t lda,
                                      int64_t stride_a, const int32_t *ipiv, int64_t stride_ipiv,
                                      float *c, int64_t ldc, int64_t stride_c, int32_t *info,
                                      int64_t count);
tsr_status tsr_dgetri_strided_batched(tsr_handle h, int64_t n, const double *a, int64_t lda,
                                      int64_t stride_a, const int32_t *ipiv, int64_t stride_ipiv,
                                      double *c, int64_t ldc, int64_t stride_c, int32_t *info,
                                      int64_t count);
tsr_status tsr_cgetri_strided_batched(tsr_handle h, int64_t n, const tsr_cfloat *a, int64_t lda,
                                      int64_t stride_a, const int32_t *ipiv, int64_t stride_ipiv,
                                      tsr_cfloat *c, int64_t ldc, int64_t stride_c, int32_t *info,
                                      int64_t count);
tsr_status tsr_zgetri_strided_batched(tsr_handle h, int64_t n, const tsr_cdouble *a, int64_t lda,
                                      int64_t stride_a, const int32_t *ipiv, int64_t stride_ipiv,
                                      tsr_cdouble *c, int64_t ldc, int64_t stride_c, int32_t *info,
                                      int64_t count);

/* A = L L^H or U^H U, in the half of a Hermitian A that is stored. An info of k says that the
 * leading minor of order k is the first that is not positive, or is NaN. The factor is then right
 * up to order k - 1, and the rest of the half is unspecified. */
tsr_status tsr_spotrf_batched(tsr_handle h, tsr_uplo uplo, int64_t n, float *const *a, int64_t lda,
                              int32_t *info, int64_t count);
tsr_status tsr_dpotrf_batched(tsr_handle h, tsr_uplo uplo, int64_t n, double *const *a, int64_t lda,
                              int32_t *info, int64_t count);
tsr_status tsr_cpotrf_batched(tsr_handle h, tsr_uplo uplo, int64_t n, tsr_cfloat *const *a,
                              int64_t lda, int32_t *info, int64_t count);
tsr_status tsr_zpotrf_batched(tsr_handle h, tsr_uplo uplo, int64_t n, tsr_cdouble *const *a,
                              int64_t lda, int32_t *info, int64_t count);
tsr_status tsr_spotrf_strided_batched(tsr_handle h, tsr_uplo uplo, int64_t n, float *a, int64_t lda,
                                      int64_t stride_a, int32_t *info, int64_t count);
tsr_status tsr_dpotrf_strided_batched(tsr_handle h, tsr_uplo uplo, int64_t n, double *a,
                                      int64_t lda, int64_t stride_a, int32_t *info, int64_t count);
tsr_status tsr_cpotrf_strided_batched(tsr_handle h, tsr_uplo uplo, int64_t n, tsr_cfloat *a,
                                      int64_t lda, int64_t stride_a, int32_t *info, int64_t count);
tsr_status tsr_zpotrf_strided_batched(tsr_handle h, tsr_uplo uplo, int64_t n, tsr_cdouble *a,
                                      int64_t lda, int64_t stride_a, int32_t *info, int64_t count);

/* B = A^-1 B, from potrf's factor. B is n by nrhs. Every info is 0. */
tsr_status tsr_spotrs_batched(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs,
                              const float *const *a, int64_t lda, float *const *b, int64_t ldb,
                              int32_t *info, int64_t count);
tsr_status tsr_dpotrs_batched(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs,
                              const double *const *a, int64_t lda, double *const *b, int64_t ldb,
                              int32_t *info, int64_t count);
tsr_status tsr_cpotrs_batched(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs,
                              const tsr_cfloat *const *a, int64_t lda, tsr_cfloat *const *b,
                              int64_t ldb, int32_t *info, int64_t count);
tsr_status tsr_zpotrs_batched(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs,
                              const tsr_cdouble *const *a, int64_t lda, tsr_cdouble *const *b,
                              int64_t ldb, int32_t *info, int64_t count);
tsr_status tsr_spotrs_strided_batched(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs,
                                      const float *a, int64_t lda, int64_t stride_a, float *b,
                                      int64_t ldb, int64_t stride_b, int32_t *info, int64_t count);
tsr_status tsr_dpotrs_strided_batched(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs,
                                      const double *a, int64_t lda, int64_t stride_a, double *b,
                                      int64_t ldb, int64_t stride_b, int32_t *info, int64_t count);
tsr_status tsr_cpotrs_strided_batched(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs,
                                      const tsr_cfloat *a, int64_t lda, int64_t stride_a,
                                      tsr_cfloat *b, int64_t ldb, int64_t stride_b, int32_t *info,
                                      int64_t count);
tsr_status tsr_zpotrs_strided_batched(tsr_handle h, tsr_uplo uplo, int64_t n, int64_t nrhs,
                                      const tsr_cdouble *a, int64_t lda, int64_t stride_a,
                                      tsr_cdouble *b, int64_t ldb, int64_t stride_b, int32_t *info,
                                      int64_t count);

/* A = Q R, for an m by n A. Q is the product of min(m, n) reflectors I - tau[k] v v^H. R replaces
 * the upper half of A, and each v, without its leading 1, lies below it. Every info is 0. */
tsr_status tsr_sgeqrf_batched(tsr_handle h, int64_t m, int64_t n, float *const *a, int64_t lda,
                              float *const *tau, int32_t *info, int64_t count);
tsr_status tsr_dgeqrf_batched(tsr_handle h, int64_t m, int64_t n, double *const *a, int64_t lda,
                              double *const *tau, int32_t *info, int64_t count);
tsr_status tsr_cgeqrf_batched(tsr_handle h, int64_t m, int64_t n, tsr_cfloat *const *a, int64_t lda,
                              tsr_cfloat *const *tau, int32_t *info, int64_t count);
tsr_status tsr_zgeqrf_batched(tsr_handle h, int64_t m, int64_t n, tsr_cdouble *const *a,
                              int64_t lda, tsr_cdouble *const *tau, int32_t *info, int64_t count);
tsr_status tsr_sgeqrf_strided_batched(tsr_handle h, int64_t m, int64_t n, float *a, int64_t lda,
                                      int64_t stride_a, float *tau, int64_t stride_tau,
                                      int32_t *info, int64_t count);
tsr_status tsr_dgeqrf_strided_batched(tsr_handle h, int64_t m, int64_t n, double *a, int64_t lda,
                                      int64_t stride_a, double *tau, int64_t stride_tau,
                                      int32_t *info, int64_t count);
tsr_status tsr_cgeqrf_strided_batched(tsr_handle h, int64_t m, int64_t n, tsr_cfloat *a,
                                      int64_t lda, int64_t stride_a, tsr_cfloat *tau,
                                      int64_t stride_tau, int32_t *info, int64_t count);
tsr_status tsr_zgeqrf_strided_batched(tsr_handle h, int64_t m, int64_t n, tsr_cdouble *a,
                                      int64_t lda, int64_t stride_a, tsr_cdouble *tau,
                                      int64_t stride_tau, int32_t *info, int64_t count);

/* The X that minimises |op(A) X - B|, or if op(A) is wide, the least X with op(A) X = B. A is m by
 * n and has full rank. In c and z, trans is not TSR_TRANS.
 *
 * b has max(m, n) rows. B comes in its first rows, and X goes there. If op(A) is tall, the rows
 * below X have the norm of each column's residual. A is replaced by its QR factors, or if m < n by
 * its LQ factors; one near overflow or underflow is scaled first. An info of k says that element
 * (k, k) of the triangle is the first that is exactly 0, and b is then unspecified. As in LAPACK,
 * an A of all zeros gives an X and an info of 0. */
tsr_status tsr_sgels_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t nrhs,
                             float *const *a, int64_t lda, float *const *b, int64_t ldb,
                             int32_t *info, int64_t count);
tsr_status tsr_dgels_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t nrhs,
                             double *const *a, int64_t lda, double *const *b, int64_t ldb,
                             int32_t *info, int64_t count);
tsr_status tsr_cgels_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t nrhs,
                             tsr_cfloat *const *a, int64_t lda, tsr_cfloat *const *b, int64_t ldb,
                             int32_t *info, int64_t count);
tsr_status tsr_zgels_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t nrhs,
                             tsr_cdouble *const *a, int64_t lda, tsr_cdouble *const *b, int64_t ldb,
                             int32_t *info, int64_t count);
tsr_status tsr_sgels_strided_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t nrhs,
                                     float *a, int64_t lda, int64_t stride_a, float *b, int64_t ldb,
                                     int64_t stride_b, int32_t *info, int64_t count);
tsr_status tsr_dgels_strided_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t nrhs,
                                     double *a, int64_t lda, int64_t stride_a, double *b,
                                     int64_t ldb, int64_t stride_b, int32_t *info, int64_t count);
tsr_status tsr_cgels_strided_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t nrhs,
                                     tsr_cfloat *a, int64_t lda, int64_t stride_a, tsr_cfloat *b,
                                     int64_t ldb, int64_t stride_b, int32_t *info, int64_t count);
tsr_status tsr_zgels_strided_batched(tsr_handle h, tsr_op trans, int64_t m, int64_t n, int64_t nrhs,
                                     tsr_cdouble *a, int64_t lda, int64_t stride_a, tsr_cdouble *b,
                                     int64_t ldb, int64_t stride_b, int32_t *info, int64_t count);

#ifdef __cplusplus
}
#endif

#endif
