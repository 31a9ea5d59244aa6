/* Two vectors' worth of 8- or 4-bit codes at once, on x86. Most of the work is then done in 16-bit
 * lanes, of which each quad has four for the first vector and then four for the second. */
#pragma once

#include "simd/codes.h"

#ifdef X86
typedef int16_t shorts __attribute__((vector_size(VEC_BYTES)));

#define ON_SHORTS(name, a, b) (shorts) X86(name)((x86_word)(a), (x86_word)(b))

enum { BF16_LARGEST = 0x7f7f };

/* As floats, a constant that gets no register is loaded. gcc would rebuild one of integers. */
INLINE shorts all(int n) { return (shorts)v_in_register(as_floats(same((n & 0xffff) * 0x10001U))); }

INLINE shorts at_most(shorts s, int n) { return ON_SHORTS(min_epi16, s, all(n)); }
INLINE shorts at_least(shorts s, int n) { return ON_SHORTS(max_epi16, s, all(n)); }
INLINE shorts absolute(shorts s) { return (shorts)X86(abs_epi16)((x86_word)s); }
INLINE shorts shifted_down(shorts s, int n) { return (shorts)((unsigned_shorts)s >> n); }

INLINE int bf16_power(int exponent) { return (int)(power_of_two(exponent) >> 16); }

/* Saturating, so the signs stay. */
INLINE shorts packed(word a, word b) { return ON_SHORTS(packs_epi32, a, b); }
INLINE shorts upper_halves(word a, word b) {
    return packed((word)((ivec)a >> 16), (word)((ivec)b >> 16));
}

INLINE shorts looked_up(const uint8_t table[16], shorts index) {
    float quad[4];
    memcpy(quad, table, sizeof quad);
    return ON_SHORTS(shuffle_epi8, v_load_repeated(quad, 4), index | all(0x8000));
}

/* `a` where s > limit. */
INLINE shorts where_above(shorts s, int limit, shorts a, shorts otherwise) {
#if VEC_BYTES == 64
    __mmask32 above = _mm512_cmpgt_epi16_mask((__m512i)s, (__m512i)all(limit));
    return (shorts)_mm512_mask_mov_epi16((__m512i)otherwise, above, (__m512i)a);
#else
    shorts above = s > all(limit);
    return (a & above) | (otherwise & ~above);
#endif
}

/* Whether any has the exponent of Inf. */
INLINE bool any_special(shorts s) {
#if VEC_BYTES == 64
    return __builtin_expect(_mm512_cmpgt_epi16_mask((__m512i)s, (__m512i)all(BF16_LARGEST)) != 0,
                            0);
#else
    return __builtin_expect(_mm256_movemask_epi8((__m256i)(s > all(BF16_LARGEST))) != 0, 0);
#endif
}

INLINE void store_shorts(int bits, void *p, shorts codes) {
#define BYTES_OF_VECTOR(l) ((l) % (LANES / 4) * 4 + (l) / (LANES / 4) % 2)
    vec bytes = (vec)ON_SHORTS(packus_epi16, codes, codes);
    bytes = SHUFFLE(bytes, bytes, BYTES_OF_VECTOR);
    if (bits == 4) {
        shorts joined = ON_SHORTS(maddubs_epi16, bytes, all(0x1001));
#if VEC_BYTES == 64
        bytes = (vec)_mm512_castsi256_si512(_mm512_cvtepi16_epi8((__m512i)joined));
#else
        bytes = (vec)ON_SHORTS(packus_epi16, joined, joined);
#endif
    }
    v_store_piece(p, bytes, LANES * bits / 16);
}

/* With their signs extended. */
INLINE shorts load_shorts(const void *p) {
#define HALF_QUADS(l) ((l) / 4 * 2 + (l) % 2 + (l) / 2 % 2 * (LANES / 2))
    vec s = (vec)X86(cvtepi8_epi16)((x86_halves)load_halves(p));
    return (shorts)SHUFFLE(s, s, HALF_QUADS);
}

/* As round_to_minifloat: the exponent in the upper half, and the significand in the lower, are
 * added into 2^(7 - mantissa) times a biased code. */
INLINE word rounded_fields(minifloat f, word x) {
    word binade = greater(x & F32_INF, same(power_of_two(1 - f.bias)));
    vec sum = v_fma(as_floats(binade), as_floats(same(power_of_two(F32_MANTISSA - f.mantissa))),
                    as_floats(magnitude_of(x)));
    word fields = lesser(as_word(sum), same(F32_INF));
    return (word)ON_SHORTS(madd_epi16, fields, same(0x10000 + (128 >> f.mantissa)));
}

/* The steps of encode_hif8, on the upper halves: ties go away from zero, so the lower ones are
 * idle. The tables go by half the exponent's magnitude, plus 8 for the offsets of negative ones. */
INLINE shorts hif8_of_bf16(shorts x, bool saturates) {
    static const uint8_t half_steps[] = {8, 8, 16, 16, 32, 32, 32, 32, 64, 64, 64, 64, 0, 0, 0, 0};
    static const uint8_t steps[] = {8, 8, 4, 4, 2, 2, 2, 2, 8, 8, 4, 4, 2, 2, 2, 2};
    static const uint8_t offsets[] = {8,  16, 48, 48, 80, 80, 80, 80,
                                      16, 32, 64, 64, 96, 96, 96, 96};
    shorts given = x & all(0x7fff);
    shorts size =
        at_least(at_most(given, bf16_power(15) + (saturates ? 0 : 0x40)), bf16_power(-22));
    size += looked_up(half_steps, absolute((size >> 7) - all(F32_BIAS)) >> 1);
    shorts exponent = (size >> 7) - all(F32_BIAS);
    shorts e = absolute(exponent);
    shorts row = e >> 1 | (exponent >> 15 & all(8));
    shorts code =
        ((e << 7 | (size & all(0x7f))) * looked_up(steps, row) >> 7) + looked_up(offsets, row);
    code = where_above(e, 15, all(23) - e, code) | (x >> 8 & all(0x80));
    return where_above(given, bf16_power(-23) - 1, code, all(0));
}

/* Each eight codes have one step and one first exponent. Where the exponents are negative, the
 * bits that count them are turned round. */
INLINE shorts bf16_of_hif8(shorts code) {
    static const uint8_t steps[] = {128, 16, 16, 16, 16, 16, 16, 16,
                                    32,  32, 32, 32, 64, 64, 64, 64};
    static const uint8_t turned[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 4, 0, 0, 6, 6};
    static const uint8_t exponents[] = {104, 127, 128, 126, 129, 130, 125, 124,
                                        131, 133, 122, 120, 135, 139, 116, 112};
    shorts size = code & all(0x7f);
    shorts row = size >> 3;
    shorts x = ((code & all(7)) ^ looked_up(turned, row)) * looked_up(steps, row) +
               (looked_up(exponents, row) << 7);
    x = where_above(x, bf16_power(15), all(F32_INF >> 16), x) | (code & all(0x8000));
    return where_above(size, 0, x, shifted_down(code, 1));
}

/* Returns false, having done nothing, for the few numbers that it leaves to v_encode. */
INLINE bool encode_in_shorts(tsr_type type, void *p, word a, word b, bool saturates) {
    shorts upper = upper_halves(a, b);
    shorts codes;
    if (type == TSR_I8) {
        word x[] = {a, b};
        UNROLLED (k, 2)
            x[k] = integer_of_floats(
                X86(min_ps)(as_floats(choose(is_nan(x[k]), same(0), x[k])), v_splat(INT8_MAX)));
        codes = at_least(packed(x[0], x[1]), INT8_MIN) & all(0xff);
    } else if (type == TSR_E8M0) {
        if (any_special(upper)) return false;
        codes =
            at_most(shifted_down(ON_SHORTS(add_epi16, upper, all(0x40)), 7), E8M0_NAN - saturates);
        codes = where_above(upper, 0x5f, codes, all(0));
        codes = where_above(packed(a, b), 0, codes, all(E8M0_NAN));
    } else if (type == TSR_HIF8) {
        if (any_special(upper & all(0x7fff))) return false;
        codes = hif8_of_bf16(upper, saturates);
    } else {
        minifloat f = minifloat_of(type);
        shorts fields = packed(rounded_fields(f, a), rounded_fields(f, b));
        if (any_special(fields)) return false;
        int least = (F32_BIAS + 1 - f.bias + F32_MANTISSA - f.mantissa) << f.mantissa;
        codes = at_most((fields >> (7 - f.mantissa)) - all(least),
                        (int)(saturates ? f.largest : f.inf));
        codes |= shifted_down(packed(a, b), 15) << (f.bits - 1);
    }
    store_shorts(bits_of(type), p, codes);
    return true;
}
#endif

/* For types of up to 8 bits, as v_encode twice. */
INLINE void encode_two_vectors(tsr_type type, char *p, const float *from, bool saturates) {
#ifdef X86
    if (encode_in_shorts(type, p, as_word(v_load(from)), as_word(v_load(from + LANES)), saturates))
        return;
#endif
    for (int k = 0; k < 2; k++)
        v_encode(type, p + k * LANES * bits_of(type) / 8, v_load(from + k * LANES), saturates);
}

/* For hif8 and e8m0, as v_decode twice. */
INLINE void decode_two_vectors(tsr_type type, float *to, const char *p) {
#ifdef X86
    shorts code = load_shorts(p);
    shorts x = type == TSR_HIF8
                   ? bf16_of_hif8(code)
                   : at_least((code & all(0xff)) << 7, 0x40) | ((code == -1) & all(0x40));
    v_store(to, (vec)ON_SHORTS(unpacklo_epi16, all(0), x));
    v_store(to + LANES, (vec)ON_SHORTS(unpackhi_epi16, all(0), x));
#else
    for (int k = 0; k < 2; k++) v_store(to + k * LANES, v_decode(type, p + k * LANES));
#endif
}
