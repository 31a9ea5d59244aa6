/* Each number format's conversions to and from f32, without branches. Include tile/one_lane.h or
 * simd/words.h first: the same formulas then serve a GPU's thread and a CPU's vector.
 *
 * A `word` holds an f32's bits, or a code in its low bits. The `size` of either is what is left
 * without the sign. Sizes compare as integers in the order of their values, with NaNs on top.
 *
 * Encoding and scaling need the standard floating-point modes, and may raise flags. Decoding a
 * float format needs neither. With `saturates`, what is too large becomes the largest finite
 * number. */
#pragma once

/* ---- f32 ---- */

#define SIGN_BIT 0x80000000U

enum {
    F32_MANTISSA = 23, /* bits */
    F32_BIAS = 127,
    F32_INF = 0x7f800000, /* which is also the mask of the exponent */
    F32_NAN = 0x7fc00000,
    F32_HALF_BINADE = 1 << (F32_MANTISSA - 1), /* Added to the bits of 2^e, this makes 1.5 * 2^e. */
};

PORTABLE word magnitude_of(word x) { return x & ~SIGN_BIT; }
PORTABLE condition is_nan(word x) { return is_above(magnitude_of(x), same(F32_INF)); }

/* The bits of 2^exponent. */
PORTABLE uint32_t power_of_two(int exponent) {
    return (uint32_t)(exponent + F32_BIAS) << F32_MANTISSA;
}

/* Inf becomes the largest number of its sign, whose bits are one less. */
PORTABLE word without_inf(word x) {
    return choose(is_equal(magnitude_of(x), same(F32_INF)), x - 1, x);
}

/* The size of a code of so many bits, with the sign of the f32 x. */
PORTABLE word with_sign_of(word x, int bits, word code) {
    return code | ((x & SIGN_BIT) >> (32 - bits));
}

/* The sign of a code of so many bits, in the place of an f32's. */
PORTABLE word sign_of_code(int bits, word code) { return (code << (32 - bits)) & SIGN_BIT; }

/* ---- Rounding only once ----
 *
 * A number that goes through f32 to a narrower type would be rounded twice, and the first rounding
 * could land on one of the second's ties. So it is first rounded to odd: its low bits are dropped,
 * and if any was set, the last bit that is kept is set. No tie is odd, so a type that is at least
 * two bits narrower then rounds it just as it would have rounded the number itself.
 *
 * `dropped` is the mask of the low bits. Adding it to them carries exactly if any is set. `bits`
 * may be an integer or a float's bits, of any width, in a vector or alone. */
#define CUT_TO_ODD(bits, dropped) (((bits) | (((bits) & (dropped)) + (dropped))) & ~(dropped))

/* An i32 that f32 holds exactly, and that any narrower type rounds as it would round this one. */
PORTABLE word shortened_integer(word integer) {
    const uint32_t beyond_f32 = 0xff; /* the 8 bits that 24 leave of 32 */
    condition is_long = is_above(greater(integer, ~integer), same((1U << (F32_MANTISSA + 1)) - 1));
    return choose(is_long, CUT_TO_ODD(integer, beyond_f32), integer);
}

/* ---- Formats with a sign, an exponent and a mantissa ---- */

typedef struct {
    int bits, mantissa, bias;
    /* The codes of positive numbers. In a format without Inf, `inf` is what Inf becomes. In one
     * without NaN, `nan` is 0. */
    uint32_t largest, inf, nan;
} minifloat;

PORTABLE minifloat minifloat_of(tsr_type type) {
    /* clang-format off */
    /*                     bits  mantissa  bias  largest  inf     nan */
    const minifloat f16  = {16,  10,       15,   0x7bff,  0x7c00, 0x7e00};
    const minifloat e4m3 = { 8,   3,        7,   0x7e,    0x7f,   0x7f};
    const minifloat e5m2 = { 8,   2,       15,   0x7b,    0x7c,   0x7e};
    const minifloat e2m1 = { 4,   1,        1,   0x7,     0x7,    0};
    const minifloat e1m2 = { 4,   2,        1,   0x7,     0x7,    0};
    /* clang-format on */
    if (type == TSR_F16) return f16;
    if (type == TSR_E4M3) return e4m3;
    if (type == TSR_E5M2) return e5m2;
    return type == TSR_E2M1 ? e2m1 : e1m2;
}

PORTABLE bool minifloat_has_nan(minifloat f) { return f.nan != 0; }
PORTABLE bool minifloat_has_inf(minifloat f) { return f.nan > f.inf; }

/* The f32 bits of the largest finite number. */
PORTABLE uint32_t largest_of(minifloat f) {
    return (f.largest << (F32_MANTISSA - f.mantissa)) + power_of_two(-f.bias);
}

/* A normal code's fields move into f32's, and its exponent changes its bias. A subnormal code
 * counts multiples of the least number. A NaN becomes quiet and keeps its payload, as in the
 * processors' own conversions. */
PORTABLE word decode_minifloat(minifloat f, word code) {
    word size = code & ((1U << (f.bits - 1)) - 1);
    word normal = (size << (F32_MANTISSA - f.mantissa)) + power_of_two(-f.bias);
    floats least = as_floats(same(power_of_two(1 - f.bias - f.mantissa)));
    word subnormal = as_word(floats_of_integer(size) * least);
    word x = choose(is_above(same(1U << f.mantissa), size), subnormal, normal);
    if (minifloat_has_nan(f)) x = choose(is_above(size, same(f.largest)), normal | F32_NAN, x);
    if (minifloat_has_inf(f)) x = choose(is_equal(size, same(f.inf)), same(F32_INF), x);
    return x | sign_of_code(f.bits, code);
}

/* The code that is nearest to an f32's size, with ties to even. Adding a power of two whose last
 * place is the format's does the rounding, and leaves the significand in the sum's low bits. Its
 * leading 1 and any carry then count towards the exponent. A size beyond the largest gives a code
 * beyond the largest. */
PORTABLE word round_to_minifloat(minifloat f, word size) {
    int dropped = F32_MANTISSA - f.mantissa;
    uint32_t least_normal = power_of_two(1 - f.bias);
    word binade = greater(size & F32_INF, same(least_normal));
    word rounder = binade + ((uint32_t)dropped << F32_MANTISSA);
    word significand = as_word(as_floats(size) + as_floats(rounder)) - rounder;
    return significand + ((binade - least_normal) >> dropped);
}

/* The size is capped at the largest number, or at one step beyond it, whose code is `inf`. So the
 * cap decides what an overflow becomes. A format without NaN always saturates, and makes a NaN +0.
 */
PORTABLE word encode_minifloat(minifloat f, word x, bool saturates) {
    word size = magnitude_of(x);
    uint32_t beyond = saturates || !minifloat_has_nan(f) ? 0 : 1U << (F32_MANTISSA - f.mantissa);
    word code = round_to_minifloat(f, lesser(size, same(largest_of(f) + beyond)));
    if (!minifloat_has_nan(f)) return choose(is_nan(x), same(0), with_sign_of(x, f.bits, code));
    return with_sign_of(x, f.bits, choose(is_nan(x), same(f.nan), code));
}

/* bf16 is the upper half of an f32. Adding just under half of its last place rounds to nearest, and
 * adding its last bit as well sends ties to even. */
PORTABLE word encode_bf16(word x, bool saturates) {
    word size = magnitude_of(x);
    word code = (size + 0x7fff + ((size >> 16) & 1)) >> 16;
    if (saturates) code = lesser(code, same((F32_INF >> 16) - 1));
    return with_sign_of(x, 16, choose(is_nan(x), same(F32_NAN >> 16), code));
}

/* ---- HiFloat8 ----
 *
 * After the sign, a normal code has a prefix, the exponent's sign s, the bits of its magnitude e
 * that follow the leading 1, and the mantissa m. The larger e is, the narrower is the mantissa:
 *
 *     e      bits             width of m    offset    and if the exponent is negative
 *     0      0 0 0 1 m m m    3              8
 *     1      0 0 1 s m m m    3              8        +8
 *     2-3    0 1 s e m m m    3             16        +16
 *     4-7    1 0 s e e m m    2             48        +16
 *     8-15   1 1 s e e e m    1             80        +16
 *
 * So a code's size is offset + (e << width) + m. Sizes 1 to 7 are 2^-22 to 2^-16. What would be
 * 1.5 * 2^15 is Inf, and what would be -0 is the only NaN. Ties round away from zero. */

enum {
    HIF8_INF = 0x6f,
    HIF8_NAN = 0x80,
    HIF8_LAST_SUBNORMAL = 7,
    HIF8_SUBNORMAL_BIAS = 23, /* A subnormal size stands for 2^(size - 23). */
    HIF8_LARGEST_EXPONENT = 15,
};

/* The conditions tell whether e is at least 2, 4 and 8. */
PORTABLE word hif8_offset(condition from_2, condition from_4, condition from_8) {
    return choose(from_8, same(80), choose(from_4, same(48), choose(from_2, same(16), same(8))));
}

PORTABLE word hif8_width(condition from_4, condition from_8) {
    return choose(from_8, same(1), choose(from_4, same(2), same(3)));
}

PORTABLE word decode_hif8(word code) {
    word size = code & 0x7f;
    condition from_2 = is_above(size, same(0x1f));
    condition from_4 = is_above(size, same(0x3f));
    condition from_8 = is_above(size, same(0x5f));
    word width = hif8_width(from_4, from_8);
    /* The bit s, in its place. Below e = 2 it is only there if the bit above it is set. */
    word negative = choose(from_2, size & 16, size & (size >> 1) & 8);

    /* e and m, in the places of f32's fields. A negative exponent takes e away twice. */
    word fields = (size - negative - hif8_offset(from_2, from_4, from_8)) << (F32_MANTISSA - width);
    fields = choose(is_equal(negative, same(0)), fields, fields - 2 * (fields & F32_INF));
    word normal = fields + power_of_two(0);
    word subnormal = (size << F32_MANTISSA) + power_of_two(-HIF8_SUBNORMAL_BIAS);

    word x = choose(is_above(size, same(HIF8_LAST_SUBNORMAL)), normal, subnormal);
    x = choose(is_equal(size, same(HIF8_INF)), same(F32_INF), x) | sign_of_code(8, code);
    word zero_or_nan = choose(is_equal(code, size), size, same(F32_NAN));
    return choose(is_equal(size, same(0)), zero_or_nan, x);
}

/* e, for an f32's size. */
PORTABLE word exponent_magnitude(word size) {
    word exponent = (size >> F32_MANTISSA) - F32_BIAS;
    return greater(exponent, -exponent);
}

/* Brings an f32's size into HiFloat8's range, and adds half of the last place that it will keep. So
 * cutting off the rest rounds it. */
PORTABLE word biased_for_hif8(word size, bool saturates) {
    uint32_t cap =
        power_of_two(HIF8_LARGEST_EXPONENT) + (saturates ? 0U : (uint32_t)F32_HALF_BINADE);
    size = greater(lesser(size, same(cap)), same(power_of_two(1 - HIF8_SUBNORMAL_BIAS)));
    word e = exponent_magnitude(size);
    word width = hif8_width(is_above(e, same(3)), is_above(e, same(7)));
    condition is_subnormal = is_above(e, same(HIF8_LARGEST_EXPONENT));
    return size + (same(F32_HALF_BINADE) >> choose(is_subnormal, same(0), width));
}

PORTABLE word encode_hif8(word x, bool saturates) {
    word given = magnitude_of(x);
    word size = biased_for_hif8(given, saturates);
    word e = exponent_magnitude(size);
    condition from_2 = is_above(e, same(1));
    condition from_4 = is_above(e, same(3));
    condition from_8 = is_above(e, same(7));

    word fields = (e << F32_MANTISSA) | (size & ~(uint32_t)F32_INF);
    word code = (fields >> (F32_MANTISSA - hif8_width(from_4, from_8))) +
                hif8_offset(from_2, from_4, from_8);
    word negative = choose(from_2, same(16), same(8));
    code = choose(is_above(same(power_of_two(0)), size), code + negative, code);
    code = choose(is_above(e, same(HIF8_LARGEST_EXPONENT)), same(HIF8_SUBNORMAL_BIAS) - e, code);
    code = with_sign_of(x, 8, code);

    /* Below half of the least number, either sign gives the one zero. */
    code = choose(is_above(same(power_of_two(-HIF8_SUBNORMAL_BIAS)), given), same(0), code);
    return choose(is_nan(x), same(HIF8_NAN), code);
}

/* ---- e8m0, which is f32's exponent alone: a code stands for 2^(code - 127) ---- */

enum { E8M0_NAN = 0xff, E8M0_LEAST = 0x400000 /* 2^-127, which is a subnormal f32 */ };

PORTABLE word decode_e8m0(word code) {
    word x = greater(code << F32_MANTISSA, same(E8M0_LEAST));
    return choose(is_equal(code, same(E8M0_NAN)), same(F32_NAN), x);
}

/* From 1.5 * 2^e on, a number goes up. Zero and negative numbers become NaN, as an overflow does.
 */
PORTABLE word encode_e8m0(word x, bool saturates) {
    uint32_t highest = saturates ? E8M0_NAN - 1 : E8M0_NAN;
    word code = lesser((x + F32_HALF_BINADE) >> F32_MANTISSA, same(highest));
    code = choose(is_above(same(E8M0_LEAST / 2 * 3), x), same(0), code);
    code = choose(is_above(x, same(F32_INF)), same(E8M0_NAN), code);
    return choose(is_above(x, same(0)), code, same(E8M0_NAN));
}

/* ---- Integers ---- */

/* To the nearest, with ties to even. It always saturates, and a NaN becomes 0. */
PORTABLE word encode_integer(int bits, word x) {
    uint32_t largest = (1U << (bits - 1)) - 1;
    condition too_large = is_above(magnitude_of(x), same(power_of_two(bits - 1) - 1));
    word integer = integer_of_floats(as_floats(choose(too_large, same(0), x)));
    /* Just below 2^(bits - 1), a number may still round up to it. */
    if (bits < 32) integer = lesser(integer, same(largest)) & (2 * largest + 1);
    /* The code after the largest is that of the most negative number. */
    integer = choose(too_large, largest + (x >> 31), integer);
    return choose(is_nan(x), same(0), integer);
}

/* ---- Any type ---- */

/* Exact, but for an i32 beyond 2^24, which is rounded. */
PORTABLE word decode(tsr_type type, word code) {
    switch (type) {
    case TSR_F32: return code;
    case TSR_BF16: return code << 16;
    case TSR_I32: return as_word(floats_of_integer(code));
    case TSR_I8: return as_word(floats_of_integer((code ^ 0x80) - 0x80)); /* extends the sign */
    case TSR_HIF8: return decode_hif8(code);
    case TSR_E8M0: return decode_e8m0(code);
    default: return decode_minifloat(minifloat_of(type), code);
    }
}

PORTABLE word encode(tsr_type type, word x, bool saturates) {
    switch (type) {
    case TSR_F32: return saturates ? without_inf(x) : x;
    case TSR_BF16: return encode_bf16(x, saturates);
    case TSR_I32: return encode_integer(32, x);
    case TSR_I8: return encode_integer(8, x);
    case TSR_HIF8: return encode_hif8(x, saturates);
    case TSR_E8M0: return encode_e8m0(x, saturates);
    default: return encode_minifloat(minifloat_of(type), x, saturates);
    }
}

/* ---- Block scales ---- */

/* The e8m0 scale of an MX block whose largest magnitude has this size. It gives that number the
 * exponent of the type's largest. If its mantissa is the greater it will be clipped, unless
 * `avoids_clipping` carries it into the next exponent. Inf and NaN give a NaN scale. */
PORTABLE word scale_code(tsr_type type, word size, bool avoids_clipping) {
    uint32_t largest = largest_of(minifloat_of(type));
    uint32_t largest_exponent = (largest >> F32_MANTISSA) - F32_BIAS;
    uint32_t carry = avoids_clipping ? ~largest & ((1U << F32_MANTISSA) - 1) : 0;
    word code = greater(((size + carry) >> F32_MANTISSA) - largest_exponent, same(0));
    return choose(is_above(size, same(F32_INF - 1)), same(E8M0_NAN), code);
}

/* No type's scale reaches 2^127, so its reciprocal is a normal number. */
PORTABLE floats reciprocal_of_scale(word scale) {
    return as_floats((2 * F32_BIAS - scale) << F32_MANTISSA);
}

/* The code of x divided by its scale, which saturates. Under a NaN scale, every code is +0. */
PORTABLE word quantized(tsr_type type, word x, word scale) {
    minifloat f = minifloat_of(type);
    floats size = as_floats(magnitude_of(x)) * reciprocal_of_scale(scale);
    word code = round_to_minifloat(f, lesser(as_word(size), same(largest_of(f))));
    return choose(is_equal(scale, same(E8M0_NAN)), same(0), with_sign_of(x, f.bits, code));
}

/* A decoded element times its decoded scale, which is exact unless it overflows f32. */
PORTABLE word dequantized(word element, word scale, bool saturates) {
    word x = as_word(as_floats(element) * as_floats(scale));
    return saturates ? without_inf(x) : x;
}
