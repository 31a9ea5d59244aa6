/* Single quads. They are passed as four floats, whatever they hold. */
#pragma once

#include "simd/addresses.h"

typedef float four_floats __attribute__((vector_size(16)));
typedef double two_doubles __attribute__((vector_size(16)));

/* a + b, as two doubles or as four floats. */
INLINE four_floats quad_sum(four_floats a, four_floats b, bool doubles) {
    return doubles ? (four_floats)((two_doubles)a + (two_doubles)b) : a + b;
}

/* A double or a complex float, as a double. */
INLINE double eight_bytes(const scalar *p) {
    double bytes = 0;
    memcpy(&bytes, p, sizeof bytes);
    return bytes;
}

/* The 4, 8 or 16 bytes at p, and then zeros. */
INLINE four_floats quad_piece(const scalar *p, int bytes) {
    if (bytes == 4) return (four_floats){*(const float *)p};
    if (bytes == 8) return (four_floats)(two_doubles){eight_bytes(p)};
    four_floats whole;
    memcpy(&whole, p, sizeof whole);
    return whole;
}

/* Loads a quad of scalars that lie `step` bytes apart, and moves *p past them. It moves two scalars
 * at a time, so that every address is p or p + step. */
INLINE four_floats quad_strided(const scalar **p, int64_t step) {
    const scalar *at[4] = {*p, offset_by(*p, step)};
    *p = advanced(*p, (QUAD == 1 ? 1 : 2) * step);
    if (QUAD == 1) return quad_piece(at[0], 16);
    if (QUAD == 2) return (four_floats)(two_doubles){eight_bytes(at[0]), eight_bytes(at[1])};
    at[2] = *p;
    at[3] = offset_by(*p, step);
    *p = advanced(*p, 2 * step);
    return (four_floats){*(const float *)at[0], *(const float *)at[1], *(const float *)at[2],
                         *(const float *)at[3]};
}
