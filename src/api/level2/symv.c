/* symv for the real types and hemv for the complex ones: z = alpha A x + beta y. */
#include "api/check.h"

#if IS_COMPLEX
#define SYMV hemv
#define SYMV_INTO hemv_into
#else
#define SYMV symv
#define SYMV_INTO symv_into
#endif

/* Without `into`, z is y. */
INLINE tsr_status symv(call c, bool into, tsr_uplo uplo, int64_t n, const scalar *alpha,
                       const scalar *a, int64_t lda, const scalar *x, int64_t incx,
                       const scalar *beta, const scalar *y, int64_t incy, scalar *z, int64_t incz) {
#define SYMV_LOG "uplo=%c n=%" PRId64 " lda=%" PRId64 " incx=%" PRId64 " incy=%" PRId64
    if (into)
        LOG_CALL(c, SYMV_LOG " incz=%" PRId64, letter_of(UPLO, uplo), n, lda, incx, incy, incz);
    else
        LOG_CALL(c, SYMV_LOG, letter_of(UPLO, uplo), n, lda, incx, incy);

    if (!(check_order(c) && check_flag(c, 1, UPLO, uplo) && check_size(c, 2, "n", n) &&
          check_leading(c, 5, "lda", lda, "n", n) && check_increment(c, 7, "incx", incx) &&
          check_increment(c, 10, "incy", incy) && check_increment(c, 12, "incz", incz)))
        return TSR_INVALID_ARGUMENT;
    if (n == 0) return TSR_SUCCESS;

    bool z_is_y = z == y && incz == incy;
    if (c.entrance == NATIVE) {
        if (!check_pointer(c, "alpha", alpha) || !check_pointer(c, "beta", beta))
            return TSR_INVALID_ARGUMENT;
        if (z_is_y && known_to_be(c.handle, alpha, 0) && known_to_be(c.handle, beta, 1))
            return TSR_SUCCESS;
        footprint output = vector_footprint(into ? "z" : "y", z, n, incz);
        if (!(check_operand(c, output) &&
              (known_to_be(c.handle, alpha, 0) ||
               (check_input(c, matrix_footprint("a", a, n, n, lda), into, output) &&
                check_input(c, vector_footprint("x", x, n, incx), into, output))) &&
              (known_to_be(c.handle, beta, 0) || z_is_y ||
               check_input(c, vector_footprint("y", y, n, incy), into, output))))
            return TSR_INVALID_ARGUMENT;
    }

    bool lower = stores_lower(c, uplo);
    matvec product = {
        .m = n,
        .n = n,
        .a = {.base = a,
              .step = lda,
              .below = lower ? n - 1 : 0,
              .above = lower ? 0 : n - 1,
              .structure = IS_COMPLEX ? HERMITIAN : SYMMETRIC,
              .lower = lower,
              .conjugated = by_rows(c)},
        .x = reading(x, n, incx),
        .y = reading(y, n, incy),
        .z = writing(z, n, incz),
        .alpha = alpha,
        .beta = beta,
        .routine = c.name,
    };
    return RUN(c, matvec, &product);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(SYMV)(tsr_handle h, tsr_uplo uplo, int64_t n,
                                            const scalar *alpha, const scalar *a, int64_t lda,
                                            const scalar *x, int64_t incx, const scalar *beta,
                                            scalar *y, int64_t incy) {
    return symv(native_call(__func__, h), false, uplo, n, alpha, a, lda, x, incx, beta, y, incy, y,
                incy);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(SYMV_INTO)(tsr_handle h, tsr_uplo uplo, int64_t n,
                                                 const scalar *alpha, const scalar *a, int64_t lda,
                                                 const scalar *x, int64_t incx, const scalar *beta,
                                                 const scalar *y, int64_t incy, scalar *z,
                                                 int64_t incz) {
    return symv(native_call(__func__, h), true, uplo, n, alpha, a, lda, x, incx, beta, y, incy, z,
                incz);
}

EXPORTED void CBLAS_NAME(SYMV)(int order, int uplo, blas_int n, cblas_scalar alpha, const scalar *a,
                               blas_int lda, const scalar *x, blas_int incx, cblas_scalar beta,
                               scalar *y, blas_int incy) {
    symv(cblas_call(__func__, order), false, from_cblas(UPLO, uplo), n, ADDRESS_OF(alpha), a, lda,
         x, incx, ADDRESS_OF(beta), y, incy, y, incy);
}

EXPORTED void FORTRAN_NAME(SYMV)(const char *uplo, const blas_int *n, const scalar *alpha,
                                 const scalar *a, const blas_int *lda, const scalar *x,
                                 const blas_int *incx, const scalar *beta, scalar *y,
                                 const blas_int *incy) {
    symv(fortran_call(__func__), false, from_letter(UPLO, uplo), *n, alpha, a, *lda, x, *incx, beta,
         y, *incy, y, *incy);
}
