/* A vector's worth of codes in memory, to and from f32, with the bits of tile/formats.h. Types and
 * widths are constants. LANES codes start on a byte, and nothing beyond them is touched. */
#pragma once

#include "simd/words.h"

#include "tile/formats.h"

typedef uint16_t halves __attribute__((vector_size(2 * LANES)));
typedef int16_t signed_halves __attribute__((vector_size(2 * LANES)));
typedef uint8_t lane_bytes __attribute__((vector_size(LANES)));

#define NIBBLE_SHIFT(lane) (4 * ((lane) % 8))

/* Each lane's code is in its low 4 bits, under some of its neighbours'. */
INLINE word load_nibbles(const void *p) {
    uint32_t parts[2] = {0};
    memcpy(parts, p, LANES < 8 ? LANES / 2 : 4);
    word eights = same(parts[0]);
#if VEC_BYTES == 64
    memcpy(parts + 1, (const char *)p + 4, 4);
    eights = choose(0xff00, same(parts[1]), eights);
#endif
    return eights >> (word){EACH_LANE(NIBBLE_SHIFT)};
}

INLINE halves load_halves(const void *p) {
    halves h;
    memcpy(&h, p, sizeof h);
    return h;
}

#ifdef X86
typedef long long x86_halves __attribute__((vector_size(2 * LANES)));
typedef uint16_t unsigned_shorts __attribute__((vector_size(VEC_BYTES)));

INLINE __m128i load_bytes(const void *p) {
    return LANES == 16 ? _mm_loadu_si128(p) : _mm_loadl_epi64(p);
}

/* These extend each byte's sign, and turn f16 into f32 whatever the modes. On AVX2, a signalling
 * NaN raises the invalid flag. */
#if VEC_BYTES == 64
INLINE halves extend_bytes(__m128i bytes) { return (halves)_mm256_cvtepi8_epi16(bytes); }
INLINE vec widen_halves(halves h) { return _mm512_cvt_roundph_ps((__m256i)h, _MM_FROUND_NO_EXC); }
#else
INLINE halves extend_bytes(__m128i bytes) { return (halves)_mm_cvtepi8_epi16(bytes); }
INLINE vec widen_halves(halves h) { return _mm256_cvtph_ps((__m128i)h); }
#endif

INLINE halves without_signals(halves h) {
    return VEC_BYTES == 64 ? h : h | ((halves)((signed_halves)(h & 0x7fff) > 0x7c00) & 0x200);
}

/* The f16 that is 1/256 of each e4m3. Bit 14 starts as a copy of the sign, and only a NaN's
 * carry leaves it set. */
INLINE halves halves_of_e4m3(halves extended) {
    halves h = extended << 7;
    return h ^ ((h + 0x80) & 0x4000);
}

/* Takes what load_nibbles gives. The table is a constant. */
INLINE vec decode_nibbles(tsr_type type, word nibbles) {
    static const float values[2][16] = {
        {0, .5F, 1, 1.5F, 2, 3, 4, 6, -0.F, -.5F, -1, -1.5F, -2, -3, -4, -6},
        {0, .25F, .5F, .75F, 1, 1.25F, 1.5F, 1.75F, -0.F, -.25F, -.5F, -.75F, -1, -1.25F, -1.5F,
         -1.75F}};
    vec table = v_load(values[type == TSR_E1M2]);
#if VEC_BYTES == 64
    return _mm512_permutexvar_ps((__m512i)nibbles, table);
#else
    word size = as_word(_mm256_permutevar8x32_ps(table, (__m256i)nibbles));
    return as_floats(size | ((nibbles << 28) & SIGN_BIT));
#endif
}
#endif

INLINE word load_codes(int bits, const void *p) {
    typedef uint32_t loose_word __attribute__((vector_size(VEC_BYTES), aligned(1), may_alias));
    if (bits == 32) return *(const loose_word *)p;
    if (bits == 4) return load_nibbles(p) & 15;
#ifdef X86
    if (bits == 16) return (word)X86(cvtepu16_epi32)((x86_halves)load_halves(p));
    return (word)X86(cvtepu8_epi32)(load_bytes(p));
#else
    if (bits == 16) return __builtin_convertvector(load_halves(p), word);
    lane_bytes b;
    memcpy(&b, p, sizeof b);
    return __builtin_convertvector(__builtin_convertvector(b, halves), word);
#endif
}

/* Exact in any floating-point mode, and raises no flag; but an i32 beyond 2^24 is rounded. */
INLINE vec v_decode(tsr_type type, const void *p) {
#ifdef X86
    if (type == TSR_F16) return widen_halves(without_signals(load_halves(p)));
    if (type == TSR_E5M2) return widen_halves(without_signals(extend_bytes(load_bytes(p)) << 8));
    if (type == TSR_E4M3) return widen_halves(halves_of_e4m3(extend_bytes(load_bytes(p)))) * 256;
    if (type == TSR_I8) return floats_of_integer((word)X86(cvtepi8_epi32)(load_bytes(p)));
    if (bits_of(type) == 4) return decode_nibbles(type, load_nibbles(p));
#endif
    return as_floats(decode(type, load_codes(bits_of(type), p)));
}

/* The codes have no higher bits set. */
INLINE void store_codes(int bits, void *p, word codes) {
    typedef uint64_t pairs __attribute__((vector_size(VEC_BYTES)));
    typedef uint8_t pair_bytes __attribute__((vector_size(LANES / 2)));
#if VEC_BYTES == 32
    __m256i c = (__m256i)codes;
    halves h = (halves)_mm_packus_epi32(_mm256_castsi256_si128(c), _mm256_extracti128_si256(c, 1));
#else
    halves h = __builtin_convertvector(codes, halves);
#endif
    lane_bytes b = __builtin_convertvector(h, lane_bytes);
    pair_bytes n = __builtin_convertvector((pairs)codes | (pairs)codes >> 28, pair_bytes);
    if (bits == 32) memcpy(p, &codes, sizeof codes);
    if (bits == 16) memcpy(p, &h, sizeof h);
    if (bits == 8) memcpy(p, &b, sizeof b);
    if (bits == 4) memcpy(p, &n, sizeof n);
}

/* Needs the standard floating-point modes, and may raise flags. */
INLINE void v_encode(tsr_type type, void *p, vec x, bool saturates) {
#ifdef X86
    if (type == TSR_F16) {
        word size = magnitude_of(as_word(x));
        word kept = lesser(size, same(saturates ? largest_of(minifloat_of(type)) : F32_INF));
        kept = choose(is_nan(size), same(F32_NAN), kept) | (as_word(x) & SIGN_BIT);
        x86_halves h = X86(cvtps_ph)(as_floats(kept), _MM_FROUND_TO_NEAREST_INT);
        memcpy(p, &h, sizeof h);
        return;
    }
#endif
    store_codes(bits_of(type), p, encode(type, as_word(x), saturates));
}
