/* To block-scaled form, and back. */
#include "api/tile/tile.h"

/* Logs the call too. */
static bool check_arguments(tsr_handle h, const char *routine, const tsr_tile *dst,
                            const tsr_tile *src, const tsr_tile *scales, tsr_axis axis) {
    bool by_rows = axis == TSR_ALONG_ROWS;
    if (logs_calls(h))
        tsri_print_line("%s dst=%s src=%s scales=%s axis=%s", routine, tsri_tile_in_words(dst).text,
                        tsri_tile_in_words(src).text, tsri_tile_in_words(scales).text,
                        by_rows ? "rows" : "columns");
    return tsri_check_tile(routine, "dst", dst) && tsri_check_tile(routine, "src", src) &&
           tsri_check_shape(routine, "dst", dst, src->rows, src->cols, "like src") &&
           check_choice(routine, "axis", axis, "TSR_ALONG_ROWS or TSR_ALONG_COLUMNS") &&
           tsri_check_scales(routine, "scales", scales, by_rows ? src->rows : src->cols,
                             by_rows ? src->cols : src->rows);
}

static bool check_element_type(const char *routine, const char *name, tsr_type type) {
    return type == TSR_E4M3 || type == TSR_E5M2 || type == TSR_E2M1 ||
           REFUSE_IN(routine, "%s.type is %s, must be e4m3, e5m2 or e2m1", name,
                     tsri_type_name(type));
}

/* Blocks along the columns are those along the rows of the transpose. The scales have a row for
 * each line of blocks either way, so they are not transposed. */
static block_scaling view_of_scaling(const char *routine, region values, region elements,
                                     region scales, tsr_axis axis) {
    block_scaling s = {.rows = values.rows,
                       .columns = values.cols,
                       .values = tsri_view_of(values),
                       .elements = tsri_view_of(elements),
                       .scales = tsri_view_of(scales),
                       .routine = routine};
    if (axis == TSR_ALONG_COLUMNS) {
        s.rows = values.cols;
        s.columns = values.rows;
        s.values = view_transposed(s.values);
        s.elements = view_transposed(s.elements);
    }
    return s;
}

tsr_status tsr_tile_quantize(tsr_handle h, const tsr_tile *dst, const tsr_tile *scales,
                             const tsr_tile *src, tsr_axis axis, tsr_scale_rule rule) {
    if (!check_arguments(h, __func__, dst, src, scales, axis) ||
        !check_element_type(__func__, "dst", dst->type) ||
        !check_choice(__func__, "rule", rule, "TSR_SCALE_FLOOR or TSR_SCALE_CEIL"))
        return TSR_INVALID_ARGUMENT;
    region to = all_of("dst", dst);
    region from = all_of("src", src);
    region factors = all_of("scales", scales);
    if (is_empty(to)) return TSR_SUCCESS;
    /* The scales are a second output, so all three must lie apart. */
    if (!tsri_check_data(__func__, to) || !tsri_check_input(__func__, factors, to) ||
        !tsri_check_input(__func__, from, to) || !tsri_check_input(__func__, from, factors))
        return TSR_INVALID_ARGUMENT;
    block_scaling s = view_of_scaling(__func__, from, to, factors, axis);
    s.avoids_clipping = rule == TSR_SCALE_CEIL;
    return RUN_ON_TILES(h, __func__, quantize, &s);
}

tsr_status tsr_tile_dequantize(tsr_handle h, const tsr_tile *dst, const tsr_tile *src,
                               const tsr_tile *scales, tsr_axis axis, tsr_overflow overflow) {
    if (!check_arguments(h, __func__, dst, src, scales, axis) ||
        !check_element_type(__func__, "src", src->type) ||
        !check_overflow(__func__, "overflow", overflow))
        return TSR_INVALID_ARGUMENT;
    region to = all_of("dst", dst);
    region from = all_of("src", src);
    region factors = all_of("scales", scales);
    if (is_empty(to)) return TSR_SUCCESS;
    if (!tsri_check_data(__func__, to) || !tsri_check_input(__func__, from, to) ||
        !tsri_check_input(__func__, factors, to))
        return TSR_INVALID_ARGUMENT;
    block_scaling s = view_of_scaling(__func__, to, from, factors, axis);
    s.saturates = overflow == TSR_OVERFLOW_SATURATE;
    return RUN_ON_TILES(h, __func__, dequantize, &s);
}
