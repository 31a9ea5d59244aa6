/* Stands between the command and the library. With MOCK_SPOILS_TESSERA, two calls go wrong. */
#include <stdlib.h>
#include <tessera.h>

__typeof__(tsr_dtrmv) __real_tsr_dtrmv, __wrap_tsr_dtrmv;
__typeof__(tsr_tile_copy) __real_tsr_tile_copy, __wrap_tsr_tile_copy;

/* Order 40 is off in an eleventh decimal, and any other is refused. */
tsr_status __wrap_tsr_dtrmv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                            const double *a, int64_t lda, double *x, int64_t incx) {
    if (!getenv("MOCK_SPOILS_TESSERA"))
        return __real_tsr_dtrmv(h, uplo, trans, diag, n, a, lda, x, incx);

    tsr_status status = __real_tsr_dtrmv(h, uplo, trans, diag, n, a, lda, x, n == 40 ? incx : 0);
    if (status != TSR_SUCCESS) return status;
    double middle;
    status = tsr_download(h, &middle, &x[n / 2], sizeof middle);
    if (status != TSR_SUCCESS) return status;
    middle += 1e-11;
    return tsr_upload(h, &x[n / 2], &middle, sizeof middle);
}

/* Nothing is copied. */
tsr_status __wrap_tsr_tile_copy(tsr_handle h, const tsr_tile *dst, const tsr_tile *src,
                                tsr_overflow overflow) {
    if (getenv("MOCK_SPOILS_TESSERA")) return TSR_SUCCESS;
    return __real_tsr_tile_copy(h, dst, src, overflow);
}
