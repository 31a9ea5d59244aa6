/* scal: x = alpha x. An alpha of 0 multiplies too. */
#include "api/level1/level1.h"

INLINE bool is_one(call c, update_kind kind, const void *alpha) {
    return kind == SCALE ? known_to_be(c.handle, alpha, 1) : real_known_to_be(c.handle, alpha, 1);
}

LONG_WAY tsr_status checked_scal(call c, update_kind kind, int64_t n, const void *alpha, scalar *x,
                                 int64_t incx) {
    LOG_ONE(c, n, incx);
    if (n <= 0 || incx <= 0) return TSR_SUCCESS;
    if (!has_pointer(c, "alpha", alpha)) return TSR_INVALID_ARGUMENT;
    if (is_one(c, kind, alpha)) return TSR_SUCCESS;
    return update_pair(c, kind, n, x, incx, x, incx, alpha, NULL);
}

INLINE tsr_status scal(call c, update_kind kind, int64_t n, const void *alpha, scalar *x,
                       int64_t incx) {
    if (n > 0 && is_given(c, alpha) && !is_one(c, kind, alpha) &&
        updated_at_once(c, kind, n, x, incx, x, incx, alpha, NULL))
        return TSR_SUCCESS;
    return checked_scal(c, kind, n, alpha, x, incx);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(scal)(tsr_handle h, int64_t n, const scalar *alpha, scalar *x,
                                            int64_t incx) {
    return scal(native_call(__func__, h), SCALE, n, alpha, x, incx);
}

EXPORTED void CBLAS_NAME(scal)(blas_int n, cblas_scalar alpha, scalar *x, blas_int incx) {
    scal(STANDARD_CALL, SCALE, n, ADDRESS_OF(alpha), x, incx);
}

EXPORTED void FORTRAN_NAME(scal)(const blas_int *n, const scalar *alpha, scalar *x,
                                 const blas_int *incx) {
    scal(STANDARD_CALL, SCALE, *n, alpha, x, *incx);
}

#if IS_COMPLEX
NATIVE_LINKAGE tsr_status NATIVE_SYMBOL(TAKING_REAL(scal))(tsr_handle h, int64_t n,
                                                           const real *alpha, scalar *x,
                                                           int64_t incx) {
    return scal(native_call(__func__, h), SCALE_BY_REAL, n, alpha, x, incx);
}

EXPORTED void CBLAS_SYMBOL(TAKING_REAL(scal))(blas_int n, real alpha, scalar *x, blas_int incx) {
    scal(STANDARD_CALL, SCALE_BY_REAL, n, &alpha, x, incx);
}

EXPORTED void FORTRAN_SYMBOL(TAKING_REAL(scal))(const blas_int *n, const real *alpha, scalar *x,
                                                const blas_int *incx) {
    scal(STANDARD_CALL, SCALE_BY_REAL, *n, alpha, x, *incx);
}
#endif
