/* Vectors of one or two quads, as lanes of 1, 2 or 4 bytes. Wider ones would not fit a strip. */
#pragma once

#include "simd/simd.h"

enum { MOST_QUADS = VEC_BYTES > 16 ? 2 : 1 };
typedef uint8_t quads __attribute__((vector_size(16 * MOST_QUADS)));
typedef uint8_t loose_quads __attribute__((vector_size(sizeof(quads)), aligned(1), may_alias));

INLINE void store_quads(char *p, quads v) { *(loose_quads *)p = v; }

#ifdef X86
/* The second quad comes from `second`. */
INLINE quads load_quads(const char *first, const char *second) {
    return (quads)_mm256_set_m128i(_mm_loadu_si128((const void *)second),
                                   _mm_loadu_si128((const void *)first));
}

/* In each quad: a0 b0 a1 b1 and so on, from the low halves or from the high ones. */
INLINE quads zip_lanes(int size, quads a, quads b, bool high) {
#define ZIP_AS(lane)                                                                               \
    (quads)(high ? _mm256_unpackhi_##lane((__m256i)a, (__m256i)b)                                  \
                 : _mm256_unpacklo_##lane((__m256i)a, (__m256i)b))
    return size == 1 ? ZIP_AS(epi8) : size == 2 ? ZIP_AS(epi16) : ZIP_AS(epi32);
}

INLINE void store_first_quad(char *p, quads v) {
    _mm_storeu_si128((void *)p, _mm256_castsi256_si128((__m256i)v));
}
INLINE void stream_quads(char *p, quads v) { _mm256_stream_si256((void *)p, (__m256i)v); }
#else
INLINE quads load_quads(const char *first, const char *second) {
    (void)second;
    return *(const loose_quads *)first;
}

INLINE quads zip_lanes(int size, quads a, quads b, bool high) {
    quads source = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    uint8_t bytes = size;
    source = (source / 2 & (uint8_t)-bytes) + source % bytes + (source / bytes & 1) * 16 +
             (uint8_t)(8 * high);
#ifdef __clang__
    quads zipped;
    UNROLLED (l, 16) zipped[l] = (source[l] < 16 ? a : b)[source[l] % 16];
    return zipped;
#else
    return __builtin_shuffle(a, b, source);
#endif
}

INLINE void store_first_quad(char *p, quads v) { store_quads(p, v); }
INLINE void stream_quads(char *p, quads v) { store_quads(p, v); }
#endif

/* Transposes the square that each quad of 16 / size vectors holds. */
INLINE void transpose_lanes(int size, quads v[16]) {
    int count = 16 / size;
    UNROLLED (round, __builtin_ctz(count)) {
        quads zipped[16];
        UNROLLED (k, count) zipped[k] = zip_lanes(size, v[k / 2], v[(k + count) / 2], k % 2);
        UNROLLED (k, count) v[k] = zipped[k];
    }
}

/* call(bits, ...), with the 4, 8, 16 or 32 bits of an element as a constant. */
#define WITH_WIDTH_OF(bits, call, ...)                                                             \
    (CASE_OF(4, bits, 32, call, __VA_ARGS__), CASE_OF(8, bits, 32, call, __VA_ARGS__),             \
     CASE_OF(16, bits, 32, call, __VA_ARGS__), CASE_OF(32, bits, 32, call, __VA_ARGS__))
