#include "formats.h"

#include "harness/must.h"

#include <float.h>
#include <math.h>
#include <string.h>

const struct format formats[FORMATS] = {
    [TSR_F32] = {"f32", 32, 23, 127, 0x7f800000, 0x7fa00000, FLT_MAX, 0x1p128},
    [TSR_F16] = {"f16", 16, 10, 15, 0x7c00, 0x7d00, 65504, 65536},
    [TSR_BF16] = {"bf16", 16, 7, 127, 0x7f80, 0x7fa0, 0x1.fep127, 0x1p128},
    [TSR_I32] = {"i32", 32, .largest = INT32_MAX},
    [TSR_I8] = {"i8", 8, .largest = INT8_MAX},
    [TSR_E4M3] = {"e4m3", 8, 3, 7, 0, 0x7f, 448, 480},
    [TSR_E5M2] = {"e5m2", 8, 2, 15, 0x7c, 0x7d, 57344, 65536},
    [TSR_HIF8] = {"hif8", 8, 0, 0, 0x6f, 0x80, 32768, 49152},
    [TSR_E8M0] = {"e8m0", 8, 0, 127, 0, 0xff, 0x1p127, 0x1p128},
    [TSR_E2M1] = {"e2m1", 4, 1, 1, 0, 0, 6, 8},
    [TSR_E1M2] = {"e1m2", 4, 2, 1, 0, 0, 1.75, 2},
};

/* A prefix gives the exponent's width. The exponent is a sign, and a magnitude less its top 1. */
static double hif8_magnitude(int code) {
    if (code < 8) return code ? ldexp(1, code - 23) : 0;
    const int width = code >> 5 ? (code >> 5) + 1 : code >> 4;
    const int mantissa = width < 3 ? 3 : 5 - width;
    const int field = (code >> mantissa) % (1 << width), top = (1 << width) / 2;
    const int exponent = field < top ? top + field : -field;
    return ldexp((1 << mantissa) + code % (1 << mantissa), exponent - mantissa);
}

static double defined_value(tsr_type type, int code) {
    const struct format *f = &formats[type];
    if (f->nan && code == (int)f->nan) return NAN;
    if (type == TSR_E8M0) return ldexp(1, code - f->bias);
    const int sign = 1 << (f->bits - 1), one = 1 << f->mantissa, size = code % sign;
    if (type == TSR_I8) return size - (code & sign);
    double value = type == TSR_HIF8 ? hif8_magnitude(size)
                   : size < one     ? ldexp(size, 1 - f->bias - f->mantissa)
                                    : ldexp(one + size % one, size / one - f->bias - f->mantissa);
    if (value > f->largest) value = size == (int)f->inf ? INFINITY : NAN;
    return code & sign ? -value : value;
}

double value_of_code(tsr_type type, uint32_t code) {
    static double *values[FORMATS];
    if (type == TSR_I32) return (int32_t)code;
    if (type == TSR_F32) {
        float value;
        memcpy(&value, &code, sizeof value);
        return value;
    }
    if (!values[type]) {
        values[type] = must_allocate(1 << formats[type].bits, sizeof(double));
        for (int c = 0; c < 1 << formats[type].bits; c++) values[type][c] = defined_value(type, c);
    }
    return values[type][code];
}

bool codes_agree(tsr_type type, uint32_t one, uint32_t other) {
    return one == other || (isnan(value_of_code(type, one)) && isnan(value_of_code(type, other)));
}

static int by_value(const void *one, const void *other) {
    const struct rung *a = one, *b = other;
    return (a->value > b->value) - (a->value < b->value);
}

const struct ladder *ladder_of(tsr_type type) {
    static struct ladder ladders[FORMATS];
    struct ladder *l = &ladders[type];
    if (l->count) return l;
    l->rungs = must_allocate(1 << formats[type].bits, sizeof *l->rungs);
    for (uint32_t code = 0; code < 1U << formats[type].bits; code++) {
        const double value = value_of_code(type, code);
        if (isfinite(value) && !signbit(value)) l->rungs[l->count++] = (struct rung){value, code};
    }
    qsort(l->rungs, l->count, sizeof *l->rungs, by_value);
    l->rungs[l->count] = (struct rung){formats[type].beyond, l->rungs[l->count - 1].code + 1};
    l->count++;
    return l;
}

static const struct rung *nearest_rung(tsr_type type, double size) {
    const struct ladder *l = ladder_of(type);
    const struct rung *below = l->rungs;
    for (int64_t gaps = l->count - 1; gaps > 1; gaps -= gaps / 2)
        below += below[gaps / 2].value <= size ? gaps / 2 : 0;
    const double middle = (below[0].value + below[1].value) / 2;
    const bool tie_goes_up = type == TSR_HIF8 || type == TSR_E8M0 || below->code % 2;
    return below + (size > middle || (size == middle && tie_goes_up));
}

uint32_t code_of_value(tsr_type type, double value, tsr_overflow overflow) {
    const struct format *f = &formats[type];
    if (isnan(value) || (type == TSR_E8M0 && value <= 0)) return f->nan;
    if (type == TSR_I32 || type == TSR_I8)
        return (int64_t)rint(fmax(fmin(value, f->largest), -f->largest - 1)) &
               (((int64_t)1 << f->bits) - 1);
    const bool saturates = !f->nan || overflow == TSR_OVERFLOW_SATURATE;
    const double size = saturates && fabs(value) > f->largest ? f->largest : fabs(value);
    uint32_t code = 0;
    if (type == TSR_F32) {
        memcpy(&code, &(float){(float)size}, sizeof code);
    } else {
        const struct rung *nearest = nearest_rung(type, size);
        code = nearest->value <= f->largest ? nearest->code : f->inf ? f->inf : f->nan;
    }
    return signbit(value) && !(type == TSR_HIF8 && code == 0) ? code | 1U << (f->bits - 1) : code;
}
