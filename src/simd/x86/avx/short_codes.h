/* The operations of simd/short_codes.h for AVX2 and AVX-512. They follow the formulas of
 * tile/formats.h, in 16-bit lanes. */
#pragma once

#include "simd/x86/avx/hif8.h"

/* The minimum keeps large numbers from overflowing i32, which would give them the wrong sign. */
INLINE shorts i8_codes(word a, word b) {
    word x[] = {a, b};
    UNROLLED (k, 2)
        x[k] = integer_of_floats(
            X86(min_ps)(as_floats(choose(is_nan(x[k]), same(0), x[k])), v_splat(INT8_MAX)));
    return at_least(packed(x[0], x[1]), INT8_MIN) & all(0xff);
}

/* The code is the exponent, once rounded. Below 1.5 * 2^-127 it is 0, and for a number that is not
 * positive it is NaN. */
INLINE shorts e8m0_codes(word a, word b, shorts upper, bool saturates) {
    shorts codes = at_most(shifted_down(ON_SHORTS(add_epi16, upper, all(BF16_HALF)), BF16_MANTISSA),
                           saturates ? E8M0_NAN - 1 : E8M0_NAN);
    codes = where_above(upper, (E8M0_LEAST / 2 * 3 >> 16) - 1, codes, all(0));
    return where_above(packed(a, b), 0, codes, all(E8M0_NAN));
}

/* The codes have their signs extended. Code 0 is the subnormal 2^-127, and NaN is Inf until it gets
 * a bit of mantissa. */
INLINE shorts bf16_of_e8m0(shorts code) {
    return at_least((code & all(0xff)) << BF16_MANTISSA, E8M0_LEAST >> 16) |
           ((code == -1) & all(BF16_HALF));
}

/* As in round_to_minifloat, adding a power of two whose last place is the format's leaves
 *
 *     upper half: the exponent << 7      lower half: the rounded significand.
 *
 * One multiply-add of the halves joins them, as 2^(7 - mantissa) times a code with another bias.
 * Inf, NaN and the numbers whose sum overflows come out as BF16_INF. */
INLINE word rounded_fields(minifloat f, word x) {
    word binade = greater(x & F32_INF, same(power_of_two(1 - f.bias)));
    vec sum = v_fma(as_floats(binade), as_floats(same(power_of_two(F32_MANTISSA - f.mantissa))),
                    as_floats(magnitude_of(x)));
    word fields = lesser(as_word(sum), same(F32_INF));
    return (word)ON_SHORTS(madd_epi16, fields, same(1 << 16 | 1 << (BF16_MANTISSA - f.mantissa)));
}

/* Takes the rounded_fields of a and b, removes their bias, caps them and adds the signs. */
INLINE shorts minifloat_codes(minifloat f, word a, word b, shorts fields, bool saturates) {
    int code_of_zero = (F32_BIAS + 1 - f.bias + F32_MANTISSA - f.mantissa) << f.mantissa;
    shorts codes = at_most((fields >> (BF16_MANTISSA - f.mantissa)) - all(code_of_zero),
                           (int)(saturates ? f.largest : f.inf));
    return codes | shifted_down(packed(a, b), 15) << (f.bits - 1);
}

/* Returns false, having done nothing, for the few numbers that it leaves to v_encode. */
INLINE bool encode_in_shorts(tsr_type type, void *p, word a, word b, bool saturates) {
    shorts upper = upper_halves(a, b);
    shorts codes;
    if (type == TSR_I8) {
        codes = i8_codes(a, b);
    } else if (type == TSR_E8M0) {
        if (any_special(upper)) return false;
        codes = e8m0_codes(a, b, upper, saturates);
    } else if (type == TSR_HIF8) {
        if (any_special(upper & all(BF16_MAGNITUDE))) return false;
        codes = hif8_of_bf16(upper, saturates);
    } else {
        minifloat f = minifloat_of(type);
        shorts fields = packed(rounded_fields(f, a), rounded_fields(f, b));
        if (any_special(fields)) return false;
        codes = minifloat_codes(f, a, b, fields, saturates);
    }
    store_shorts(bits_of(type), p, codes);
    return true;
}

#define encode_two_vectors encode_two_vectors
INLINE void encode_two_vectors(tsr_type type, char *p, const float *from, bool saturates) {
    if (encode_in_shorts(type, p, as_word(v_load(from)), as_word(v_load(from + LANES)), saturates))
        return;
    encode_one_by_one(type, p, from, saturates);
}

/* Every value of both types is a bf16, which 16 zeros below it make an f32. */
#define decode_two_vectors decode_two_vectors
INLINE void decode_two_vectors(tsr_type type, float *to, const char *p) {
    shorts code = load_shorts(p);
    shorts x = type == TSR_HIF8 ? bf16_of_hif8(code) : bf16_of_e8m0(code);
    v_store(to, (vec)ON_SHORTS(unpacklo_epi16, all(0), x));
    v_store(to + LANES, (vec)ON_SHORTS(unpackhi_epi16, all(0), x));
}
