/* Two vectors' worth of codes to f32, for a product's inner loop. The values are v_decode's, in
 * fewer instructions: the vectors share the steps that work on narrow lanes, and a signalling NaN
 * may raise the invalid flag, as it would in the multiplication that follows. */
#pragma once

#include "simd/codes.h"

#ifdef X86
/* Each byte with its sign extended. */
INLINE unsigned_shorts load_pair_of_bytes(const void *p) {
    return (unsigned_shorts)X86(cvtepi8_epi16)((x86_halves)load_halves(p));
}

INLINE vec_pair widen_pair(unsigned_shorts h) {
#if VEC_BYTES == 64
    halves low = (halves)_mm512_castsi512_si256((__m512i)h);
    halves high = (halves)_mm512_extracti64x4_epi64((__m512i)h, 1);
#else
    __asm__("" : "+m"(h)); /* from memory, Intel's processors convert without a shuffle */
    halves low = load_halves(&h), high = load_halves((const halves *)&h + 1);
#endif
    return (vec_pair){widen_halves(low), widen_halves(high)};
}

/* An f16 is 1/256 of the e4m3 with its bits. Bit 14 starts as a copy of the sign, and only a NaN's
 * carry leaves it set. */
INLINE vec_pair decode_e4m3_pair(const void *p) {
    unsigned_shorts h = load_pair_of_bytes(p) << 7;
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

INLINE vec_pair decode_nibble_pair(const nibble_table *table, const char *row, int pair,
                                   int pairs) {
    (void)pairs;
    const void *p = row + pair * LANES;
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

/* Zipping the two look-ups of a nibble makes a bf16. A permutation of whole floats would be slow on
 * AMD's processors. */
INLINE vec_pair look_up(const nibble_table *table, word nibbles) {
    __m256i third = (__m256i)pick_bytes(table->first, nibbles);
    __m256i fourth = (__m256i)pick_bytes(table->second, nibbles);
    return (vec_pair){(vec)_mm256_unpacklo_epi8(third, fourth),
                      (vec)_mm256_unpackhi_epi8(third, fourth)};
}

/* A lone pair's nibbles go to the high bytes of 16-bit lanes, which makes each bf16 an f32. Two
 * pairs fill every byte, with the even columns in one quad and the odd in the other. */
INLINE vec_pair decode_nibble_pair(const nibble_table *table, const char *row, int pair,
                                   int pairs) {
    if (pairs == 1) {
        const word places = {0x0000000, 0x1010101, 0x4040404, 0x5050505,
                             0x2020202, 0x3030303, 0x6060606, 0x7070707};
        word bytes =
            pick_bytes((word)_mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)row)), places);
        return look_up(table, (word)((unsigned_shorts)bytes * (unsigned_shorts)same(0x100001)) &
                                  0x0f000f00);
    }
    word bytes = (word)_mm256_broadcastsi128_si256((__m128i)load_halves(row));
    vec_pair both = look_up(table, (bytes >> (word){0, 0, 0, 0, 4, 4, 4, 4}) & 0x0f0f0f0f);
    word halves_of_pair = as_word(pair ? both.high : both.low);
    return (vec_pair){as_floats(halves_of_pair << 16), as_floats(halves_of_pair & 0xffff0000)};
}
#else
INLINE nibble_table nibble_table_of(tsr_type type) { return (nibble_table){.type = type}; }

INLINE vec_pair decode_nibble_pair(const nibble_table *table, const char *row, int pair,
                                   int pairs) {
    (void)pairs;
    const char *p = row + pair * LANES;
    const char *next = p + LANES / 2;
    if (table->type == TSR_E2M1) return (vec_pair){v_decode(TSR_E2M1, p), v_decode(TSR_E2M1, next)};
    return (vec_pair){v_decode(TSR_E1M2, p), v_decode(TSR_E1M2, next)};
}
#endif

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

/* One of the `pairs` of a row that goes on in another strip after each 32 bytes. Of the 4-bit
 * types, the table says which. The lanes are in v_reorder_pair's order, and e4m3 comes out as 1/256
 * of its value. */
INLINE vec_pair v_decode_pair(tsr_type type, const nibble_table *table, const char *row,
                              int64_t strip_step, int pair, int pairs) {
    if (bits_of(type) == 4) return decode_nibble_pair(table, row, pair, pairs);
#ifdef X86
    const char *p = in_strips(row, strip_step, 2 * pair * LANES);
    if (type == TSR_E4M3) return decode_e4m3_pair(p);
    if (type == TSR_E5M2) return widen_pair(load_pair_of_bytes(p) << 8);
#endif
    return (vec_pair){decode_in_strips(type, row, strip_step, 2 * pair),
                      decode_in_strips(type, row, strip_step, 2 * pair + 1)};
}

#define DEALT(l) ((l) % 4 * 4 + (l) / 4)
#define DEALT_HIGH(l) (DEALT(l) + 2)
#define GATHERED(l) ((l) % 2 * 4 + (l) / 2 % 2 * 8 + (l) / 4)
#define GATHERED_HIGH(l) (GATHERED(l) + 2)

/* Takes columns in order to the lanes that v_decode_pair gives them, or back. */
INLINE vec_pair v_reorder_pair(tsr_type type, int pairs, bool back, vec low, vec high) {
#if VEC_BYTES == 32
    if (bits_of(type) == 4 && pairs == 2)
        return back ? (vec_pair){SHUFFLE(low, high, GATHERED), SHUFFLE(low, high, GATHERED_HIGH)}
                    : (vec_pair){SHUFFLE(low, high, DEALT), SHUFFLE(low, high, DEALT_HIGH)};
#else
    (void)type;
    (void)pairs;
    (void)back;
#endif
    return (vec_pair){low, high};
}
