/* Dot products. A Fortran function also comes as a subroutine, whose name ends in "sub". */
#include "api/level1/level1.h"

INLINE scalar dot_value(call c, reduction_kind kind, int64_t n, const scalar *x, int64_t incx,
                        const scalar *y, int64_t incy, const real *start) {
    scalar at_once; /* whose address stays here, so that the kernel can return for us */
    if (reduced_at_once(c, kind, n, x, incx, y, incy, &at_once)) return at_once;
    scalar result;
    checked_reduce(c, kind, n, x, incx, y, incy, start, &result);
    return result;
}

#define NATIVE_VECTORS const scalar *x, int64_t incx, const scalar *y, int64_t incy
#define CBLAS_VECTORS const scalar *x, blas_int incx, const scalar *y, blas_int incy
#define FORTRAN_VECTORS const scalar *x, const blas_int *incx, const scalar *y, const blas_int *incy

#if IS_COMPLEX
#define PLAIN_DOT dotu
#define PLAIN_DOT_SUB dotusub
#else
#define PLAIN_DOT dot
#define PLAIN_DOT_SUB dotsub
#endif

NATIVE_LINKAGE tsr_status NATIVE_NAME(PLAIN_DOT)(tsr_handle h, int64_t n, NATIVE_VECTORS,
                                                 scalar *result) {
    return reduce(native_call(__func__, h), DOT, n, x, incx, y, incy, NULL, result);
}

EXPORTED scalar FORTRAN_NAME(PLAIN_DOT)(const blas_int *n, FORTRAN_VECTORS) {
    return dot_value(STANDARD_CALL, DOT, *n, x, *incx, y, *incy, NULL);
}

EXPORTED void FORTRAN_NAME(PLAIN_DOT_SUB)(const blas_int *n, FORTRAN_VECTORS, scalar *result) {
    reduce(STANDARD_CALL, DOT, *n, x, *incx, y, *incy, NULL, result);
}

#if IS_COMPLEX
EXPORTED void CBLAS_NAME(dotu_sub)(blas_int n, CBLAS_VECTORS, scalar *result) {
    reduce(STANDARD_CALL, DOT, n, x, incx, y, incy, NULL, result);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(dotc)(tsr_handle h, int64_t n, NATIVE_VECTORS,
                                            scalar *result) {
    return reduce(native_call(__func__, h), DOT_CONJUGATED, n, x, incx, y, incy, NULL, result);
}

EXPORTED void CBLAS_NAME(dotc_sub)(blas_int n, CBLAS_VECTORS, scalar *result) {
    reduce(STANDARD_CALL, DOT_CONJUGATED, n, x, incx, y, incy, NULL, result);
}

EXPORTED scalar FORTRAN_NAME(dotc)(const blas_int *n, FORTRAN_VECTORS) {
    return dot_value(STANDARD_CALL, DOT_CONJUGATED, *n, x, *incx, y, *incy, NULL);
}

EXPORTED void FORTRAN_NAME(dotcsub)(const blas_int *n, FORTRAN_VECTORS, scalar *result) {
    reduce(STANDARD_CALL, DOT_CONJUGATED, *n, x, *incx, y, *incy, NULL, result);
}
#else
EXPORTED real CBLAS_NAME(dot)(blas_int n, CBLAS_VECTORS) {
    return dot_value(STANDARD_CALL, DOT, n, x, incx, y, incy, NULL);
}
#endif

#ifdef TYPE_s
INLINE double dot_in_double(call c, int64_t n, NATIVE_VECTORS) {
    double result;
    reduce(c, DOT_IN_DOUBLE, n, x, incx, y, incy, NULL, &result);
    return result;
}

NATIVE_LINKAGE tsr_status NATIVE_SYMBOL(dsdot)(tsr_handle h, int64_t n, NATIVE_VECTORS,
                                               double *result) {
    return reduce(native_call(__func__, h), DOT_IN_DOUBLE, n, x, incx, y, incy, NULL, result);
}

EXPORTED double CBLAS_SYMBOL(dsdot)(blas_int n, CBLAS_VECTORS) {
    return dot_in_double(STANDARD_CALL, n, x, incx, y, incy);
}

EXPORTED double FORTRAN_SYMBOL(dsdot)(const blas_int *n, FORTRAN_VECTORS) {
    return dot_in_double(STANDARD_CALL, *n, x, *incx, y, *incy);
}

EXPORTED void FORTRAN_SYMBOL(dsdotsub)(const blas_int *n, FORTRAN_VECTORS, double *result) {
    reduce(STANDARD_CALL, DOT_IN_DOUBLE, *n, x, *incx, y, *incy, NULL, result);
}

NATIVE_LINKAGE tsr_status NATIVE_SYMBOL(sdsdot)(tsr_handle h, int64_t n, const float *sb,
                                                NATIVE_VECTORS, float *result) {
    return reduce(native_call(__func__, h), DOT_WITH_START, n, x, incx, y, incy, sb, result);
}

EXPORTED float CBLAS_SYMBOL(sdsdot)(blas_int n, float sb, CBLAS_VECTORS) {
    return dot_value(STANDARD_CALL, DOT_WITH_START, n, x, incx, y, incy, &sb);
}

EXPORTED float FORTRAN_SYMBOL(sdsdot)(const blas_int *n, const float *sb, FORTRAN_VECTORS) {
    return dot_value(STANDARD_CALL, DOT_WITH_START, *n, x, *incx, y, *incy, sb);
}

EXPORTED void FORTRAN_SYMBOL(sdsdotsub)(const blas_int *n, const float *sb, FORTRAN_VECTORS,
                                        float *result) {
    reduce(STANDARD_CALL, DOT_WITH_START, *n, x, *incx, y, *incy, sb, result);
}
#endif
