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

#define ZIP_BYTE(l, size, half)                                                                    \
    (((l) / 2 & -(size)) + (l) % (size) + ((l) & (size) ? 16 : 0) + (half))
#define ZIP_4(l, size, half)                                                                       \
    ZIP_BYTE(l, size, half), ZIP_BYTE((l) + 1, size, half), ZIP_BYTE((l) + 2, size, half),         \
        ZIP_BYTE((l) + 3, size, half)
#define ZIP_16(...)                                                                                \
    ZIP_4(0, __VA_ARGS__), ZIP_4(4, __VA_ARGS__), ZIP_4(8, __VA_ARGS__), ZIP_4(12, __VA_ARGS__)
#ifdef __clang__
#define ZIP_HALF(size, half) __builtin_shufflevector(a, b, ZIP_16(size, half))
#else
#define ZIP_HALF(size, half) __builtin_shuffle(a, b, (quads){ZIP_16(size, half)})
#endif

INLINE quads zip_lanes(int size, quads a, quads b, bool high) {
    if (size == 1) return high ? ZIP_HALF(1, 8) : ZIP_HALF(1, 0);
    if (size == 2) return high ? ZIP_HALF(2, 8) : ZIP_HALF(2, 0);
    return high ? ZIP_HALF(4, 8) : ZIP_HALF(4, 0);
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
