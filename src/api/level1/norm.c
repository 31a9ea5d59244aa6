/* Measures of one vector: asum, nrm2, iamax, iamin, and cabs1, which is asum of one element.
 * A Fortran function also comes as a subroutine, whose name ends in "sub". */
#include "api/level1/level1.h"

INLINE tsr_status measure(call c, reduction_kind kind, int64_t n, const scalar *x, int64_t incx,
                          void *result) {
    return reduce(c, kind, n, x, incx, x, incx, NULL, result);
}

INLINE real size_of(call c, reduction_kind kind, int64_t n, const scalar *x, int64_t incx) {
    real at_once; /* whose address stays here, so that the kernel can return for us */
    if (reduced_at_once(c, kind, n, x, incx, x, incx, &at_once)) return at_once;
    real result;
    checked_reduce(c, kind, n, x, incx, x, incx, NULL, &result);
    return result;
}

INLINE int64_t place_of_largest(call c, int64_t n, const scalar *x, int64_t incx) {
    int64_t result;
    measure(c, LARGEST, n, x, incx, &result);
    return result;
}

NATIVE_LINKAGE tsr_status NATIVE_SYMBOL(GIVING_REAL(asum))(tsr_handle h, int64_t n, const scalar *x,
                                                           int64_t incx, real *result) {
    return measure(native_call(__func__, h), ABSOLUTE_SUM, n, x, incx, result);
}

EXPORTED real CBLAS_SYMBOL(GIVING_REAL(asum))(blas_int n, const scalar *x, blas_int incx) {
    return size_of(STANDARD_CALL, ABSOLUTE_SUM, n, x, incx);
}

EXPORTED real FORTRAN_SYMBOL(GIVING_REAL(asum))(const blas_int *n, const scalar *x,
                                                const blas_int *incx) {
    return size_of(STANDARD_CALL, ABSOLUTE_SUM, *n, x, *incx);
}

EXPORTED void FORTRAN_SYMBOL(GIVING_REAL(asumsub))(const blas_int *n, const scalar *x,
                                                   const blas_int *incx, real *result) {
    measure(STANDARD_CALL, ABSOLUTE_SUM, *n, x, *incx, result);
}

NATIVE_LINKAGE tsr_status NATIVE_SYMBOL(GIVING_REAL(nrm2))(tsr_handle h, int64_t n, const scalar *x,
                                                           int64_t incx, real *result) {
    return measure(native_call(__func__, h), NORM, n, x, incx, result);
}

EXPORTED real CBLAS_SYMBOL(GIVING_REAL(nrm2))(blas_int n, const scalar *x, blas_int incx) {
    return size_of(STANDARD_CALL, NORM, n, x, incx);
}

EXPORTED real FORTRAN_SYMBOL(GIVING_REAL(nrm2))(const blas_int *n, const scalar *x,
                                                const blas_int *incx) {
    return size_of(STANDARD_CALL, NORM, *n, x, *incx);
}

EXPORTED void FORTRAN_SYMBOL(GIVING_REAL(nrm2sub))(const blas_int *n, const scalar *x,
                                                   const blas_int *incx, real *result) {
    measure(STANDARD_CALL, NORM, *n, x, *incx, result);
}

#define GIVING_INDEX(routine) PASTE(i, TYPE_LETTER, routine, )

NATIVE_LINKAGE tsr_status NATIVE_SYMBOL(GIVING_INDEX(amax))(tsr_handle h, int64_t n,
                                                            const scalar *x, int64_t incx,
                                                            int64_t *result) {
    return measure(native_call(__func__, h), LARGEST, n, x, incx, result);
}

NATIVE_LINKAGE tsr_status NATIVE_SYMBOL(GIVING_INDEX(amin))(tsr_handle h, int64_t n,
                                                            const scalar *x, int64_t incx,
                                                            int64_t *result) {
    return measure(native_call(__func__, h), SMALLEST, n, x, incx, result);
}

/* CBLAS counts from 0, and gives 0 for an empty vector too. */
EXPORTED size_t CBLAS_SYMBOL(GIVING_INDEX(amax))(blas_int n, const scalar *x, blas_int incx) {
    return max(place_of_largest(STANDARD_CALL, n, x, incx) - 1, 0);
}

EXPORTED blas_int FORTRAN_SYMBOL(GIVING_INDEX(amax))(const blas_int *n, const scalar *x,
                                                     const blas_int *incx) {
    return (blas_int)place_of_largest(STANDARD_CALL, *n, x, *incx);
}

EXPORTED void FORTRAN_SYMBOL(GIVING_INDEX(amaxsub))(const blas_int *n, const scalar *x,
                                                    const blas_int *incx, blas_int *result) {
    *result = (blas_int)place_of_largest(STANDARD_CALL, *n, x, *incx);
}

#if IS_COMPLEX
EXPORTED real CBLAS_SYMBOL(PASTE(REAL_LETTER, cabs1, , ))(const scalar *z) {
    return size_of(STANDARD_CALL, ABSOLUTE_SUM, 1, z, 1);
}

EXPORTED real FORTRAN_SYMBOL(PASTE(REAL_LETTER, cabs1, , ))(const scalar *z) {
    return size_of(STANDARD_CALL, ABSOLUTE_SUM, 1, z, 1);
}

EXPORTED void FORTRAN_SYMBOL(PASTE(REAL_LETTER, cabs1sub, , ))(const scalar *z, real *result) {
    measure(STANDARD_CALL, ABSOLUTE_SUM, 1, z, 1, result);
}
#endif
