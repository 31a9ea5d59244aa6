/* copy and swap. */
#include "api/level1/level1.h"

LONG_WAY tsr_status checked_move(call c, update_kind kind, int64_t n, const scalar *x, int64_t incx,
                                 scalar *y, int64_t incy) {
    LOG_TWO(c, n, incx, incy);
    if (n <= 0) return TSR_SUCCESS;
    return update_pair(c, kind == COPY && incx == 0 ? FILL : kind, n, x, incx, y, incy, NULL, NULL);
}

INLINE tsr_status move(call c, update_kind kind, int64_t n, const scalar *x, int64_t incx,
                       scalar *y, int64_t incy) {
    if (updated_at_once(c, kind, n, x, incx, y, incy, NULL, NULL)) return TSR_SUCCESS;
    return checked_move(c, kind, n, x, incx, y, incy);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(copy)(tsr_handle h, int64_t n, const scalar *x, int64_t incx,
                                            scalar *y, int64_t incy) {
    return move(native_call(__func__, h), COPY, n, x, incx, y, incy);
}

EXPORTED void CBLAS_NAME(copy)(blas_int n, const scalar *x, blas_int incx, scalar *y,
                               blas_int incy) {
    move(STANDARD_CALL, COPY, n, x, incx, y, incy);
}

EXPORTED void FORTRAN_NAME(copy)(const blas_int *n, const scalar *x, const blas_int *incx,
                                 scalar *y, const blas_int *incy) {
    move(STANDARD_CALL, COPY, *n, x, *incx, y, *incy);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(swap)(tsr_handle h, int64_t n, scalar *x, int64_t incx,
                                            scalar *y, int64_t incy) {
    return move(native_call(__func__, h), SWAP, n, x, incx, y, incy);
}

EXPORTED void CBLAS_NAME(swap)(blas_int n, scalar *x, blas_int incx, scalar *y, blas_int incy) {
    move(STANDARD_CALL, SWAP, n, x, incx, y, incy);
}

EXPORTED void FORTRAN_NAME(swap)(const blas_int *n, scalar *x, const blas_int *incx, scalar *y,
                                 const blas_int *incy) {
    move(STANDARD_CALL, SWAP, *n, x, *incx, y, *incy);
}
