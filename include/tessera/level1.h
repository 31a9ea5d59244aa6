/* Level 1 of Tessera's native interface: operations on vectors. Include tessera.h, not this file.
 *
 * As in the reference BLAS, no size or increment is refused. With n <= 0 no vector is touched, and
 * a sum or an index is 0. An increment of 0 names one element n times. If x and y overlap, the
 * result is that of updating one element after another.
 *
 * A pointer that the call would use must not be null. On a CUDA handle, every number that is not an
 * element of a vector follows the pointer mode. */
#ifndef TESSERA_LEVEL1_H
#define TESSERA_LEVEL1_H

#include "../tessera.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Updates ---- */

/* y = x */
tsr_status tsr_scopy(tsr_handle h, int64_t n, const float *x, int64_t incx, float *y, int64_t incy);
tsr_status tsr_dcopy(tsr_handle h, int64_t n, const double *x, int64_t incx, double *y,
                     int64_t incy);
tsr_status tsr_ccopy(tsr_handle h, int64_t n, const tsr_cfloat *x, int64_t incx, tsr_cfloat *y,
                     int64_t incy);
tsr_status tsr_zcopy(tsr_handle h, int64_t n, const tsr_cdouble *x, int64_t incx, tsr_cdouble *y,
                     int64_t incy);

/* Exchanges x and y. */
tsr_status tsr_sswap(tsr_handle h, int64_t n, float *x, int64_t incx, float *y, int64_t incy);
tsr_status tsr_dswap(tsr_handle h, int64_t n, double *x, int64_t incx, double *y, int64_t incy);
tsr_status tsr_cswap(tsr_handle h, int64_t n, tsr_cfloat *x, int64_t incx, tsr_cfloat *y,
                     int64_t incy);
tsr_status tsr_zswap(tsr_handle h, int64_t n, tsr_cdouble *x, int64_t incx, tsr_cdouble *y,
                     int64_t incy);

/* x = alpha x. An alpha of 0 multiplies too, so a NaN stays. Does nothing if incx <= 0. */
tsr_status tsr_sscal(tsr_handle h, int64_t n, const float *alpha, float *x, int64_t incx);
tsr_status tsr_dscal(tsr_handle h, int64_t n, const double *alpha, double *x, int64_t incx);
tsr_status tsr_cscal(tsr_handle h, int64_t n, const tsr_cfloat *alpha, tsr_cfloat *x, int64_t incx);
tsr_status tsr_zscal(tsr_handle h, int64_t n, const tsr_cdouble *alpha, tsr_cdouble *x,
                     int64_t incx);
tsr_status tsr_csscal(tsr_handle h, int64_t n, const float *alpha, tsr_cfloat *x, int64_t incx);
tsr_status tsr_zdscal(tsr_handle h, int64_t n, const double *alpha, tsr_cdouble *x, int64_t incx);

/* y = alpha x + y. If alpha is 0, neither x nor y is touched. */
tsr_status tsr_saxpy(tsr_handle h, int64_t n, const float *alpha, const float *x, int64_t incx,
                     float *y, int64_t incy);
tsr_status tsr_daxpy(tsr_handle h, int64_t n, const double *alpha, const double *x, int64_t incx,
                     double *y, int64_t incy);
tsr_status tsr_caxpy(tsr_handle h, int64_t n, const tsr_cfloat *alpha, const tsr_cfloat *x,
                     int64_t incx, tsr_cfloat *y, int64_t incy);
tsr_status tsr_zaxpy(tsr_handle h, int64_t n, const tsr_cdouble *alpha, const tsr_cdouble *x,
                     int64_t incx, tsr_cdouble *y, int64_t incy);

/* y = alpha x + beta y. If alpha is 0, x is not read and may be null. If beta is 0, y is not read.
 */
tsr_status tsr_saxpby(tsr_handle h, int64_t n, const float *alpha, const float *x, int64_t incx,
                      const float *beta, float *y, int64_t incy);
tsr_status tsr_daxpby(tsr_handle h, int64_t n, const double *alpha, const double *x, int64_t incx,
                      const double *beta, double *y, int64_t incy);
tsr_status tsr_caxpby(tsr_handle h, int64_t n, const tsr_cfloat *alpha, const tsr_cfloat *x,
                      int64_t incx, const tsr_cfloat *beta, tsr_cfloat *y, int64_t incy);
tsr_status tsr_zaxpby(tsr_handle h, int64_t n, const tsr_cdouble *alpha, const tsr_cdouble *x,
                      int64_t incx, const tsr_cdouble *beta, tsr_cdouble *y, int64_t incy);

/* ---- Sums ---- */

/* The sum of x[i] y[i]; for dotc, of conj(x[i]) y[i]. */
tsr_status tsr_sdot(tsr_handle h, int64_t n, const float *x, int64_t incx, const float *y,
                    int64_t incy, float *result);
tsr_status tsr_ddot(tsr_handle h, int64_t n, const double *x, int64_t incx, const double *y,
                    int64_t incy, double *result);
tsr_status tsr_cdotu(tsr_handle h, int64_t n, const tsr_cfloat *x, int64_t incx,
                     const tsr_cfloat *y, int64_t incy, tsr_cfloat *result);
tsr_status tsr_zdotu(tsr_handle h, int64_t n, const tsr_cdouble *x, int64_t incx,
                     const tsr_cdouble *y, int64_t incy, tsr_cdouble *result);
tsr_status tsr_cdotc(tsr_handle h, int64_t n, const tsr_cfloat *x, int64_t incx,
                     const tsr_cfloat *y, int64_t incy, tsr_cfloat *result);
tsr_status tsr_zdotc(tsr_handle h, int64_t n, const tsr_cdouble *x, int64_t incx,
                     const tsr_cdouble *y, int64_t incy, tsr_cdouble *result);

/* The same for floats, multiplied and summed in double. sdsdot adds sb, and then rounds. */
tsr_status tsr_dsdot(tsr_handle h, int64_t n, const float *x, int64_t incx, const float *y,
                     int64_t incy, double *result);
tsr_status tsr_sdsdot(tsr_handle h, int64_t n, const float *sb, const float *x, int64_t incx,
                      const float *y, int64_t incy, float *result);

/* The sum of |re x[i]| + |im x[i]|, or 0 if incx <= 0. */
tsr_status tsr_sasum(tsr_handle h, int64_t n, const float *x, int64_t incx, float *result);
tsr_status tsr_dasum(tsr_handle h, int64_t n, const double *x, int64_t incx, double *result);
tsr_status tsr_scasum(tsr_handle h, int64_t n, const tsr_cfloat *x, int64_t incx, float *result);
tsr_status tsr_dzasum(tsr_handle h, int64_t n, const tsr_cdouble *x, int64_t incx, double *result);

/* The Euclidean length, which overflows or underflows only if it is itself out of range.
 * It is NaN if x holds one, and otherwise infinite if x holds an infinity. */
tsr_status tsr_snrm2(tsr_handle h, int64_t n, const float *x, int64_t incx, float *result);
tsr_status tsr_dnrm2(tsr_handle h, int64_t n, const double *x, int64_t incx, double *result);
tsr_status tsr_scnrm2(tsr_handle h, int64_t n, const tsr_cfloat *x, int64_t incx, float *result);
tsr_status tsr_dznrm2(tsr_handle h, int64_t n, const tsr_cdouble *x, int64_t incx, double *result);

/* ---- Searches ---- */

/* The index, counted from 1, of the first NaN, or else of the first element with the largest
 * |re| + |im|. It is 0 if incx <= 0. */
tsr_status tsr_isamax(tsr_handle h, int64_t n, const float *x, int64_t incx, int64_t *result);
tsr_status tsr_idamax(tsr_handle h, int64_t n, const double *x, int64_t incx, int64_t *result);
tsr_status tsr_icamax(tsr_handle h, int64_t n, const tsr_cfloat *x, int64_t incx, int64_t *result);
tsr_status tsr_izamax(tsr_handle h, int64_t n, const tsr_cdouble *x, int64_t incx, int64_t *result);

/* The same for the smallest. A NaN comes first here too. */
tsr_status tsr_isamin(tsr_handle h, int64_t n, const float *x, int64_t incx, int64_t *result);
tsr_status tsr_idamin(tsr_handle h, int64_t n, const double *x, int64_t incx, int64_t *result);
tsr_status tsr_icamin(tsr_handle h, int64_t n, const tsr_cfloat *x, int64_t incx, int64_t *result);
tsr_status tsr_izamin(tsr_handle h, int64_t n, const tsr_cdouble *x, int64_t incx, int64_t *result);

/* ---- Plane rotations ---- */

/* (x, y) = (c x + s y, c y - s x) */
tsr_status tsr_srot(tsr_handle h, int64_t n, float *x, int64_t incx, float *y, int64_t incy,
                    const float *c, const float *s);
tsr_status tsr_drot(tsr_handle h, int64_t n, double *x, int64_t incx, double *y, int64_t incy,
                    const double *c, const double *s);
tsr_status tsr_csrot(tsr_handle h, int64_t n, tsr_cfloat *x, int64_t incx, tsr_cfloat *y,
                     int64_t incy, const float *c, const float *s);
tsr_status tsr_zdrot(tsr_handle h, int64_t n, tsr_cdouble *x, int64_t incx, tsr_cdouble *y,
                     int64_t incy, const double *c, const double *s);

/* (x, y) = (c x + s y, c y - conj(s) x), with the complex s that crotg and zrotg find. */
tsr_status tsr_crot(tsr_handle h, int64_t n, tsr_cfloat *x, int64_t incx, tsr_cfloat *y,
                    int64_t incy, const float *c, const tsr_cfloat *s);
tsr_status tsr_zrot(tsr_handle h, int64_t n, tsr_cdouble *x, int64_t incx, tsr_cdouble *y,
                    int64_t incy, const double *c, const tsr_cdouble *s);

/* Finds c and s with c a + s b = r and c b - conj(s) a = 0, and stores r in a.
 * A real r has the sign of the larger of a and b, and b becomes s if |a| > |b|, else 1/c, or 1 if
 * c is 0. A complex r has the direction of a, or is real if a is 0, and b is left alone. */
tsr_status tsr_srotg(tsr_handle h, float *a, float *b, float *c, float *s);
tsr_status tsr_drotg(tsr_handle h, double *a, double *b, double *c, double *s);
tsr_status tsr_crotg(tsr_handle h, tsr_cfloat *a, tsr_cfloat *b, float *c, tsr_cfloat *s);
tsr_status tsr_zrotg(tsr_handle h, tsr_cdouble *a, tsr_cdouble *b, double *c, tsr_cdouble *s);

/* (x, y) = (h11 x + h12 y, h21 x + h22 y), with param = {flag, h11, h21, h12, h22}. The flag tells
 * which entries are implied, and not read:
 *   -1: none    0: h11 = h22 = 1    1: h12 = 1, h21 = -1    -2: all, and nothing is done */
tsr_status tsr_srotm(tsr_handle h, int64_t n, float *x, int64_t incx, float *y, int64_t incy,
                     const float *param);
tsr_status tsr_drotm(tsr_handle h, int64_t n, double *x, int64_t incx, double *y, int64_t incy,
                     const double *param);

/* Finds the param for rotm that takes (x1, y1) to (new x1, 0), and new weights d1 and d2 that keep
 * d1 x^2 + d2 y^2 the same for every (x, y). It rescales them to lie between 2^-24 and 2^24.
 * If d1 < 0, or d1 x1^2 + d2 y1^2 <= 0 with d2 < 0, then H, d1, d2 and x1 all become 0. */
tsr_status tsr_srotmg(tsr_handle h, float *d1, float *d2, float *x1, const float *y1, float *param);
tsr_status tsr_drotmg(tsr_handle h, double *d1, double *d2, double *x1, const double *y1,
                      double *param);

#ifdef __cplusplus
}
#endif

#endif
