/* Stands between the command and the library, and spoils zgeam and every tile call but extract. */
#include <tessera.h>

__typeof__(tsr_tile_insert) __real_tsr_tile_insert, __wrap_tsr_tile_insert;
__typeof__(tsr_tile_copy) __real_tsr_tile_copy, __wrap_tsr_tile_copy;
__typeof__(tsr_tile_quantize) __real_tsr_tile_quantize, __wrap_tsr_tile_quantize;
__typeof__(tsr_tile_dequantize) __real_tsr_tile_dequantize, __wrap_tsr_tile_dequantize;
__typeof__(tsr_tile_matmul) __real_tsr_tile_matmul, __wrap_tsr_tile_matmul;
__typeof__(tsr_zgeam) __real_tsr_zgeam, __wrap_tsr_zgeam;

/* B is not conjugated. */
tsr_status __wrap_tsr_zgeam(tsr_handle h, tsr_op transa, tsr_op transb, int64_t m, int64_t n,
                            const tsr_cdouble *alpha, const tsr_cdouble *a, int64_t lda,
                            const tsr_cdouble *beta, const tsr_cdouble *b, int64_t ldb,
                            tsr_cdouble *c, int64_t ldc) {
    if (transb == TSR_CONJ_TRANS) transb = TSR_TRANS;
    return __real_tsr_zgeam(h, transa, transb, m, n, alpha, a, lda, beta, b, ldb, c, ldc);
}

/* The last row is left out. */
tsr_status __wrap_tsr_tile_insert(tsr_handle h, const tsr_tile *dst, int64_t row, int64_t col,
                                  const tsr_tile *src, tsr_overflow overflow) {
    tsr_tile shorter = *src;
    shorter.rows--;
    return __real_tsr_tile_insert(h, dst, row, col, &shorter, overflow);
}

/* The first element is off by one code. */
tsr_status __wrap_tsr_tile_copy(tsr_handle h, const tsr_tile *dst, const tsr_tile *src,
                                tsr_overflow overflow) {
    tsr_status status = __real_tsr_tile_copy(h, dst, src, overflow);
    *(unsigned char *)dst->data ^= 1;
    return status;
}

/* The scales follow the other rule. */
tsr_status __wrap_tsr_tile_quantize(tsr_handle h, const tsr_tile *dst, const tsr_tile *scales,
                                    const tsr_tile *src, tsr_axis axis, tsr_scale_rule rule) {
    rule = rule == TSR_SCALE_FLOOR ? TSR_SCALE_CEIL : TSR_SCALE_FLOOR;
    return __real_tsr_tile_quantize(h, dst, scales, src, axis, rule);
}

/* The call is refused, since its scales suit the other axis. */
tsr_status __wrap_tsr_tile_dequantize(tsr_handle h, const tsr_tile *dst, const tsr_tile *src,
                                      const tsr_tile *scales, tsr_axis axis,
                                      tsr_overflow overflow) {
    axis = axis == TSR_ALONG_ROWS ? TSR_ALONG_COLUMNS : TSR_ALONG_ROWS;
    return __real_tsr_tile_dequantize(h, dst, src, scales, axis, overflow);
}

/* An integer sum is off by one, and any other lacks its last term. */
tsr_status __wrap_tsr_tile_matmul(tsr_handle h, const tsr_tile *c, const tsr_tile *a,
                                  const tsr_tile *b, const tsr_matmul_options *options) {
    tsr_tile x = *a, y = *b;
    if (c->type != TSR_I32) y.rows = --x.cols;
    tsr_status status = __real_tsr_tile_matmul(h, c, &x, &y, options);
    if (c->type == TSR_I32) ++*(int32_t *)c->data;
    return status;
}
