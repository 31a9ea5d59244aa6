/* The vocabulary for transposing narrow types. Its vectors have one or two quads, since a wider one
 * would not fit a strip of a tile, and lanes of `size` bytes: 1, 2 or 4. */
#pragma once

#include "simd/simd.h"

enum { MOST_QUADS = VEC_BYTES > 16 ? 2 : 1 };
typedef uint8_t quads __attribute__((vector_size(16 * MOST_QUADS)));
typedef uint8_t loose_quads __attribute__((vector_size(sizeof(quads)), aligned(1), may_alias));

INLINE void store_quads(char *p, quads v) { *(loose_quads *)p = v; }

/* ---- What an instruction set may replace ---- */

/* The second quad, if there is one, comes from `second`. */
INLINE quads load_quads(const char *first, const char *second);

INLINE void store_first_quad(char *p, quads v);

/* As v_stream, to a multiple of sizeof(quads). */
INLINE void stream_quads(char *p, quads v);

/* In each quad: a0 b0 a1 b1 and so on, from the low halves of a and b or from the high ones. */
INLINE quads zip_lanes(int size, quads a, quads b, bool high);

#ifdef OWN_LANES
#include OWN_LANES
#endif
#include "simd/portable/lanes.h"

/* ---- What is built on that ---- */

/* Transposes the square that each quad of 16 / size vectors holds. A round zips the first half of
 * the vectors with the second, which rotates the bits of (vector, lane) by one place. */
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
