#include "formats.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
const struct ref_format ref_formats[REF_FORMATS] = {
    /*            name    bits mantissa bias inf         nan         largest    beyond */
    [TSR_F32]  = {"f32",  32,  23,      127, 0x7f800000, 0x7fa00000, FLT_MAX,   0x1p128},
    [TSR_F16]  = {"f16",  16,  10,      15,  0x7c00,     0x7d00,     65504,     65536},
    [TSR_BF16] = {"bf16", 16,  7,       127, 0x7f80,     0x7fa0,     0x1.fep127, 0x1p128},
    [TSR_I32]  = {"i32",  32,  0,       0,   0,          0,          INT32_MAX, 0},
    [TSR_I8]   = {"i8",   8,   0,       0,   0,          0,          INT8_MAX,  0},
    [TSR_E4M3] = {"e4m3", 8,   3,       7,   0,          0x7f,       448,       480},
    [TSR_E5M2] = {"e5m2", 8,   2,       15,  0x7c,       0x7d,       57344,     65536},
    [TSR_HIF8] = {"hif8", 8,   0,       0,   0x6f,       0x80,       32768,     49152},
    [TSR_E8M0] = {"e8m0", 8,   0,       127, 0,          0xff,       0x1p127,   0x1p128},
    [TSR_E2M1] = {"e2m1", 4,   1,       1,   0,          0,          6,         8},
    [TSR_E1M2] = {"e1m2", 4,   2,       1,   0,          0,          1.75,      2},
};
/* clang-format on */

/* Tables are on the heap, so that `tessera run` starts under a low limit on data. */
static void *new_table(size_t count, size_t element_bytes) {
    void *table = calloc(count, element_bytes);
    if (!table) abort();
    return table;
}

/* ---- From codes to numbers ---- */

/* The code is without its sign. Its prefix gives the exponent's width, and the exponent is a sign
 * and a magnitude that lacks its leading 1. The eight least codes are 0 and powers of two. */
static double hif8_magnitude(int code) {
    if (code < 8) return code ? ldexp(1, code - 23) : 0;
    const int width = code >> 5 ? (code >> 5) + 1 : code >> 4;
    const int mantissa = width < 3 ? 3 : 5 - width;
    const int field = (code >> mantissa) % (1 << width);
    const int top = (1 << width) / 2;
    const int exponent = field < top ? top + field : -field;
    return ldexp((1 << mantissa) + code % (1 << mantissa), exponent - mantissa);
}

/* The code is without its sign: an exponent and a mantissa, as in IEEE 754. */
static double ieee_magnitude(const struct ref_format *f, int code) {
    const int one = 1 << f->mantissa;
    const int exponent = code / one;
    if (exponent == 0) return ldexp(code, 1 - f->bias - f->mantissa);
    return ldexp(one + code % one, exponent - f->bias - f->mantissa);
}

static double defined_value(tsr_type type, int code) {
    const struct ref_format *f = &ref_formats[type];
    if (f->nan && code == (int)f->nan) return NAN;
    if (type == TSR_E8M0) return ldexp(1, code - f->bias);
    const int sign = 1 << (f->bits - 1);
    const int rest = code % sign;
    if (type == TSR_I8) return rest - (code & sign);
    double size = type == TSR_HIF8 ? hif8_magnitude(rest) : ieee_magnitude(f, rest);
    if (size > f->largest) size = rest == (int)f->inf ? INFINITY : NAN;
    return code & sign ? -size : size;
}

static const double *tabulate_values(tsr_type type) {
    double *table = new_table((size_t)1 << ref_formats[type].bits, sizeof *table);
    for (int code = 0; code < 1 << ref_formats[type].bits; code++)
        table[code] = defined_value(type, code);
    return table;
}

double ref_value_of_code(tsr_type type, uint32_t code) {
    static const double *tables[REF_FORMATS];
    if (type == TSR_I32) return (int32_t)code;
    if (type == TSR_F32) {
        float value;
        memcpy(&value, &code, sizeof value);
        return value;
    }
    if (!tables[type]) tables[type] = tabulate_values(type);
    return tables[type][code & ((1U << ref_formats[type].bits) - 1)];
}

bool ref_codes_agree(tsr_type type, uint32_t one, uint32_t other) {
    return one == other ||
           (isnan(ref_value_of_code(type, one)) && isnan(ref_value_of_code(type, other)));
}

/* ---- From numbers to codes ---- */

static int by_value(const void *one, const void *other) {
    const struct ref_rung *a = one;
    const struct ref_rung *b = other;
    if (a->value == b->value) return 0;
    return a->value < b->value ? -1 : 1;
}

static struct ref_ladder build_ladder(tsr_type type) {
    assert(ref_formats[type].bits <= 16);
    struct ref_rung *rungs = new_table(((size_t)1 << ref_formats[type].bits) + 1, sizeof *rungs);
    int64_t count = 0;
    for (uint32_t code = 0; code < 1U << ref_formats[type].bits; code++) {
        const double value = ref_value_of_code(type, code);
        if (isfinite(value) && !signbit(value)) rungs[count++] = (struct ref_rung){value, code};
    }
    qsort(rungs, count, sizeof *rungs, by_value);
    rungs[count] = (struct ref_rung){ref_formats[type].beyond, rungs[count - 1].code + 1};
    return (struct ref_ladder){count + 1, rungs};
}

const struct ref_ladder *ref_ladder_of(tsr_type type) {
    static struct ref_ladder ladders[REF_FORMATS];
    if (!ladders[type].rungs) ladders[type] = build_ladder(type);
    return &ladders[type];
}

/* A tie goes to the even code, but away from zero in hif8 and e8m0. */
static const struct ref_rung *nearest_rung(tsr_type type, double size) {
    const struct ref_ladder *ladder = ref_ladder_of(type);
    const struct ref_rung *below = ladder->rungs;
    for (int64_t gaps = ladder->count - 1; gaps > 1; gaps -= gaps / 2)
        below += below[gaps / 2].value <= size ? gaps / 2 : 0;
    const double middle = (below[0].value + below[1].value) / 2;
    const bool tie_goes_up = type == TSR_HIF8 || type == TSR_E8M0 || below->code % 2;
    const bool goes_up = size > middle || (size == middle && tie_goes_up);
    return goes_up ? below + 1 : below;
}

static uint32_t code_of_magnitude(tsr_type type, double size) {
    const struct ref_format *f = &ref_formats[type];
    if (type == TSR_F32) {
        const float rounded = (float)size;
        uint32_t code;
        memcpy(&code, &rounded, sizeof code);
        return code;
    }
    const struct ref_rung *nearest = nearest_rung(type, size);
    if (nearest->value <= f->largest) return nearest->code;
    return f->inf ? f->inf : f->nan;
}

uint32_t ref_code_of_value(tsr_type type, double value, tsr_overflow overflow) {
    const struct ref_format *f = &ref_formats[type];
    if (isnan(value) || (type == TSR_E8M0 && value <= 0)) return f->nan;
    if (ref_is_integer(type)) {
        const double clamped = fmax(fmin(value, f->largest), -f->largest - 1);
        return (int64_t)rint(clamped) & (((int64_t)1 << f->bits) - 1);
    }
    const bool saturates = !f->nan || overflow == TSR_OVERFLOW_SATURATE;
    const double size = saturates && fabs(value) > f->largest ? f->largest : fabs(value);
    const uint32_t code = code_of_magnitude(type, size);
    /* In hif8, the code that would be -0 is NaN. */
    const bool has_sign = signbit(value) && !(type == TSR_HIF8 && code == 0);
    return has_sign ? code | 1U << (f->bits - 1) : code;
}

double ref_rounded(tsr_type type, double value, tsr_overflow overflow) {
    return ref_value_of_code(type, ref_code_of_value(type, value, overflow));
}

/* Conversion keeps the order, so a result lies between the converted ends of its interval. */
bool ref_may_round_to(tsr_type type, tsr_overflow overflow, double low, double high,
                      double result) {
    const double least = ref_rounded(type, low, overflow);
    const double most = ref_rounded(type, high, overflow);
    if (isnan(result)) return isnan(least) || isnan(most);
    return (isnan(least) ? low : least) <= result && result <= (isnan(most) ? high : most);
}
