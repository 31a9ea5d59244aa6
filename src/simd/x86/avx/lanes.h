/* The operations of simd/lanes.h for AVX2 and AVX-512, which both use 32 bytes here. */
#pragma once

#define load_quads load_quads
INLINE quads load_quads(const char *first, const char *second) {
    return (quads)_mm256_set_m128i(_mm_loadu_si128((const void *)second),
                                   _mm_loadu_si128((const void *)first));
}

#define store_first_quad store_first_quad
INLINE void store_first_quad(char *p, quads v) {
    _mm_storeu_si128((void *)p, _mm256_castsi256_si128((__m256i)v));
}

#define stream_quads stream_quads
INLINE void stream_quads(char *p, quads v) { _mm256_stream_si256((void *)p, (__m256i)v); }

#define ZIP_AS(lane)                                                                               \
    (quads)(high ? _mm256_unpackhi_##lane((__m256i)a, (__m256i)b)                                  \
                 : _mm256_unpacklo_##lane((__m256i)a, (__m256i)b))

#define zip_lanes zip_lanes
INLINE quads zip_lanes(int size, quads a, quads b, bool high) {
    if (size == 1) return ZIP_AS(epi8);
    if (size == 2) return ZIP_AS(epi16);
    return ZIP_AS(epi32);
}
