/* AVX-512's part of avx/codes.h. */
#pragma once

#include "simd/x86/avx/codes.h"

INLINE __m128i load_bytes(const void *p) { return _mm_loadu_si128(p); }
INLINE halves extend_bytes(__m128i bytes) { return (halves)_mm256_cvtepi8_epi16(bytes); }

/* The conversion is told to raise no flag, so a signalling NaN may stay as it is. */
INLINE vec widen_halves(halves h) { return _mm512_cvt_roundph_ps((__m256i)h, _MM_FROUND_NO_EXC); }
INLINE halves without_signals(halves h) { return h; }

INLINE vec look_up_nibbles(const float values[16], word nibbles) {
    return _mm512_permutexvar_ps((__m512i)nibbles, v_load(values));
}
