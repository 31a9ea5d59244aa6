/* insert, extract and copy, which are all one move between two regions, and fill. */
#include "api/tile/tile.h"
#include "runtime/float_modes.h"
#include "tile/doubles.h"

#include "tile/formats.h"

/* Logs the call too. */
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
    tile_move checked = {.rows = to.rows,
                         .columns = to.cols,
                         .to = tsri_view_of(to),
                         .from = tsri_view_of(from),
                         .saturates = overflow == TSR_OVERFLOW_SATURATE,
                         .routine = routine};
    return RUN_ON_TILES(h, routine, move, &checked);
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

/* Out of line and through memory, so that its arithmetic stays between the changes of mode. */
static __attribute__((noinline)) void convert(tsr_type type, const double *value, uint32_t *code) {
    if (type == TSR_I32)
        *code = nearest_i32(*value);
    else
        *code = encode(type, f32_bound_for(type, *value), false);
}

tsr_status tsr_tile_fill(tsr_handle h, const tsr_tile *dst, double value, tsr_fill_part part) {
    if (logs_calls(h))
        tsri_print_line("%s dst=%s value=%g", __func__, tsri_tile_in_words(dst).text, value);
    if (!tsri_check_tile(__func__, "dst", dst) ||
        !check_choice(__func__, "part", part, "TSR_FILL_VALID or TSR_FILL_BUFFER"))
        return TSR_INVALID_ARGUMENT;
    tsr_tile filled = *dst;
    if (part == TSR_FILL_BUFFER) {
        int64_t elements = tsri_buffer_elements(dst);
        if (bits_of(dst->type) < 8) elements += elements % 2; /* to the end of the last byte */
        filled = one_row(dst->data, dst->type, elements);
    }
    region to = all_of("dst", &filled);
    if (is_empty(to)) return TSR_SUCCESS;
    if (!tsri_check_data(__func__, to)) return TSR_INVALID_ARGUMENT;
    tile_fill fill = {to.rows, to.cols, tsri_view_of(to), .routine = __func__};
    float_modes callers = enter_standard_modes();
    convert(dst->type, &value, &fill.code);
    restore_modes(callers);
    return RUN_ON_TILES(h, __func__, fill, &fill);
}
