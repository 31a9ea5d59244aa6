/* Plane rotations: rotg finds one and rot applies it. rotmg and rotm do so without square roots. */
#include "api/level1/level1.h"

#define LOG_NAME(c) (logs_calls((c).handle) ? tsri_print_line("%s", (c).name) : (void)0)

LONG_WAY tsr_status checked_rot(call c, int64_t n, scalar *x, int64_t incx, scalar *y, int64_t incy,
                                const real *cosine, const real *sine) {
    LOG_TWO(c, n, incx, incy);
    if (n <= 0) return TSR_SUCCESS;
    if (!has_pointer(c, "c", cosine) || !has_pointer(c, "s", sine)) return TSR_INVALID_ARGUMENT;
    return update_pair(c, ROTATE, n, x, incx, y, incy, cosine, sine);
}

INLINE tsr_status rot(call c, int64_t n, scalar *x, int64_t incx, scalar *y, int64_t incy,
                      const real *cosine, const real *sine) {
    if (is_given(c, cosine) && is_given(c, sine) &&
        updated_at_once(c, ROTATE, n, x, incx, y, incy, cosine, sine))
        return TSR_SUCCESS;
    return checked_rot(c, n, x, incx, y, incy, cosine, sine);
}

NATIVE_LINKAGE tsr_status NATIVE_SYMBOL(TAKING_REAL(rot))(tsr_handle h, int64_t n, scalar *x,
                                                          int64_t incx, scalar *y, int64_t incy,
                                                          const real *c, const real *s) {
    return rot(native_call(__func__, h), n, x, incx, y, incy, c, s);
}

EXPORTED void CBLAS_SYMBOL(TAKING_REAL(rot))(blas_int n, scalar *x, blas_int incx, scalar *y,
                                             blas_int incy, real c, real s) {
    rot(STANDARD_CALL, n, x, incx, y, incy, &c, &s);
}

EXPORTED void FORTRAN_SYMBOL(TAKING_REAL(rot))(const blas_int *n, scalar *x, const blas_int *incx,
                                               scalar *y, const blas_int *incy, const real *c,
                                               const real *s) {
    rot(STANDARD_CALL, *n, x, *incx, y, *incy, c, s);
}

INLINE tsr_status rotg(call c, scalar *a, scalar *b, real *cosine, scalar *sine) {
    LOG_NAME(c);
    if (!(has_pointer(c, "a", a) && has_pointer(c, "b", b) && has_pointer(c, "c", cosine) &&
          has_pointer(c, "s", sine)))
        return TSR_INVALID_ARGUMENT;
    rotation_setup setup = {a, b, cosine, sine, c.name};
    return RUN(c, set_up_rotation, &setup);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(rotg)(tsr_handle h, scalar *a, scalar *b, real *c,
                                            scalar *s) {
    return rotg(native_call(__func__, h), a, b, c, s);
}

EXPORTED void CBLAS_NAME(rotg)(scalar *a, scalar *b, real *c, scalar *s) {
    rotg(STANDARD_CALL, a, b, c, s);
}

EXPORTED void FORTRAN_NAME(rotg)(scalar *a, scalar *b, real *c, scalar *s) {
    rotg(STANDARD_CALL, a, b, c, s);
}

#if !IS_COMPLEX
INLINE tsr_status rotm(call c, int64_t n, real *x, int64_t incx, real *y, int64_t incy,
                       const real *param) {
    LOG_TWO(c, n, incx, incy);
    if (n <= 0) return TSR_SUCCESS;
    if (!has_pointer(c, "param", param)) return TSR_INVALID_ARGUMENT;
    if (known_to_be(c.handle, param + H_FLAG, IDENTITY)) return TSR_SUCCESS;
    if (updated_at_once(c, TRANSFORM, n, x, incx, y, incy, param, NULL)) return TSR_SUCCESS;
    return update_pair(c, TRANSFORM, n, x, incx, y, incy, param, NULL);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(rotm)(tsr_handle h, int64_t n, real *x, int64_t incx, real *y,
                                            int64_t incy, const real *param) {
    return rotm(native_call(__func__, h), n, x, incx, y, incy, param);
}

EXPORTED void CBLAS_NAME(rotm)(blas_int n, real *x, blas_int incx, real *y, blas_int incy,
                               const real *param) {
    rotm(STANDARD_CALL, n, x, incx, y, incy, param);
}

EXPORTED void FORTRAN_NAME(rotm)(const blas_int *n, real *x, const blas_int *incx, real *y,
                                 const blas_int *incy, const real *param) {
    rotm(STANDARD_CALL, *n, x, *incx, y, *incy, param);
}

INLINE tsr_status rotmg(call c, real *d1, real *d2, real *x1, const real *y1, real *param) {
    LOG_NAME(c);
    if (!(has_pointer(c, "d1", d1) && has_pointer(c, "d2", d2) && has_pointer(c, "x1", x1) &&
          has_pointer(c, "y1", y1) && has_pointer(c, "param", param)))
        return TSR_INVALID_ARGUMENT;
    transform_setup setup = {d1, d2, x1, y1, param, c.name};
    return RUN(c, set_up_transform, &setup);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(rotmg)(tsr_handle h, real *d1, real *d2, real *x1,
                                             const real *y1, real *param) {
    return rotmg(native_call(__func__, h), d1, d2, x1, y1, param);
}

EXPORTED void CBLAS_NAME(rotmg)(real *d1, real *d2, real *x1, real y1, real *param) {
    rotmg(STANDARD_CALL, d1, d2, x1, &y1, param);
}

EXPORTED void FORTRAN_NAME(rotmg)(real *d1, real *d2, real *x1, const real *y1, real *param) {
    rotmg(STANDARD_CALL, d1, d2, x1, y1, param);
}
#endif
