/* AVX-512's own operations of simd/words.h. */
#pragma once

#include "simd/x86/avx/words.h"

#define is_above is_above
INLINE condition is_above(word a, word b) {
    return _mm512_cmpgt_epi32_mask((__m512i)a, (__m512i)b);
}

#define is_equal is_equal
INLINE condition is_equal(word a, word b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}
