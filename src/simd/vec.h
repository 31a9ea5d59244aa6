/* The vector types, and the operations that C spells alike everywhere, given VEC_BYTES. */
#pragma once

#include "core/scalar.h"
#include "simd/unroll.h"

#include <assert.h>
#include <string.h>

_Static_assert(VEC_BYTES == 16 || VEC_BYTES == 32 || VEC_BYTES == 64,
               "a vector must be made of quads, and a line of vectors");

#define LANES (VEC_BYTES / REAL_BYTES)

enum {
    VEC = VEC_BYTES / SCALAR_BYTES, /* scalars in a vector */
    VEC_QUADS = VEC_BYTES / 16,     /* quads in a vector */
    QUAD = 16 / SCALAR_BYTES,       /* scalars in a quad */
    QUAD_LANES = 16 / REAL_BYTES,   /* reals in a quad */
};

typedef real vec __attribute__((vector_size(VEC_BYTES)));
/* A vec in the caller's memory, which is aligned only as a real is. */
typedef real loose_vec __attribute__((vector_size(VEC_BYTES), aligned(REAL_BYTES), may_alias));

/* A signed integer of a real's size, and a vector of them, which is what a comparison gives. */
typedef __typeof__(((vec){0} < (vec){0})[0]) lane_integer;
typedef lane_integer ivec __attribute__((vector_size(VEC_BYTES)));

/* A register as doubles and as 32-bit integers, whatever the type of this compilation. */
typedef double wide_vec __attribute__((vector_size(VEC_BYTES)));
typedef int32_t word_vec __attribute__((vector_size(VEC_BYTES)));

/* f(0), f(1) and so on, for every lane. */
#if LANES == 2
#define EACH_LANE(f) f(0), f(1)
#elif LANES == 4
#define EACH_LANE(f) f(0), f(1), f(2), f(3)
#elif LANES == 8
#define EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#else
#define EACH_LANE(f)                                                                               \
    f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), f(13), f(14), \
        f(15)
#endif

/* A set of lanes as the bits of an integer. */
#define LANE_BIT(lane) (1 << (lane))
enum { EVERY_LANE = (1 << LANES) - 1 };

INLINE vec v_zero(void) { return (vec){0}; }
INLINE vec v_load(const scalar *p) { return *(const loose_vec *)p; }
INLINE void v_store(scalar *p, vec v) { *(loose_vec *)p = v; }

#define THE_SAME(lane) x
INLINE vec v_splat(real x) { return (vec){EACH_LANE(THE_SAME)}; }
INLINE ivec i_splat(lane_integer i) { return (ivec){0} + i; }

#define ALL_BUT_SIGN BY_PRECISION(INT32_MAX, INT64_MAX)
INLINE vec v_abs(vec v) { return (vec)((ivec)v & ALL_BUT_SIGN); }

/* Writes the first `count` scalars, with one plain store for each bit of the count. A masked store
 * would be slow to pass its values on to a later load. */
INLINE void store_in_pieces(scalar *p, vec v, int64_t count) {
    if (count == VEC) {
        v_store(p, v);
        return;
    }
    int done = 0;
    UNROLLED (halving, __builtin_ctz(VEC)) {
        int piece = VEC / 2 >> halving;
        if (!(count & piece)) continue;
        memcpy(p + done, (const char *)&v + done * sizeof *p, piece * sizeof *p);
        done += piece;
    }
}
