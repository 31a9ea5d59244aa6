#include "tiles.h"

const char *const ref_tile_layout_names[REF_TILE_LAYOUTS] = {"ND", "DN", "NZ", "ZN", "ZZ2"};

/* NZ and ZN are cut into pieces 32 bytes wide, and ZZ2 into pieces of 16 rows and 2 columns. */
enum { PIECE_BITS = 256, ZZ2_ROWS = 16, ZZ2_COLUMNS = 2 };

static int64_t round_up(int64_t n, int64_t unit) { return (n + unit - 1) / unit * unit; }

int64_t ref_pitch_width(const tsr_tile *tile) {
    if (tile->layout == TSR_NZ || tile->layout == TSR_ZN)
        return PIECE_BITS / ref_formats[tile->type].bits;
    return tile->layout == TSR_ZZ2 ? ZZ2_ROWS : 1;
}

int64_t ref_least_pitch(const tsr_tile *tile) {
    if (tile->layout == TSR_ZZ2) return round_up(tile->cols, ZZ2_COLUMNS);
    return ref_is_by_columns(tile->layout) ? tile->rows : tile->cols;
}

int64_t ref_tile_bytes(const tsr_tile *tile) {
    const int64_t across = ref_is_by_columns(tile->layout) ? tile->cols : tile->rows;
    const int64_t elements = round_up(across, ref_pitch_width(tile)) * tile->pitch;
    return (elements * ref_formats[tile->type].bits + 7) / 8;
}

static inline int64_t position_of(const tsr_tile *tile, int64_t i, int64_t j) {
    const int64_t pitch = tile->pitch;
    const int64_t width = ref_pitch_width(tile);
    switch (tile->layout) {
    case TSR_ND: return i * pitch + j;
    case TSR_DN: return j * pitch + i;
    case TSR_NZ: return (j / width * pitch + i) * width + j % width;
    case TSR_ZN: return (i / width * pitch + j) * width + i % width;
    default:
        return i / ZZ2_ROWS * ZZ2_ROWS * pitch + j / ZZ2_COLUMNS * ZZ2_ROWS * ZZ2_COLUMNS +
               i % ZZ2_ROWS * ZZ2_COLUMNS + j % ZZ2_COLUMNS;
    }
}

int64_t ref_first_bit(const tsr_tile *tile, int64_t i, int64_t j) {
    return position_of(tile, i, j) * ref_formats[tile->type].bits;
}

uint32_t ref_code_at(const tsr_tile *tile, int64_t i, int64_t j) {
    const int64_t at = position_of(tile, i, j);
    switch (ref_formats[tile->type].bits) {
    case 32: return ((const uint32_t *)tile->data)[at];
    case 16: return ((const uint16_t *)tile->data)[at];
    case 8: return ((const uint8_t *)tile->data)[at];
    default: {
        const uint8_t pair = ((const uint8_t *)tile->data)[at / 2];
        return at % 2 ? pair >> 4 : pair & 0x0f;
    }
    }
}

double ref_value_at(const tsr_tile *tile, int64_t i, int64_t j) {
    return ref_value_of_code(tile->type, ref_code_at(tile, i, j));
}

void ref_set_code(const tsr_tile *tile, int64_t i, int64_t j, uint32_t code) {
    const int64_t at = position_of(tile, i, j);
    switch (ref_formats[tile->type].bits) {
    case 32: ((uint32_t *)tile->data)[at] = code; break;
    case 16: ((uint16_t *)tile->data)[at] = code; break;
    case 8: ((uint8_t *)tile->data)[at] = code; break;
    default: {
        uint8_t *pair = (uint8_t *)tile->data + at / 2;
        const uint8_t nibble = code & 0x0f;
        *pair = at % 2 ? (*pair & 0x0f) | nibble << 4 : (*pair & 0xf0) | nibble;
    }
    }
}

double ref_scale_at(const tsr_tile *scales, tsr_axis axis, int64_t i, int64_t j) {
    if (!scales) return 1;
    if (axis == TSR_ALONG_ROWS) return ref_value_at(scales, i, j / REF_SCALE_BLOCK);
    return ref_value_at(scales, j, i / REF_SCALE_BLOCK);
}

/* NaN if the block has an element that is not finite. */
static double largest_in_block(const tsr_tile *tile, tsr_axis axis, int64_t i, int64_t j) {
    const bool along_row = axis == TSR_ALONG_ROWS;
    const int64_t first = (along_row ? j : i) / REF_SCALE_BLOCK * REF_SCALE_BLOCK;
    const int64_t length = along_row ? tile->cols : tile->rows;
    double largest = 0;
    for (int64_t at = first; at < first + REF_SCALE_BLOCK && at < length; at++) {
        const double x = along_row ? ref_value_at(tile, i, at) : ref_value_at(tile, at, j);
        if (!isfinite(x)) return NAN;
        largest = fmax(largest, fabs(x));
    }
    return largest;
}

uint32_t ref_scale_code(const tsr_tile *source, tsr_axis axis, int64_t i, int64_t j,
                        tsr_type quantized, tsr_scale_rule rule) {
    const struct ref_format *scale = &ref_formats[TSR_E8M0];
    const double most = largest_in_block(source, axis, i, j);
    if (isnan(most)) return scale->nan;
    if (most == 0) return 0;
    const double largest = ref_formats[quantized].largest;
    int power = ilogb(most) - ilogb(largest);
    if (rule == TSR_SCALE_CEIL && ldexp(largest, power) < most) power++;
    if (power < -scale->bias) return 0;
    return power > scale->bias ? scale->nan - 1 : (uint32_t)(power + scale->bias);
}

struct ref_sum ref_tile_dot(const tsr_tile *a, const tsr_tile *a_scales, const tsr_tile *b,
                            const tsr_tile *b_scales, int64_t i, int64_t j) {
    struct ref_sum sum = {.terms = a->cols};
    for (int64_t k = 0; k < a->cols; k++) {
        const double left = ref_value_at(a, i, k) * ref_scale_at(a_scales, TSR_ALONG_ROWS, i, k);
        const double right =
            ref_value_at(b, k, j) * ref_scale_at(b_scales, TSR_ALONG_COLUMNS, k, j);
        sum.re += (long double)left * right;
        sum.size += fabs(left * right);
    }
    return sum;
}
