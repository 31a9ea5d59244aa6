/* AVX-512's part of avx/shorts.h, which completes avx/short_codes.h. */
#pragma once

#include "simd/x86/avx/short_codes.h"

INLINE shorts where_above(shorts s, int limit, shorts a, shorts otherwise) {
    __mmask32 above = _mm512_cmpgt_epi16_mask((__m512i)s, (__m512i)all(limit));
    return (shorts)_mm512_mask_mov_epi16((__m512i)otherwise, above, (__m512i)a);
}

INLINE bool any_above(shorts s, int limit) {
    return _mm512_cmpgt_epi16_mask((__m512i)s, (__m512i)all(limit)) != 0;
}

INLINE vec low_bytes_of(shorts s) {
    return (vec)_mm512_castsi256_si512(_mm512_cvtepi16_epi8((__m512i)s));
}
