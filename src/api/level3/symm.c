/* symm and hemm: C = alpha A B + beta C, or C = alpha B A + beta C. */
#include "api/check.h"

INLINE tsr_status symm(call c, structure kind, tsr_side side, tsr_uplo uplo, int64_t m, int64_t n,
                       const scalar *alpha, const scalar *a, int64_t lda, const scalar *b,
                       int64_t ldb, const scalar *beta, scalar *result, int64_t ldc) {
    LOG_CALL(c,
             "side=%c uplo=%c m=%" PRId64 " n=%" PRId64 " lda=%" PRId64 " ldb=%" PRId64
             " ldc=%" PRId64,
             letter_of(SIDE, side), letter_of(UPLO, uplo), m, n, lda, ldb, ldc);

    /* Row-major operands are the transposes, and (A B)^T = B^T A^T. */
    bool left = (side == TSR_LEFT) != by_rows(c);
    int64_t rows = by_rows(c) ? n : m;
    int64_t columns = by_rows(c) ? m : n;
    int64_t order = left ? rows : columns;
    if (!(check_order(c) && check_flag(c, 1, SIDE, side) && check_flag(c, 2, UPLO, uplo) &&
          check_size(c, 3, "m", rows) && check_size(c, 4, "n", columns) &&
          check_leading(c, 7, "lda", lda, left ? "m" : "n", order) &&
          check_leading(c, 9, "ldb", ldb, "m", rows) &&
          check_leading(c, 12, "ldc", ldc, "m", rows)))
        return TSR_INVALID_ARGUMENT;
    if (m == 0 || n == 0) return TSR_SUCCESS;

    if (c.entrance == NATIVE) {
        if (!check_pointer(c, "alpha", alpha) || !check_pointer(c, "beta", beta))
            return TSR_INVALID_ARGUMENT;
        if (known_to_be(c.handle, alpha, 0) && known_to_be(c.handle, beta, 1)) return TSR_SUCCESS;
        if (!((known_to_be(c.handle, alpha, 0) ||
               (check_operand(c, matrix_footprint("a", a, order, order, lda)) &&
                check_operand(c, matrix_footprint("b", b, m, n, ldb)))) &&
              check_operand(c, matrix_footprint("c", result, m, n, ldc))))
            return TSR_INVALID_ARGUMENT;
    }

    matrix symmetric = {.base = a, .step = lda, .structure = kind, .lower = stores_lower(c, uplo)};
    matrix general = {.base = b, .step = ldb, .structure = GENERAL};
    matmul product = {
        .m = rows,
        .n = columns,
        .k = order,
        .a = left ? symmetric : general,
        .b = left ? general : symmetric,
        .c = result,
        .ldc = ldc,
        .alpha = alpha,
        .beta = beta,
        .routine = c.name,
    };
    return RUN(c, matmul, &product);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(symm)(tsr_handle h, tsr_side side, tsr_uplo uplo, int64_t m,
                                            int64_t n, const scalar *alpha, const scalar *a,
                                            int64_t lda, const scalar *b, int64_t ldb,
                                            const scalar *beta, scalar *c, int64_t ldc) {
    return symm(native_call(__func__, h), SYMMETRIC, side, uplo, m, n, alpha, a, lda, b, ldb, beta,
                c, ldc);
}

EXPORTED void CBLAS_NAME(symm)(int order, int side, int uplo, blas_int m, blas_int n,
                               cblas_scalar alpha, const scalar *a, blas_int lda, const scalar *b,
                               blas_int ldb, cblas_scalar beta, scalar *c, blas_int ldc) {
    symm(cblas_call(__func__, order), SYMMETRIC, from_cblas(SIDE, side), from_cblas(UPLO, uplo), m,
         n, ADDRESS_OF(alpha), a, lda, b, ldb, ADDRESS_OF(beta), c, ldc);
}

EXPORTED void FORTRAN_NAME(symm)(const char *side, const char *uplo, const blas_int *m,
                                 const blas_int *n, const scalar *alpha, const scalar *a,
                                 const blas_int *lda, const scalar *b, const blas_int *ldb,
                                 const scalar *beta, scalar *c, const blas_int *ldc) {
    symm(fortran_call(__func__), SYMMETRIC, from_letter(SIDE, side), from_letter(UPLO, uplo), *m,
         *n, alpha, a, *lda, b, *ldb, beta, c, *ldc);
}

#if IS_COMPLEX
NATIVE_LINKAGE tsr_status NATIVE_NAME(hemm)(tsr_handle h, tsr_side side, tsr_uplo uplo, int64_t m,
                                            int64_t n, const scalar *alpha, const scalar *a,
                                            int64_t lda, const scalar *b, int64_t ldb,
                                            const scalar *beta, scalar *c, int64_t ldc) {
    return symm(native_call(__func__, h), HERMITIAN, side, uplo, m, n, alpha, a, lda, b, ldb, beta,
                c, ldc);
}

EXPORTED void CBLAS_NAME(hemm)(int order, int side, int uplo, blas_int m, blas_int n,
                               cblas_scalar alpha, const scalar *a, blas_int lda, const scalar *b,
                               blas_int ldb, cblas_scalar beta, scalar *c, blas_int ldc) {
    symm(cblas_call(__func__, order), HERMITIAN, from_cblas(SIDE, side), from_cblas(UPLO, uplo), m,
         n, ADDRESS_OF(alpha), a, lda, b, ldb, ADDRESS_OF(beta), c, ldc);
}

EXPORTED void FORTRAN_NAME(hemm)(const char *side, const char *uplo, const blas_int *m,
                                 const blas_int *n, const scalar *alpha, const scalar *a,
                                 const blas_int *lda, const scalar *b, const blas_int *ldb,
                                 const scalar *beta, scalar *c, const blas_int *ldc) {
    symm(fortran_call(__func__), HERMITIAN, from_letter(SIDE, side), from_letter(UPLO, uplo), *m,
         *n, alpha, a, *lda, b, *ldb, beta, c, *ldc);
}
#endif
