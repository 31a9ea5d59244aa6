/* Mixed precision: routines whose types are given at run time. tessera.h includes this file, and
 * docs/mixed.md has the table of the types that go together. Any other mix is TSR_NOT_SUPPORTED.
 *
 * Each is the routine of the same name without _ex, and with f32, f64, c32 or c64 throughout it has
 * that routine's bits. Narrow types are widened to f32, and each result is rounded once, as by a
 * move with TSR_OVERFLOW_TO_INF. Scalars and results follow the handle's pointer mode. */
#ifndef TESSERA_MIXED_H
#define TESSERA_MIXED_H

#include "../tessera.h"
#include "tile.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Products ---- */

/* C = alpha op(A) op(B) + beta C. alpha and beta have the compute type. With TSR_F16, the sums are
 * still in f32. Two i8 operands are summed exactly in i32, so k is then at most 131071. With
 * TSR_I32, a result is exact if i32 holds it, and otherwise wraps around. */
tsr_status tsr_gemm_ex(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n, int64_t k,
                       const void *alpha, const void *a, tsr_type a_type, int64_t lda,
                       const void *b, tsr_type b_type, int64_t ldb, const void *beta, void *c,
                       tsr_type c_type, int64_t ldc, tsr_type compute_type);
/* Batches of those, by the rules of batched.h. Each stride counts elements of its own type. */
tsr_status tsr_gemm_batched_ex(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n,
                               int64_t k, const void *alpha, const void *const *a, tsr_type a_type,
                               int64_t lda, const void *const *b, tsr_type b_type, int64_t ldb,
                               const void *beta, void *const *c, tsr_type c_type, int64_t ldc,
                               int64_t count, tsr_type compute_type);
tsr_status tsr_gemm_strided_batched_ex(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m,
                                       int64_t n, int64_t k, const void *alpha, const void *a,
                                       tsr_type a_type, int64_t lda, int64_t stride_a,
                                       const void *b, tsr_type b_type, int64_t ldb,
                                       int64_t stride_b, const void *beta, void *c, tsr_type c_type,
                                       int64_t ldc, int64_t stride_c, int64_t count,
                                       tsr_type compute_type);

/* ---- Vectors ---- */

/* The sum of x[i] y[i]; for dotc, of conj(x[i]) y[i]. */
tsr_status tsr_dot_ex(tsr_handle h, int64_t n, const void *x, tsr_type x_type, int64_t incx,
                      const void *y, tsr_type y_type, int64_t incy, void *result,
                      tsr_type result_type, tsr_type compute_type);
tsr_status tsr_dotc_ex(tsr_handle h, int64_t n, const void *x, tsr_type x_type, int64_t incx,
                       const void *y, tsr_type y_type, int64_t incy, void *result,
                       tsr_type result_type, tsr_type compute_type);

/* The Euclidean length, which overflows or underflows only if it is out of result_type's range. */
tsr_status tsr_nrm2_ex(tsr_handle h, int64_t n, const void *x, tsr_type x_type, int64_t incx,
                       void *result, tsr_type result_type, tsr_type compute_type);

/* y = alpha x + y */
tsr_status tsr_axpy_ex(tsr_handle h, int64_t n, const void *alpha, tsr_type alpha_type,
                       const void *x, tsr_type x_type, int64_t incx, void *y, tsr_type y_type,
                       int64_t incy, tsr_type compute_type);

/* x = alpha x */
tsr_status tsr_scal_ex(tsr_handle h, int64_t n, const void *alpha, tsr_type alpha_type, void *x,
                       tsr_type x_type, int64_t incx, tsr_type compute_type);

/* (x, y) = (c x + s y, c y - s x), with real c and s */
tsr_status tsr_rot_ex(tsr_handle h, int64_t n, void *x, tsr_type x_type, int64_t incx, void *y,
                      tsr_type y_type, int64_t incy, const void *c, const void *s, tsr_type cs_type,
                      tsr_type compute_type);

#ifdef __cplusplus
}
#endif

#endif
