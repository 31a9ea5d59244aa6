/* AVX-512's own operations of simd/code_pairs.h. */
#pragma once

#include "simd/x86/avx/code_pairs.h"

INLINE vec_pair widen_pair(unsigned_shorts h) {
    halves low = (halves)_mm512_castsi512_si256((__m512i)h);
    halves high = (halves)_mm512_extracti64x4_epi64((__m512i)h, 1);
    return (vec_pair){widen_halves(low), widen_halves(high)};
}

/* One vector holds all 16 values. */
#define nibble_table_of nibble_table_of
INLINE nibble_table nibble_table_of(tsr_type type) {
    const uint64_t every_code = 0xfedcba9876543210;
    return (nibble_table){.first = as_word(v_decode(type, &every_code))};
}

/* Of a pair's 16 bytes, lane l takes the two that hold its codes: byte l / 2 for the first vector,
 * and above it byte l / 2 + 8 for the second. The odd lanes want the upper nibbles. */
#define BYTES_OF_LANE(l) ((l) / 2 | ((l) / 2 + 8) << 8)
#define NIBBLE_OF_LANE(l) ((l) % 2 * 4)

/* A permutation reads only the low 4 bits of each lane, so a shift is enough to choose a code. */
#define decode_nibble_pair decode_nibble_pair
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

#define decode_for_product decode_for_product
INLINE vec decode_for_product(tsr_type type, const char *p, int64_t strip_step) {
    if (type == TSR_F32)
        return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps((const void *)p)),
                                  _mm256_loadu_ps((const void *)(p + strip_step)), 1);
    return v_decode(type, p);
}
