/* Two vectors' worth of codes to f32, for a product's inner loop. The values are v_decode's, in
 * fewer instructions: the vectors share the steps that work on narrow lanes, and a signalling NaN
 * may raise the invalid flag, as it would in the multiplication that follows. */
#pragma once

#include "simd/codes.h"

#ifdef X86
typedef uint16_t pair_of_halves __attribute__((vector_size(VEC_BYTES)));

/* Each byte with its sign extended. */
INLINE pair_of_halves load_pair_of_bytes(const void *p) {
    typedef long long x86_bytes __attribute__((vector_size(2 * LANES)));
    return (pair_of_halves)X86(cvtepi8_epi16)((x86_bytes)load_halves(p));
}

INLINE vec_pair widen_pair(pair_of_halves h) {
#if VEC_BYTES == 64
    halves low = (halves)_mm512_castsi512_si256((__m512i)h);
    halves high = (halves)_mm512_extracti64x4_epi64((__m512i)h, 1);
#else
    __asm__("" : "+m"(h)); /* from memory, Intel's processors convert without a shuffle */
    halves low = load_halves(&h);
    halves high = load_halves((const halves *)&h + 1);
#endif
    return (vec_pair){widen_halves(low), widen_halves(high)};
}

/* An f16 is 1/256 of the e4m3 with its bits. Bit 14 starts as a copy of the sign, and only a NaN's
 * carry leaves it set. */
INLINE vec_pair decode_e4m3_pair(const void *p) {
    pair_of_halves h = load_pair_of_bytes(p) << 7;
    return widen_pair(h ^ ((h + 0x80) & 0x4000));
}

INLINE word pick_bytes(word from, word places) {
    return (word)X86(shuffle_epi8)((x86_word)from, (x86_word)places);
}
#endif

/* A 4-bit type's 16 values, in the form in which they are looked up. */
typedef struct {
    tsr_type type;
    word first, second;
} nibble_table;

#if VEC_BYTES == 64
INLINE nibble_table nibble_table_of(tsr_type type) {
    const uint64_t codes = 0xfedcba9876543210;
    return (nibble_table){.first = as_word(v_decode(type, &codes))};
}

#define BYTES_OF_LANE(lane) ((lane) / 2 * 0x101 + 0x800)
#define NIBBLE_OF_LANE(lane) ((lane) % 2 * 4)

INLINE vec_pair decode_nibble_pair(const nibble_table *table, const void *p) {
    word bytes = pick_bytes((word)_mm512_broadcast_i32x4(_mm_loadu_si128(p)),
                            (word){EACH_LANE(BYTES_OF_LANE)});
    word shifts = {EACH_LANE(NIBBLE_OF_LANE)};
    return (vec_pair){_mm512_permutexvar_ps((__m512i)(bytes >> shifts), (vec)table->first),
                      _mm512_permutexvar_ps((__m512i)(bytes >> (shifts + 8)), (vec)table->first)};
}
#elif VEC_BYTES == 32
/* The third and the fourth byte of each f32. The others are 0. */
INLINE nibble_table nibble_table_of(tsr_type type) {
    const uint32_t codes = 0x76543210;
    word values = as_word(v_decode(type, &codes));
    word bytes = pick_bytes(values, (word){0x0e0a0602, 0x0f0b0703, 0, 0, 0x0e0a0602, 0x0f0b0703});
    word third = {bytes[0], bytes[4], bytes[0], bytes[4], bytes[0], bytes[4], bytes[0], bytes[4]};
    word fourth = {bytes[1], bytes[5], bytes[1] | 0x80808080, bytes[5] | 0x80808080,
                   bytes[1], bytes[5], bytes[1] | 0x80808080, bytes[5] | 0x80808080};
    return (nibble_table){type, third, fourth};
}

/* Each nibble goes to the high byte of a 16-bit lane, so that zipping its two look-ups makes an
 * f32. A permutation of whole floats would be slow on AMD's processors. */
INLINE vec_pair decode_nibble_pair(const nibble_table *table, const void *p) {
    const word places = {0x0000000, 0x1010101, 0x4040404, 0x5050505,
                         0x2020202, 0x3030303, 0x6060606, 0x7070707};
    word bytes = pick_bytes((word)_mm256_broadcastq_epi64(_mm_loadl_epi64(p)), places);
    word codes = (word)_mm256_mullo_epi16((__m256i)bytes, (__m256i)same(0x00100001)) & 0x0f000f00;
    __m256i third = (__m256i)pick_bytes(table->first, codes);
    __m256i fourth = (__m256i)pick_bytes(table->second, codes);
    return (vec_pair){(vec)_mm256_unpacklo_epi8(third, fourth),
                      (vec)_mm256_unpackhi_epi8(third, fourth)};
}
#else
INLINE nibble_table nibble_table_of(tsr_type type) { return (nibble_table){.type = type}; }

INLINE vec_pair decode_nibble_pair(const nibble_table *table, const void *p) {
    const char *next = (const char *)p + LANES / 2;
    if (table->type == TSR_E2M1) return (vec_pair){v_decode(TSR_E2M1, p), v_decode(TSR_E2M1, next)};
    return (vec_pair){v_decode(TSR_E1M2, p), v_decode(TSR_E1M2, next)};
}
#endif

enum { STRIP_BYTES = STRIP_BITS / 8 };

INLINE const char *in_strips(const char *p, int64_t strip_step, int byte) {
    return p + byte / STRIP_BYTES * strip_step + byte % STRIP_BYTES;
}

#define HALF_OF_LANE(lane) ((lane)*0x02020000 + 0x01008080)

INLINE vec decode_in_strips(tsr_type type, const char *p, int64_t strip_step, int v) {
    p = in_strips(p, strip_step, v * LANES * bits_of(type) / 8);
#if VEC_BYTES == 64
    if (type == TSR_F32)
        return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps((const void *)p)),
                                  _mm256_loadu_ps((const void *)(p + strip_step)), 1);
#elif VEC_BYTES == 32
    if (type == TSR_BF16)
        return as_floats(pick_bytes((word)_mm256_broadcastsi128_si256((__m128i)load_halves(p)),
                                    (word){EACH_LANE(HALF_OF_LANE)}));
#endif
#ifdef X86
    if (type == TSR_F16) return widen_halves(load_halves(p));
#endif
    return type == TSR_E4M3 ? v_decode(type, p) / 256 : v_decode(type, p);
}

/* Pair number `pair` of a row that goes on in another strip after each 32 bytes. Of the 4-bit
 * types, the table says which. e4m3 comes out as 1/256 of its value. */
INLINE vec_pair v_decode_pair(tsr_type type, const nibble_table *table, const char *row,
                              int64_t strip_step, int pair) {
    const char *p = in_strips(row, strip_step, pair * LANES * bits_of(type) / 4);
    if (bits_of(type) == 4) return decode_nibble_pair(table, p);
#ifdef X86
    if (type == TSR_E4M3) return decode_e4m3_pair(p);
    if (type == TSR_E5M2) return widen_pair(load_pair_of_bytes(p) << 8);
#endif
    return (vec_pair){decode_in_strips(type, row, strip_step, 2 * pair),
                      decode_in_strips(type, row, strip_step, 2 * pair + 1)};
}
