/* Stands between the command and the library, and passes a CPU handle off as a GPU's. */
#include "mock.h"

#include <stdlib.h>
#include <tessera.h>

__typeof__(tsr_create_cuda) __wrap_tsr_create_cuda;
__typeof__(tsr_set_pointer_mode) __wrap_tsr_set_pointer_mode;
__typeof__(tsr_dtrmv) __real_tsr_dtrmv, __wrap_tsr_dtrmv;
__typeof__(tsr_tile_copy) __real_tsr_tile_copy, __wrap_tsr_tile_copy;

tsr_status __wrap_tsr_create_cuda(tsr_handle *h, int device) {
    return tsr_create(device < MOCK_DEVICES ? h : NULL);
}

tsr_status __wrap_tsr_set_pointer_mode(tsr_handle h,
                                       __attribute__((unused)) tsr_pointer_mode mode) {
    return h ? TSR_SUCCESS : TSR_INVALID_ARGUMENT;
}

/* On demand, order 40 is off in an eleventh decimal, and any other is refused. */
tsr_status __wrap_tsr_dtrmv(tsr_handle h, tsr_uplo uplo, tsr_op trans, tsr_diag diag, int64_t n,
                            const double *a, int64_t lda, double *x, int64_t incx) {
    if (!h) abort(); /* on a real GPU, the CPU would be given device pointers */
    bool spoilt = getenv("MOCK_SPOILS_TESSERA");
    tsr_status status =
        __real_tsr_dtrmv(h, uplo, trans, diag, n, a, lda, x, spoilt && n != 40 ? 0 : incx);
    if (spoilt) x[n / 2] += 1e-11;
    return status;
}

/* On demand, nothing is copied. */
tsr_status __wrap_tsr_tile_copy(tsr_handle h, const tsr_tile *dst, const tsr_tile *src,
                                tsr_overflow overflow) {
    if (!h) abort();
    if (getenv("MOCK_SPOILS_TESSERA")) return TSR_SUCCESS;
    return __real_tsr_tile_copy(h, dst, src, overflow);
}
