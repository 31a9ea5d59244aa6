/* axpy, y = alpha x + y, and axpby, y = alpha x + beta y. */
#include "api/level1/level1.h"

LONG_WAY tsr_status checked_axpy(call c, int64_t n, const scalar *alpha, const scalar *x,
                                 int64_t incx, scalar *y, int64_t incy) {
    LOG_TWO(c, n, incx, incy);
    if (n <= 0) return TSR_SUCCESS;
    if (!has_pointer(c, "alpha", alpha)) return TSR_INVALID_ARGUMENT;
    if (known_to_be(c.handle, alpha, 0)) return TSR_SUCCESS;
    return update_pair(c, AXPY, n, x, incx, y, incy, alpha, NULL);
}

INLINE tsr_status axpy(call c, int64_t n, const scalar *alpha, const scalar *x, int64_t incx,
                       scalar *y, int64_t incy) {
    if (n > 0 && is_given(c, alpha) && !known_to_be(c.handle, alpha, 0) &&
        updated_at_once(c, AXPY, n, x, incx, y, incy, alpha, NULL))
        return TSR_SUCCESS;
    return checked_axpy(c, n, alpha, x, incx, y, incy);
}

INLINE tsr_status axpby(call c, int64_t n, const scalar *alpha, const scalar *x, int64_t incx,
                        const scalar *beta, scalar *y, int64_t incy) {
    LOG_TWO(c, n, incx, incy);
    if (n <= 0) return TSR_SUCCESS;
    if (!has_pointer(c, "alpha", alpha) || !has_pointer(c, "beta", beta))
        return TSR_INVALID_ARGUMENT;
    bool drops_y = known_to_be(c.handle, beta, 0);
    bool keeps_y = known_to_be(c.handle, beta, 1);
    if (!known_to_be(c.handle, alpha, 0)) {
        update_kind kind = drops_y ? SCALE : keeps_y ? AXPY : AXPBY;
        if (updated_at_once(c, kind, n, x, incx, y, incy, alpha, beta)) return TSR_SUCCESS;
        return update_pair(c, kind, n, x, incx, y, incy, alpha, beta);
    }
    if (keeps_y) return TSR_SUCCESS;
    if (!has_vector(c, "y", y, n, incy)) return TSR_INVALID_ARGUMENT;
    return drops_y ? run_update(c, FILL, n, NULL, 0, y, incy, NULL, NULL)
                   : run_update(c, SCALE, n, y, incy, y, incy, beta, NULL);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(axpy)(tsr_handle h, int64_t n, const scalar *alpha,
                                            const scalar *x, int64_t incx, scalar *y,
                                            int64_t incy) {
    return axpy(native_call(__func__, h), n, alpha, x, incx, y, incy);
}

EXPORTED void CBLAS_NAME(axpy)(blas_int n, cblas_scalar alpha, const scalar *x, blas_int incx,
                               scalar *y, blas_int incy) {
    axpy(STANDARD_CALL, n, ADDRESS_OF(alpha), x, incx, y, incy);
}

EXPORTED void FORTRAN_NAME(axpy)(const blas_int *n, const scalar *alpha, const scalar *x,
                                 const blas_int *incx, scalar *y, const blas_int *incy) {
    axpy(STANDARD_CALL, *n, alpha, x, *incx, y, *incy);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(axpby)(tsr_handle h, int64_t n, const scalar *alpha,
                                             const scalar *x, int64_t incx, const scalar *beta,
                                             scalar *y, int64_t incy) {
    return axpby(native_call(__func__, h), n, alpha, x, incx, beta, y, incy);
}

EXPORTED void CBLAS_NAME(axpby)(blas_int n, cblas_scalar alpha, const scalar *x, blas_int incx,
                                cblas_scalar beta, scalar *y, blas_int incy) {
    axpby(STANDARD_CALL, n, ADDRESS_OF(alpha), x, incx, ADDRESS_OF(beta), y, incy);
}

EXPORTED void FORTRAN_NAME(axpby)(const blas_int *n, const scalar *alpha, const scalar *x,
                                  const blas_int *incx, const scalar *beta, scalar *y,
                                  const blas_int *incy) {
    axpby(STANDARD_CALL, *n, alpha, x, *incx, beta, y, *incy);
}
