/* AVX2's own operations of simd/code_pairs.h.
 *
 * Every value of a 4-bit type is a bf16, so only the third and the fourth byte of its f32 are not
 * 0. Each of the two is looked up by a shuffle of bytes, and zipping them makes the bf16. A
 * permutation of whole floats would be slow on AMD's processors. */
#pragma once

#include "simd/x86/avx/code_pairs.h"

INLINE vec_pair widen_pair(unsigned_shorts h) {
    __asm__("" : "+m"(h)); /* From memory, Intel's processors convert without a shuffle. */
    halves low = load_halves(&h);
    halves high = load_halves((const halves *)&h + 1);
    return (vec_pair){widen_halves(low), widen_halves(high)};
}

/* Each quad of `first` has the third bytes of all 16 values, and each of `second` the fourth. */
#define nibble_table_of nibble_table_of
INLINE nibble_table nibble_table_of(tsr_type type) {
    const uint32_t positive_codes = 0x76543210;
    const uint32_t third_bytes = 0x0e0a0602; /* their places in a quad of f32: 2, 6, 10 and 14 */
    const uint32_t fourth_bytes = 0x0f0b0703;
    const uint32_t signs = 0x80808080;
    word values = as_word(v_decode(type, &positive_codes));
    /* Lanes 0 and 1 get those of codes 0 to 3, and lanes 4 and 5 those of codes 4 to 7. */
    word bytes =
        pick_bytes(values, (word){third_bytes, fourth_bytes, 0, 0, third_bytes, fourth_bytes});
    word third = {bytes[0], bytes[4], bytes[0], bytes[4], bytes[0], bytes[4], bytes[0], bytes[4]};
    word fourth = {bytes[1], bytes[5], bytes[1] | signs, bytes[5] | signs,
                   bytes[1], bytes[5], bytes[1] | signs, bytes[5] | signs};
    return (nibble_table){.type = type, .first = third, .second = fourth};
}

/* A bf16 for the code in each byte: from the low half of each quad, and from the high half. */
INLINE vec_pair look_up(const nibble_table *table, word nibbles) {
    __m256i third = (__m256i)pick_bytes(table->first, nibbles);
    __m256i fourth = (__m256i)pick_bytes(table->second, nibbles);
    return (vec_pair){(vec)_mm256_unpacklo_epi8(third, fourth),
                      (vec)_mm256_unpackhi_epi8(third, fourth)};
}

/* A row of one pair has 8 bytes. Every column's code goes into a byte with a 0 before it, so that
 * their two bf16 make its f32. The bytes that are looked up, by column, with . for 0:
 *
 *     first quad     . 0 . 1 . 2 . 3 | . 8  . 9  . 10 . 11
 *     second quad    . 4 . 5 . 6 . 7 | . 12 . 13 . 14 . 15 */
INLINE vec_pair decode_lone_pair(const nibble_table *table, const char *row) {
    const word places = (word){0, 1, 4, 5, 2, 3, 6, 7} * 0x01010101;
    word copies =
        pick_bytes((word)_mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)row)), places);
    /* Multiplying the upper 16 bits of each lane by 16 brings the odd column's nibble in place. */
    word shifted = (word)((unsigned_shorts)copies * (unsigned_shorts)same(16 << 16 | 1));
    return look_up(table, shifted & 0x0f000f00);
}

/* A row of two pairs has 16 bytes, and fills every byte that is looked up: the first quad with its
 * even columns, and the second with its odd ones. Each lane then holds two bf16, of which the lower
 * goes to the first vector. So a pair's columns come out in this order:
 *
 *     first vector     0 4 8 12 | 1 5 9 13
 *     second vector    2 6 10 14 | 3 7 11 15 */
INLINE vec_pair decode_one_of_two_pairs(const nibble_table *table, const char *row, int pair) {
    word bytes = (word)_mm256_broadcastsi128_si256((__m128i)load_halves(row));
    vec_pair both = look_up(table, (bytes >> (word){0, 0, 0, 0, 4, 4, 4, 4}) & 0x0f0f0f0f);
    word two_bf16 = as_word(pair ? both.high : both.low);
    return (vec_pair){as_floats(two_bf16 << 16), as_floats(two_bf16 & 0xffff0000)};
}

#define decode_nibble_pair decode_nibble_pair
INLINE vec_pair decode_nibble_pair(const nibble_table *table, const char *row, int pair,
                                   int pairs) {
    if (pairs == 1) return decode_lone_pair(table, row);
    return decode_one_of_two_pairs(table, row, pair);
}

/* The column in lane l of decode_one_of_two_pairs' vectors, and the lane that has column l. */
#define DEALT(l) ((l) % 4 * 4 + (l) / 4)
#define DEALT_HIGH(l) (DEALT(l) + 2)
#define GATHERED(l) ((l) % 2 * 4 + (l) / 2 % 2 * 8 + (l) / 4)
#define GATHERED_HIGH(l) (GATHERED(l) + 2)

#define v_reorder_pair v_reorder_pair
INLINE vec_pair v_reorder_pair(tsr_type type, int pairs, bool back, vec low, vec high) {
    if (bits_of(type) != 4 || pairs != 2) return (vec_pair){low, high};
    if (back) return (vec_pair){SHUFFLE(low, high, GATHERED), SHUFFLE(low, high, GATHERED_HIGH)};
    return (vec_pair){SHUFFLE(low, high, DEALT), SHUFFLE(low, high, DEALT_HIGH)};
}

/* The places that make lane l from two zeros and then the two bytes of bf16 number l. */
#define BF16_OF_LANE(l) (0x8080 | 2 * (l) << 16 | (2 * (l) + 1) << 24)

#define decode_for_product decode_for_product
INLINE vec decode_for_product(tsr_type type, const char *p, int64_t strip_step) {
    (void)strip_step;
    if (type == TSR_BF16)
        return as_floats(pick_bytes((word)_mm256_broadcastsi128_si256((__m128i)load_halves(p)),
                                    (word){EACH_LANE(BF16_OF_LANE)}));
    if (type == TSR_F16) return widen_halves(load_halves(p));
    return v_decode(type, p);
}
