/* Each number format's conversions to and from f32, without branches. Include tile/one_lane.h or
 * simd/words.h first: the same formulas then serve a GPU's thread and a CPU's vector.
 *
 * A `word` holds an f32's bits, or a code in its low bits. Encoding and scaling need the standard
 * floating-point modes, and may raise flags. Decoding a float format needs neither. */
#pragma once

#define SIGN_BIT 0x80000000U
enum { F32_MANTISSA = 23, F32_BIAS = 127, F32_INF = 0x7f800000, F32_NAN = 0x7fc00000 };
enum { E8M0_NAN = 0xff, E8M0_LEAST = 0x400000 /* 2^-127, as an f32 */, HIF8_INF = 0x6f };

PORTABLE word magnitude_of(word x) { return x & ~SIGN_BIT; }
PORTABLE condition is_nan(word x) { return is_above(magnitude_of(x), same(F32_INF)); }
PORTABLE uint32_t power_of_two(int exponent) { return (uint32_t)(exponent + F32_BIAS) << 23; }

/* Inf becomes the largest number of its sign, whose bits are one less. */
PORTABLE word without_inf(word x) {
    return choose(is_equal(magnitude_of(x), same(F32_INF)), x - 1, x);
}

/* ---- Formats with a sign, an exponent and a mantissa ---- */

/* The codes are those of positive numbers. Without a code of its own, `inf` is what Inf becomes. */
typedef struct {
    int bits, mantissa, bias;
    uint32_t largest, inf, nan;
} minifloat;

PORTABLE minifloat minifloat_of(tsr_type type) {
    const minifloat f16 = {16, 10, 15, 0x7bff, 0x7c00, 0x7e00};
    const minifloat e4m3 = {8, 3, 7, 0x7e, 0x7f, 0x7f};
    const minifloat e5m2 = {8, 2, 15, 0x7b, 0x7c, 0x7e};
    const minifloat e2m1 = {4, 1, 1, 7, 7, 0};
    const minifloat e1m2 = {4, 2, 1, 7, 7, 0};
    if (type == TSR_F16) return f16;
    if (type == TSR_E4M3) return e4m3;
    if (type == TSR_E5M2) return e5m2;
    return type == TSR_E2M1 ? e2m1 : e1m2;
}

/* The f32 bits of the largest finite number. */
PORTABLE uint32_t largest_of(minifloat f) {
    return (f.largest << (F32_MANTISSA - f.mantissa)) + power_of_two(-f.bias);
}

/* A NaN becomes quiet and keeps its payload, as in the processors' own conversions. */
PORTABLE word decode_minifloat(minifloat f, word code) {
    word size = code & ((1U << (f.bits - 1)) - 1);
    word normal = (size << (F32_MANTISSA - f.mantissa)) + power_of_two(-f.bias);
    floats least = as_floats(same(power_of_two(1 - f.bias - f.mantissa)));
    word subnormal = as_word(floats_of_integer(size) * least);
    word x = choose(is_above(same(1U << f.mantissa), size), subnormal, normal);
    if (f.nan) x = choose(is_above(size, same(f.largest)), normal | F32_NAN, x);
    if (f.nan > f.inf) x = choose(is_equal(size, same(f.inf)), same(F32_INF), x);
    return x | ((code << (32 - f.bits)) & SIGN_BIT);
}

/* Adding a power of two whose last place is the format's does the rounding, and leaves the
 * significand in the sum's low bits. A size beyond the largest gives a code beyond the largest. */
PORTABLE word round_to_minifloat(minifloat f, word size) {
    int dropped = F32_MANTISSA - f.mantissa;
    uint32_t least_normal = power_of_two(1 - f.bias);
    word binade = greater(size & F32_INF, same(least_normal));
    word rounder = binade + ((uint32_t)dropped << F32_MANTISSA);
    word significand = as_word(as_floats(size) + as_floats(rounder)) - rounder;
    return significand + ((binade - least_normal) >> dropped);
}

PORTABLE word with_sign_of(word x, int bits, word code) {
    return code | ((x & SIGN_BIT) >> (32 - bits));
}

/* The code after the largest is Inf's, so the cap on the size decides what an overflow becomes. */
PORTABLE word encode_minifloat(minifloat f, word x, bool saturates) {
    word size = magnitude_of(x);
    uint32_t beyond = saturates || !f.nan ? 0 : 1U << (F32_MANTISSA - f.mantissa);
    word code = round_to_minifloat(f, lesser(size, same(largest_of(f) + beyond)));
    if (!f.nan) return choose(is_nan(x), same(0), with_sign_of(x, f.bits, code));
    return with_sign_of(x, f.bits, choose(is_nan(x), same(f.nan), code));
}

PORTABLE word encode_bf16(word x, bool saturates) {
    word size = magnitude_of(x);
    word code = (size + 0x7fff + ((size >> 16) & 1)) >> 16;
    if (saturates) code = lesser(code, same(0x7f7f));
    return with_sign_of(x, 16, choose(is_nan(x), same(F32_NAN >> 16), code));
}

/* ---- HiFloat8 ----
 *
 * A normal code is a prefix, the exponent's sign, its magnitude e and the mantissa:
 *
 *     e         0    1    2-3   4-7   8-15
 *     width     3    3    3     2     1
 *     offset    8    8    16    48    80      code = offset + (e << width) + mantissa
 *     negative       +8   +16   +16   +16
 *
 * Codes 1 to 7 are 2^-22 to 2^-16. */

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
    word negative = choose(from_2, size & 16, size & (size >> 1) & 8);
    word fields = (size - negative - hif8_offset(from_2, from_4, from_8)) << (F32_MANTISSA - width);
    word x = choose(is_equal(negative, same(0)), fields, fields - 2 * (fields & F32_INF));
    x = choose(is_above(size, same(7)), x + power_of_two(0), (size << 23) + power_of_two(-23));
    x = choose(is_equal(size, same(HIF8_INF)), same(F32_INF), x) | ((code << 24) & SIGN_BIT);
    return choose(is_equal(size, same(0)), choose(is_equal(code, size), size, same(F32_NAN)), x);
}

PORTABLE word exponent_magnitude(word size) {
    word exponent = (size >> F32_MANTISSA) - F32_BIAS;
    return greater(exponent, -exponent);
}

PORTABLE word encode_hif8(word x, bool saturates) {
    word given = magnitude_of(x);
    word size = lesser(given, same(power_of_two(15) + (saturates ? 0 : 1U << 22)));
    size = greater(size, same(power_of_two(-22)));
    word e = exponent_magnitude(size);
    word width = hif8_width(is_above(e, same(3)), is_above(e, same(7)));
    size += same(1U << 22) >> choose(is_above(e, same(15)), same(0), width);

    e = exponent_magnitude(size);
    condition from_2 = is_above(e, same(1));
    condition from_4 = is_above(e, same(3));
    condition from_8 = is_above(e, same(7));
    word fields = ((e << F32_MANTISSA) | (size & ~(uint32_t)F32_INF)) >>
                  (F32_MANTISSA - hif8_width(from_4, from_8));
    word code = fields + hif8_offset(from_2, from_4, from_8);
    word negative = choose(from_2, same(16), same(8));
    code = choose(is_above(same(power_of_two(0)), size), code + negative, code);
    code = choose(is_above(e, same(15)), 23 - e, code);
    code = with_sign_of(x, 8, code);
    code = choose(is_above(same(power_of_two(-23)), given), same(0), code);
    return choose(is_nan(x), same(0x80), code);
}

/* ---- Powers of two, and integers ---- */

PORTABLE word decode_e8m0(word code) {
    word x = greater(code << F32_MANTISSA, same(E8M0_LEAST));
    return choose(is_equal(code, same(E8M0_NAN)), same(F32_NAN), x);
}

PORTABLE word encode_e8m0(word x, bool saturates) {
    word code = lesser((x + (1U << 22)) >> F32_MANTISSA, same(E8M0_NAN - saturates));
    code = choose(is_above(same(E8M0_LEAST / 2 * 3), x), same(0), code);
    code = choose(is_above(x, same(F32_INF)), same(E8M0_NAN), code);
    return choose(is_above(x, same(0)), code, same(E8M0_NAN));
}

PORTABLE word encode_integer(int bits, word x) {
    uint32_t least = 1U << (bits - 1);
    condition too_large = is_above(magnitude_of(x), same(power_of_two(bits - 1) - 1));
    word integer = integer_of_floats(as_floats(choose(too_large, same(0), x)));
    if (bits < 32) integer = lesser(integer, same(least - 1)) & (2 * least - 1);
    integer = choose(too_large, least - 1 + (x >> 31), integer);
    return choose(is_nan(x), same(0), integer);
}

/* An i32 that f32 holds, and that any narrower type rounds as it would round this one: its last
 * bits stick to the one above them. */
PORTABLE word shortened_integer(word integer) {
    word sticky = (integer | ((integer & 0xff) + 0xff)) & 0x100;
    condition is_long = is_above(greater(integer, ~integer), same((1U << 24) - 1));
    return choose(is_long, (integer & ~0xffU) | sticky, integer);
}

/* ---- Any type ---- */

/* Exact, but for an i32 beyond 2^24, which is rounded. */
PORTABLE word decode(tsr_type type, word code) {
    switch (type) {
    case TSR_F32: return code;
    case TSR_BF16: return code << 16;
    case TSR_I32: return as_word(floats_of_integer(code));
    case TSR_I8: return as_word(floats_of_integer((code ^ 0x80) - 0x80));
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

/* For a block whose largest magnitude has these bits. A NaN's are above Inf's. */
PORTABLE word scale_code(tsr_type type, word size, bool avoids_clipping) {
    uint32_t largest = largest_of(minifloat_of(type));
    uint32_t emax = (largest >> F32_MANTISSA) - F32_BIAS;
    uint32_t carry = avoids_clipping ? ~largest & ((1U << F32_MANTISSA) - 1) : 0;
    word code = greater(((size + carry) >> F32_MANTISSA) - emax, same(0));
    return choose(is_above(size, same(F32_INF - 1)), same(E8M0_NAN), code);
}

/* No type's scale reaches 2^127, so its reciprocal is a normal number. */
PORTABLE floats reciprocal_of_scale(word scale) {
    return as_floats((2 * F32_BIAS - scale) << F32_MANTISSA);
}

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
