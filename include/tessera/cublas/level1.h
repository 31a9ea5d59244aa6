/* cuBLAS's level 1. Include tessera/cublas_compat.h, not this file. */
#ifndef TESSERA_CUBLAS_LEVEL1_H
#define TESSERA_CUBLAS_LEVEL1_H

#include "handle.h"

/* Where the native search is to put an index that the program wants as an int. */
static inline int64_t *tsri_cublas_place_index(cublasHandle_t handle, int64_t *on_host) {
    if (tsr_get_pointer_mode(handle->native) == TSR_POINTER_MODE_HOST) return on_host;
    return (int64_t *)handle->indices + handle->next_index++ % TSRI_CUBLAS_INDICES;
}

/* A GPU is little-endian, and scopy keeps every bit. */
static inline tsr_status tsri_cublas_narrow_index(tsr_handle h, const int64_t *index, int *result) {
    if (tsr_get_pointer_mode(h) == TSR_POINTER_MODE_DEVICE)
        return tsr_scopy(h, 1, (const float *)index, 1, (float *)result, 1);
    *result = (int)*index;
    return TSR_SUCCESS;
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): types take none
#define TSRI_CUBLAS_SEARCH(name, native, T, N)                                                     \
    static inline tsr_status tsri_##name(cublasHandle_t handle, tsr_handle h, int n, const T *x,   \
                                         int incx, int *result) {                                  \
        int64_t on_host = 0, *index = result ? tsri_cublas_place_index(handle, &on_host) : NULL;   \
        const tsr_status status = native(h, n, (const N *)x, incx, index);                         \
        return status || !result ? status : tsri_cublas_narrow_index(h, index, result);            \
    }                                                                                              \
    TSRI_CUBLAS_V2(name, , (int n, const T *x, int incx, int *result),                             \
        tsri_##name(handle, h, n, x, incx, result))                                                \
    TSRI_CUBLAS_V2(name, _64, (int64_t n, const T *x, int64_t incx, int64_t *result),              \
        native(h, n, (const N *)x, incx, result))

TSRI_CUBLAS_SEARCH(cublasIsamax, tsr_isamax, float, float)
TSRI_CUBLAS_SEARCH(cublasIdamax, tsr_idamax, double, double)
TSRI_CUBLAS_SEARCH(cublasIcamax, tsr_icamax, cuComplex, tsr_cfloat)
TSRI_CUBLAS_SEARCH(cublasIzamax, tsr_izamax, cuDoubleComplex, tsr_cdouble)
TSRI_CUBLAS_SEARCH(cublasIsamin, tsr_isamin, float, float)
TSRI_CUBLAS_SEARCH(cublasIdamin, tsr_idamin, double, double)
TSRI_CUBLAS_SEARCH(cublasIcamin, tsr_icamin, cuComplex, tsr_cfloat)
TSRI_CUBLAS_SEARCH(cublasIzamin, tsr_izamin, cuDoubleComplex, tsr_cdouble)

#define TSRI_CUBLAS_UPDATES(B, t, T, N, R, I, w)                                                   \
    TSRI_CUBLAS_V2(B##copy, w, (I n, const T *x, I incx, T *y, I incy),                            \
        t##copy(h, n, (const N *)x, incx, (N *)y, incy))                                           \
    TSRI_CUBLAS_V2(B##swap, w, (I n, T *x, I incx, T *y, I incy),                                  \
        t##swap(h, n, (N *)x, incx, (N *)y, incy))                                                 \
    TSRI_CUBLAS_V2(B##scal, w, (I n, const T *alpha, T *x, I incx),                                \
        t##scal(h, n, (const N *)alpha, (N *)x, incx))                                             \
    TSRI_CUBLAS_V2(B##axpy, w, (I n, const T *alpha, const T *x, I incx, T *y, I incy),            \
        t##axpy(h, n, (const N *)alpha, (const N *)x, incx, (N *)y, incy))
TSRI_CUBLAS_ALL(TSRI_CUBLAS_UPDATES)

#define TSRI_CUBLAS_DOT(name, native, T, N, I, w)                                                  \
    TSRI_CUBLAS_V2(name, w, (I n, const T *x, I incx, const T *y, I incy, T *result),              \
        native(h, n, (const N *)x, incx, (const N *)y, incy, (N *)result))

/* To cuBLAS, a vector whose increment is not positive has a length of 0. */
#define TSRI_CUBLAS_MEASURES(B, t, T, N, R, I, w)                                                  \
    TSRI_CUBLAS_V2(B##asum, w, (I n, const T *x, I incx, R *result),                               \
        t##asum(h, n, (const N *)x, incx, result))                                                 \
    TSRI_CUBLAS_V2(B##nrm2, w, (I n, const T *x, I incx, R *result),                               \
        t##nrm2(h, incx > 0 ? n : 0, (const N *)x, incx, result))
TSRI_CUBLAS_REAL(TSRI_CUBLAS_MEASURES)
TSRI_CUBLAS_WIDTHS(TSRI_CUBLAS_MEASURES, cublasSc, tsr_sc, cuComplex, tsr_cfloat, float)
TSRI_CUBLAS_WIDTHS(TSRI_CUBLAS_MEASURES, cublasDz, tsr_dz, cuDoubleComplex, tsr_cdouble, double)

#define TSRI_CUBLAS_ROT(B, t, T, N, R, I, w)                                                       \
    TSRI_CUBLAS_V2(B##rot, w, (I n, T *x, I incx, T *y, I incy, const R *c, const R *s),           \
        t##rot(h, n, (N *)x, incx, (N *)y, incy, c, s))

#define TSRI_CUBLAS_REAL_LEVEL1(B, t, T, N, R, I, w)                                               \
    TSRI_CUBLAS_DOT(B##dot, t##dot, T, N, I, w)                                                    \
    TSRI_CUBLAS_ROT(B, t, T, N, R, I, w)                                                           \
    TSRI_CUBLAS_V2(B##rotm, w, (I n, T *x, I incx, T *y, I incy, const T *param),                  \
        t##rotm(h, n, x, incx, y, incy, param))
TSRI_CUBLAS_REAL(TSRI_CUBLAS_REAL_LEVEL1)

#define TSRI_CUBLAS_COMPLEX_LEVEL1(B, t, T, N, R, I, w)                                            \
    TSRI_CUBLAS_V2(B##rot, w, (I n, T *x, I incx, T *y, I incy, const R *c, const T *s),           \
        t##rot(h, n, (N *)x, incx, (N *)y, incy, c, (const N *)s))                                 \
    TSRI_CUBLAS_DOT(B##dotu, t##dotu, T, N, I, w)                                                  \
    TSRI_CUBLAS_DOT(B##dotc, t##dotc, T, N, I, w)
TSRI_CUBLAS_COMPLEX(TSRI_CUBLAS_COMPLEX_LEVEL1)

#define TSRI_CUBLAS_BY_REALS(B, t, T, N, R, I, w)                                                  \
    TSRI_CUBLAS_ROT(B, t, T, N, R, I, w)                                                           \
    TSRI_CUBLAS_V2(B##scal, w, (I n, const R *alpha, T *x, I incx),                                \
        t##scal(h, n, alpha, (N *)x, incx))
TSRI_CUBLAS_WIDTHS(TSRI_CUBLAS_BY_REALS, cublasCs, tsr_cs, cuComplex, tsr_cfloat, float)
TSRI_CUBLAS_WIDTHS(TSRI_CUBLAS_BY_REALS, cublasZd, tsr_zd, cuDoubleComplex, tsr_cdouble, double)

TSRI_CUBLAS_V2(cublasSrotg, , (float *a, float *b, float *c, float *s), tsr_srotg(h, a, b, c, s))
TSRI_CUBLAS_V2(cublasDrotg, , (double *a, double *b, double *c, double *s),
    tsr_drotg(h, a, b, c, s))
TSRI_CUBLAS_V2(cublasCrotg, , (cuComplex *a, cuComplex *b, float *c, cuComplex *s),
    tsr_crotg(h, (tsr_cfloat *)a, (tsr_cfloat *)b, c, (tsr_cfloat *)s))
TSRI_CUBLAS_V2(cublasZrotg, ,
    (cuDoubleComplex *a, cuDoubleComplex *b, double *c, cuDoubleComplex *s),
    tsr_zrotg(h, (tsr_cdouble *)a, (tsr_cdouble *)b, c, (tsr_cdouble *)s))
TSRI_CUBLAS_V2(cublasSrotmg, , (float *d1, float *d2, float *x1, const float *y1, float *param),
    tsr_srotmg(h, d1, d2, x1, y1, param))
TSRI_CUBLAS_V2(cublasDrotmg, ,
    (double *d1, double *d2, double *x1, const double *y1, double *param),
    tsr_drotmg(h, d1, d2, x1, y1, param))
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
