/* The defaults of simd/lanes.h, for any width. */
#pragma once

typedef uint8_t sixteen_bytes __attribute__((vector_size(16)));

typedef union {
    quads whole;
    sixteen_bytes quad[MOST_QUADS];
} separate_quads;

#ifndef load_quads
INLINE quads load_quads(const char *first, const char *second) {
    if (MOST_QUADS == 1) return *(const loose_quads *)first;
    separate_quads v;
    UNROLLED (q, MOST_QUADS) memcpy(&v.quad[q], q == 0 ? first : second, 16);
    return v.whole;
}
#endif

#ifndef store_first_quad
INLINE void store_first_quad(char *p, quads v) {
    if (MOST_QUADS == 1)
        store_quads(p, v);
    else
        memcpy(p, &v, 16);
}
#endif

#ifndef stream_quads
INLINE void stream_quads(char *p, quads v) { store_quads(p, v); }
#endif

#ifndef zip_lanes
INLINE sixteen_bytes zip_one_quad(uint8_t size, sixteen_bytes a, sixteen_bytes b, bool high) {
    const sixteen_bytes byte = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    /* Lane l of the result is lane l / 2 of the chosen half: a's if l is even, or else b's, whose
     * bytes count from 16. */
    sixteen_bytes lane = byte / size;
    uint8_t half = high ? 8 : 0;
    sixteen_bytes source = half + lane / 2 * size + byte % size + lane % 2 * 16;
#ifdef __clang__
    sixteen_bytes zipped;
    UNROLLED (l, 16) zipped[l] = (source[l] < 16 ? a : b)[source[l] % 16];
    return zipped;
#else
    return __builtin_shuffle(a, b, source);
#endif
}

INLINE quads zip_lanes(int size, quads a, quads b, bool high) {
    separate_quads first = {a};
    separate_quads second = {b};
    UNROLLED (q, MOST_QUADS)
        first.quad[q] = zip_one_quad(size, first.quad[q], second.quad[q], high);
    return first.whole;
}
#endif
