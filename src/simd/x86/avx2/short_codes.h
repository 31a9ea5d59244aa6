/* AVX2's part of avx/shorts.h, which completes avx/short_codes.h. */
#pragma once

#include "simd/x86/avx/short_codes.h"

INLINE shorts where_above(shorts s, int limit, shorts a, shorts otherwise) {
    shorts above = s > all(limit);
    return (a & above) | (otherwise & ~above);
}

INLINE bool any_above(shorts s, int limit) {
    return _mm256_movemask_epi8((__m256i)(s > all(limit))) != 0;
}

INLINE vec low_bytes_of(shorts s) { return (vec)ON_SHORTS(packus_epi16, s, s); }
