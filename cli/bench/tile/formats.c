#include "formats.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* clang-format off */
const struct format formats[FORMAT_COUNT] = {
    {"f32",        TSR_F32,  32, 0,  0,  FLT_MAX,   "float32",        TSR_F32,  false, false},
    {"f16",        TSR_F16,  16, 10, 15, 65504,     "float16",        TSR_F16,  false, false},
    {"bf16",       TSR_BF16, 16, 0,  0,  FLT_MAX,   "bfloat16",       TSR_BF16, true,  false},
    {"i32",        TSR_I32,  32, 0,  0,  INT32_MAX, "int32",          TSR_I32,  false, false},
    {"i8",         TSR_I8,   8,  0,  0,  INT8_MAX,  "int8",           TSR_I8,   false, false},
    {"e4m3",       TSR_E4M3, 8,  3,  7,  448,       "float8_e4m3fn",  TSR_E4M3, true,  false},
    {"e5m2",       TSR_E5M2, 8,  2,  15, 57344,     "float8_e5m2",    TSR_E5M2, true,  false},
    {"hif8",       TSR_HIF8, 8,  0,  0,  32768,     "float8_e4m3fn",  TSR_E4M3, false, false},
    {"e8m0",       TSR_E8M0, 8,  0,  0,  0x1p127,   "float8_e8m0fnu", TSR_E8M0, true,  false},
    {"e2m1",       TSR_E2M1, 4,  1,  1,  6,         "float4_e2m1fn",  TSR_E2M1, true,  false},
    {"e1m2",       TSR_E1M2, 4,  2,  1,  1.75,      "float4_e2m1fn",  TSR_E2M1, false, false},
    {"mxfp8",      TSR_E4M3, 8,  3,  7,  448,       .has_scales = true},
    {"mxfp8_e5m2", TSR_E5M2, 8,  2,  15, 57344,     .has_scales = true},
    {"mxfp4",      TSR_E2M1, 4,  1,  1,  6,         .has_scales = true},
};
/* clang-format on */

const char *const layout_names[LAYOUT_COUNT] = {"ND", "DN", "NZ", "ZN", "ZZ2"};

bool is_integer(const struct format *format) {
    return format->type == TSR_I8 || format->type == TSR_I32;
}

/* A prefix says how many digits the exponent has. They hold its sign, and imply a leading one. */
static double hif8_magnitude(int code) {
    if (code < 8) return code ? ldexp(1, code - 23) : 0;
    int digits = code >= 32 ? (code >> 5) + 1 : code >> 4, width = digits > 2 ? 5 - digits : 3;
    int field = (code >> width) % (1 << digits), top = (1 << digits) / 2;
    return ldexp((1 << width) + code % (1 << width), (field & top ? -field : field + top) - width);
}

static double minifloat_magnitude(const struct format *format, int code) {
    int one = 1 << format->mantissa, exponent = code >> format->mantissa;
    int64_t steps = exponent ? (int64_t)(one + code % one) << (exponent - 1) : code;
    return (double)steps / (one << (format->bias - 1));
}

double value_of(const struct format *format, uint32_t code) {
    uint32_t sign = 1U << (format->bits - 1), high = code << (32 - format->bits);
    if (is_integer(format)) return (double)(code & (sign - 1)) - (code & sign);
    if (format->type == TSR_E8M0) return code == 0xff ? NAN : ldexp(1, (int)code - 127);
    if (format->type == TSR_F32 || format->type == TSR_BF16) {
        float value;
        memcpy(&value, &high, sizeof value);
        return isfinite(value) ? value : NAN;
    }
    int rest = (int)(code & (sign - 1));
    bool hif8 = format->type == TSR_HIF8;
    double size = hif8 ? hif8_magnitude(rest) : minifloat_magnitude(format, rest);
    if (size > format->largest || (hif8 && code == sign)) return NAN;
    return code & sign ? -size : size;
}
