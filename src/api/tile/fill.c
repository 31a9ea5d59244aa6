#include "api/tile/tile.h"
#include "runtime/float_modes.h"
#include "tile/one_lane.h"

#include "tile/formats.h"

/* So that a narrower type rounds once, an inexact f32 is cut towards zero and made odd. */
static __attribute__((noinline)) void convert(tsr_type type, const double *given, uint32_t *code) {
    double value = *given;
    word x = as_word((float)value);
    if (type == TSR_I32) {
        *code = isnan(value) ? 0 : (int32_t)rint(fmin(fmax(value, INT32_MIN), INT32_MAX));
        return;
    }
    if (type != TSR_F32 && !isnan(value) && as_floats(x) != value)
        x = (x - (fabsf(as_floats(x)) > fabs(value))) | 1;
    *code = encode(type, x, false);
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
        if (bits_of(dst->type) < 8) elements += elements % 2;
        filled = (tsr_tile){dst->data, dst->type, TSR_ND, 1, elements, elements};
    }
    region to = all_of("dst", &filled);
    if (is_empty(to)) return TSR_SUCCESS;
    if (!tsri_check_data(__func__, to)) return TSR_INVALID_ARGUMENT;
    tile_fill fill = {to.rows, to.cols, tsri_view_of(to), .routine = __func__};
    float_modes callers = enter_standard_modes();
    convert(dst->type, &value, &fill.code);
    restore_modes(callers);
    return tiles_of(h)->fill(h, &fill);
}
