/* trmv and tbmv: y = op(A) x, with A triangular, in full, band or diagonal-major storage. */
#include "api/check.h"

#include <stdio.h>

typedef enum { FULL, BAND, DIAGONALS } storage;

INLINE matrix triangle_view(call c, storage form, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                            int64_t n, int64_t k, const scalar *a, int64_t lda) {
    bool lower = stores_lower(c, uplo);
    bool unit = diag == TSR_UNIT;
    int64_t beside_diagonal = form == FULL ? n - 1 : min(k, n - 1);
    int64_t to_diagonal = form == FULL || lower || !a ? 0 : form == BAND ? k : k * lda;
    return (matrix){
        .base = to_diagonal ? a + to_diagonal : a,
        .step = form == BAND ? lda - 1 : lda,
        .below = lower ? beside_diagonal : -unit,
        .above = lower ? -unit : beside_diagonal,
        .structure = TRIANGULAR,
        .lower = lower,
        .unit = unit,
        .by_diagonals = form == DIAGONALS,
        .transposed = (trans != TSR_NO_TRANS) != by_rows(c),
        .conjugated = trans == TSR_CONJ_TRANS,
    };
}

INLINE footprint triangle_footprint(storage form, int64_t n, int64_t k, const scalar *a,
                                    int64_t lda) {
    int64_t diagonals = min(k, INT64_MAX - 1) + 1; /* too many either way */
    return matrix_footprint("a", a, form == BAND ? diagonals : n, form == DIAGONALS ? diagonals : n,
                            lda);
}

INLINE void log_trmv(call c, storage form, bool into, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                     int64_t n, int64_t k, int64_t lda, int64_t incx, int64_t incy) {
    if (!logs_calls(c.handle)) return;
    char k_text[24] = "";
    char incy_text[28] = "";
    if (form != FULL) (void)snprintf(k_text, sizeof k_text, " k=%" PRId64, k);
    if (into) (void)snprintf(incy_text, sizeof incy_text, " incy=%" PRId64, incy);
    LOG_CALL(c, "uplo=%c trans=%c diag=%c n=%" PRId64 "%s lda=%" PRId64 " incx=%" PRId64 "%s",
             letter_of(UPLO, uplo), letter_of(TRANS, trans), letter_of(DIAG, diag), n, k_text, lda,
             incx, incy_text);
}

/* Without `into`, y is x. Full storage has no k. */
INLINE tsr_status trmv(call c, storage form, bool into, tsr_uplo uplo, tsr_op trans, tsr_diag diag,
                       int64_t n, int64_t k, const scalar *a, int64_t lda, const scalar *x,
                       int64_t incx, scalar *y, int64_t incy) {
    log_trmv(c, form, into, uplo, trans, diag, n, k, lda, incx, incy);

    int lda_position = form == FULL ? 6 : 7;
    if (!(check_order(c) && check_flag(c, 1, UPLO, uplo) && check_flag(c, 2, TRANS, trans) &&
          check_flag(c, 3, DIAG, diag) && check_size(c, 4, "n", n) && check_size(c, 5, "k", k) &&
          (form == BAND ? check_leading(c, lda_position, "lda", lda, "k + 1", (uint64_t)k + 1)
                        : check_leading(c, lda_position, "lda", lda, "n", n)) &&
          check_increment(c, lda_position + 2, "incx", incx) &&
          check_increment(c, lda_position + 4, "incy", incy)))
        return TSR_INVALID_ARGUMENT;
    if (n == 0) return TSR_SUCCESS;

    bool identity = diag == TSR_UNIT && (n == 1 || (form != FULL && k == 0));
    if (c.entrance == NATIVE) {
        footprint output = vector_footprint(into ? "y" : "x", y, n, incy);
        if (!(check_operand(c, output) &&
              (identity || check_input(c, triangle_footprint(form, n, k, a, lda), into, output)) &&
              (!into || check_input(c, vector_footprint("x", x, n, incx), into, output))))
            return TSR_INVALID_ARGUMENT;
    }

    matvec product = {
        .m = n,
        .n = n,
        .a = triangle_view(c, form, uplo, trans, diag, n, k, identity ? NULL : a, lda),
        .x = reading(x, n, incx),
        .z = writing(y, n, incy),
        .routine = c.name,
    };
    return RUN(c, matvec, &product);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(trmv)(tsr_handle h, tsr_uplo uplo, tsr_op trans,
                                            tsr_diag diag, int64_t n, const scalar *a, int64_t lda,
                                            scalar *x, int64_t incx) {
    return trmv(native_call(__func__, h), FULL, false, uplo, trans, diag, n, 0, a, lda, x, incx, x,
                incx);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(trmv_into)(tsr_handle h, tsr_uplo uplo, tsr_op trans,
                                                 tsr_diag diag, int64_t n, const scalar *a,
                                                 int64_t lda, const scalar *x, int64_t incx,
                                                 scalar *y, int64_t incy) {
    return trmv(native_call(__func__, h), FULL, true, uplo, trans, diag, n, 0, a, lda, x, incx, y,
                incy);
}

EXPORTED void CBLAS_NAME(trmv)(int order, int uplo, int trans, int diag, blas_int n,
                               const scalar *a, blas_int lda, scalar *x, blas_int incx) {
    trmv(cblas_call(__func__, order), FULL, false, from_cblas(UPLO, uplo), from_cblas(TRANS, trans),
         from_cblas(DIAG, diag), n, 0, a, lda, x, incx, x, incx);
}

EXPORTED void FORTRAN_NAME(trmv)(const char *uplo, const char *trans, const char *diag,
                                 const blas_int *n, const scalar *a, const blas_int *lda, scalar *x,
                                 const blas_int *incx) {
    trmv(fortran_call(__func__), FULL, false, from_letter(UPLO, uplo), from_letter(TRANS, trans),
         from_letter(DIAG, diag), *n, 0, a, *lda, x, *incx, x, *incx);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(tbmv)(tsr_handle h, tsr_uplo uplo, tsr_op trans,
                                            tsr_diag diag, int64_t n, int64_t k, const scalar *a,
                                            int64_t lda, scalar *x, int64_t incx) {
    return trmv(native_call(__func__, h), BAND, false, uplo, trans, diag, n, k, a, lda, x, incx, x,
                incx);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(tbmv_into)(tsr_handle h, tsr_uplo uplo, tsr_op trans,
                                                 tsr_diag diag, int64_t n, int64_t k,
                                                 const scalar *a, int64_t lda, const scalar *x,
                                                 int64_t incx, scalar *y, int64_t incy) {
    return trmv(native_call(__func__, h), BAND, true, uplo, trans, diag, n, k, a, lda, x, incx, y,
                incy);
}

NATIVE_LINKAGE tsr_status NATIVE_NAME(tbmv_dia)(tsr_handle h, tsr_uplo uplo, tsr_op trans,
                                                tsr_diag diag, int64_t n, int64_t k,
                                                const scalar *a, int64_t lda, const scalar *x,
                                                int64_t incx, scalar *y, int64_t incy) {
    return trmv(native_call(__func__, h), DIAGONALS, true, uplo, trans, diag, n, k, a, lda, x, incx,
                y, incy);
}

EXPORTED void CBLAS_NAME(tbmv)(int order, int uplo, int trans, int diag, blas_int n, blas_int k,
                               const scalar *a, blas_int lda, scalar *x, blas_int incx) {
    trmv(cblas_call(__func__, order), BAND, false, from_cblas(UPLO, uplo), from_cblas(TRANS, trans),
         from_cblas(DIAG, diag), n, k, a, lda, x, incx, x, incx);
}

EXPORTED void FORTRAN_NAME(tbmv)(const char *uplo, const char *trans, const char *diag,
                                 const blas_int *n, const blas_int *k, const scalar *a,
                                 const blas_int *lda, scalar *x, const blas_int *incx) {
    trmv(fortran_call(__func__), BAND, false, from_letter(UPLO, uplo), from_letter(TRANS, trans),
         from_letter(DIAG, diag), *n, *k, a, *lda, x, *incx, x, *incx);
}
