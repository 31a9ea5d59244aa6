/* insert, extract and copy */
#include "api/tile/tile.h"

static bool check_arguments(tsr_handle h, const char *routine, const tsr_tile *dst,
                            const tsr_tile *src, int64_t row, int64_t col, tsr_overflow overflow) {
    if (logs_calls(h))
        tsri_print_line("%s dst=%s src=%s row=%" PRId64 " col=%" PRId64, routine,
                        tsri_tile_in_words(dst).text, tsri_tile_in_words(src).text, row, col);
    return tsri_check_tile(routine, "dst", dst) && tsri_check_tile(routine, "src", src) &&
           check_overflow(routine, "overflow", overflow);
}

static tsr_status move(tsr_handle h, const char *routine, region to, region from,
                       tsr_overflow overflow) {
    if (!tsri_check_bounds(routine, to) || !tsri_check_bounds(routine, from))
        return TSR_INVALID_ARGUMENT;
    if (is_empty(to)) return TSR_SUCCESS;
    if (!tsri_check_data(routine, to) || !tsri_check_input(routine, from, to))
        return TSR_INVALID_ARGUMENT;
    return tiles_of(h)->move(h, &(tile_move){to.rows, to.cols, tsri_view_of(to), tsri_view_of(from),
                                             overflow == TSR_OVERFLOW_SATURATE, routine});
}

tsr_status tsr_tile_insert(tsr_handle h, const tsr_tile *dst, int64_t row, int64_t col,
                           const tsr_tile *src, tsr_overflow overflow) {
    if (!check_arguments(h, __func__, dst, src, row, col, overflow)) return TSR_INVALID_ARGUMENT;
    return move(h, __func__, (region){"dst", dst, row, col, src->rows, src->cols},
                all_of("src", src), overflow);
}

tsr_status tsr_tile_extract(tsr_handle h, const tsr_tile *dst, const tsr_tile *src, int64_t row,
                            int64_t col, tsr_overflow overflow) {
    if (!check_arguments(h, __func__, dst, src, row, col, overflow)) return TSR_INVALID_ARGUMENT;
    return move(h, __func__, all_of("dst", dst),
                (region){"src", src, row, col, dst->rows, dst->cols}, overflow);
}

tsr_status tsr_tile_copy(tsr_handle h, const tsr_tile *dst, const tsr_tile *src,
                         tsr_overflow overflow) {
    if (!check_arguments(h, __func__, dst, src, 0, 0, overflow) ||
        !tsri_check_shape(__func__, "dst", dst, src->rows, src->cols, "like src"))
        return TSR_INVALID_ARGUMENT;
    return move(h, __func__, all_of("dst", dst), all_of("src", src), overflow);
}
