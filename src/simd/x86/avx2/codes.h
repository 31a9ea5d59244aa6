/* AVX2's part of avx/codes.h, and its own operations of simd/codes.h. */
#pragma once

#include "simd/x86/avx/codes.h"

INLINE __m128i load_bytes(const void *p) { return _mm_loadl_epi64(p); }
INLINE halves extend_bytes(__m128i bytes) { return (halves)_mm_cvtepi8_epi16(bytes); }
INLINE vec widen_halves(halves h) { return _mm256_cvtph_ps((__m128i)h); }

/* Makes every NaN quiet. */
INLINE halves without_signals(halves h) {
    enum { F16_MAGNITUDE = 0x7fff, F16_INF = 0x7c00, F16_QUIET = 0x200 };
    halves nans = (halves)((signed_halves)(h & F16_MAGNITUDE) > F16_INF);
    return h | (nans & F16_QUIET);
}

/* A vector holds only the 8 positive values, so the sign is added afterwards. */
INLINE vec look_up_nibbles(const float values[16], word nibbles) {
    word size = as_word(_mm256_permutevar8x32_ps(v_load(values), (__m256i)nibbles));
    return as_floats(size | ((nibbles << 28) & SIGN_BIT));
}

#define halves_of_codes halves_of_codes
INLINE halves halves_of_codes(word codes) {
    __m256i c = (__m256i)codes;
    return (halves)_mm_packus_epi32(_mm256_castsi256_si128(c), _mm256_extracti128_si256(c, 1));
}
