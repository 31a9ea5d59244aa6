/* The operations of simd/codes.h that AVX2 and AVX-512 spell alike. The processor converts f16, and
 * both 8-bit floats are f16 after a shift:
 *
 *     f16                           s e e e e e m m m m m m m m m m     bias 15
 *     e5m2 << 8                     s e e e e e m m 0 0 0 0 0 0 0 0     bias 15
 *     e4m3, sign extended, << 7     s s e e e e m m m 0 0 0 0 0 0 0     bias 7
 *
 * With its second s cleared, the last is the f16 that is 2^(7 - 15) times the e4m3. */
#pragma once

typedef long long x86_halves __attribute__((vector_size(2 * LANES)));
typedef uint16_t unsigned_shorts __attribute__((vector_size(VEC_BYTES)));

/* ---- What the includer defines, at its own width ---- */

/* Loads LANES bytes. */
INLINE __m128i load_bytes(const void *p);

/* Extends the sign of each. */
INLINE halves extend_bytes(__m128i bytes);

/* Turns f16 into f32, whatever the modes. A signalling NaN may raise the invalid flag. */
INLINE vec widen_halves(halves h);

/* The same numbers, for which widen_halves raises no flag. */
INLINE halves without_signals(halves h);

/* Looks up what load_nibbles gives in a type's 16 values, the last 8 of which are negative. */
INLINE vec look_up_nibbles(const float values[16], word nibbles);

/* ---- What they share ---- */

/* Clears the second s in e4m3 codes that are shifted as above. Only a NaN has all of its e and m
 * set, so only its carry reaches that bit when 1 is added in the last place. It leaves the bit set,
 * which makes an f16 NaN. This is a macro because it serves two lengths of vector. */
#define E4M3_AS_F16(shifted) ((shifted) ^ (((shifted) + 0x80) & 0x4000))

INLINE vec decode_e4m3(const void *p) {
    halves shifted = extend_bytes(load_bytes(p)) << 7;
    return widen_halves(E4M3_AS_F16(shifted)) * 256;
}

INLINE vec decode_nibbles(tsr_type type, word nibbles) {
    static const float e2m1[16] = {0,    .5F,  1,  1.5F,  2,  3,  4,  6,
                                   -0.F, -.5F, -1, -1.5F, -2, -3, -4, -6};
    static const float e1m2[16] = {0,    .25F,  .5F,  .75F,  1,  1.25F,  1.5F,  1.75F,
                                   -0.F, -.25F, -.5F, -.75F, -1, -1.25F, -1.5F, -1.75F};
    return look_up_nibbles(type == TSR_E1M2 ? e1m2 : e2m1, nibbles);
}

#define v_decode v_decode
INLINE vec v_decode(tsr_type type, const void *p) {
    if (type == TSR_F16) return widen_halves(without_signals(load_halves(p)));
    if (type == TSR_E5M2) return widen_halves(without_signals(extend_bytes(load_bytes(p)) << 8));
    if (type == TSR_E4M3) return decode_e4m3(p);
    if (type == TSR_I8) return floats_of_integer((word)X86(cvtepi8_epi32)(load_bytes(p)));
    if (bits_of(type) == 4) return decode_nibbles(type, load_nibbles(p));
    return decode_by_formula(type, p);
}

/* The processor's conversion would neither saturate nor drop a NaN's payload, so that comes first.
 */
INLINE void encode_f16(void *p, vec x, bool saturates) {
    word size = magnitude_of(as_word(x));
    word kept = lesser(size, same(saturates ? largest_of(minifloat_of(TSR_F16)) : F32_INF));
    kept = choose(is_nan(size), same(F32_NAN), kept) | (as_word(x) & SIGN_BIT);
    x86_halves h = X86(cvtps_ph)(as_floats(kept), _MM_FROUND_TO_NEAREST_INT);
    memcpy(p, &h, sizeof h);
}

#define v_encode v_encode
INLINE void v_encode(tsr_type type, void *p, vec x, bool saturates) {
    if (type == TSR_F16)
        encode_f16(p, x, saturates);
    else
        encode_by_formula(type, p, x, saturates);
}

#define load_16_bit_codes load_16_bit_codes
INLINE word load_16_bit_codes(const void *p) {
    return (word)X86(cvtepu16_epi32)((x86_halves)load_halves(p));
}

#define load_8_bit_codes load_8_bit_codes
INLINE word load_8_bit_codes(const void *p) { return (word)X86(cvtepu8_epi32)(load_bytes(p)); }
