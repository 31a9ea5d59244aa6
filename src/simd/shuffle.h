/* Moving scalars within and between vectors. Each shuffle is a formula for the source of lane l,
 * counting through the first operand and then the second; the compiler finds the instruction. */
#pragma once

#include "simd/vec.h"

#ifdef __clang__
#define SHUFFLE(a, b, source) __builtin_shufflevector(a, b, EACH_LANE(source))
#else
#define SHUFFLE(a, b, source) __builtin_shuffle(a, b, (ivec){EACH_LANE(source)})
#endif

#define SCALAR_OF_LANE(l) ((l) / PARTS)
#define PART_OF_LANE(l) ((l) % PARTS)

/* The number of the scalar that each lane belongs to. */
INLINE ivec scalar_numbers(void) { return (ivec){EACH_LANE(SCALAR_OF_LANE)}; }

/* Scalar s of the result is scalar source[s], a constant once inlined, of a followed by b. */
INLINE vec v_pick(vec a, vec b, ivec source) {
    ivec lanes = source * PARTS + (ivec){EACH_LANE(PART_OF_LANE)};
#ifdef __clang__
#define PICKED(l) (lanes[l] < LANES ? a : b)[lanes[l] % LANES]
    return (vec){EACH_LANE(PICKED)};
#else
    return __builtin_shuffle(a, b, lanes);
#endif
}

#define NEXT_SCALAR(l) ((l) + PARTS)

/* All but the first scalar of v, and then the first of `next`. */
INLINE vec v_shift_down(vec v, vec next) { return SHUFFLE(v, next, NEXT_SCALAR); }

#define OTHER_PART(l) ((l) ^ 1)
#define REAL_PART(l) ((l) & ~1)
#define IMAGINARY_PART(l) ((l) | 1)

/* Each complex scalar (re, im) becomes (im, re), (re, re) or (im, im). */
INLINE vec v_swap_parts(vec v) { return SHUFFLE(v, v, OTHER_PART); }
INLINE vec v_real_parts(vec v) { return SHUFFLE(v, v, REAL_PART); }
INLINE vec v_imaginary_parts(vec v) { return SHUFFLE(v, v, IMAGINARY_PART); }

/* Fills each quad with its own scalar number e. */
INLINE vec v_spread_in_quads(vec v, int e) { return v_pick(v, v, (scalar_numbers() & -QUAD) + e); }

typedef struct {
    vec low, high;
} vec_pair;

/* For lane l: the first lane of its quad, its own part of scalar e of that quad, and the number of
 * its scalar within the quad. */
#define QUAD_START(l) ((l) / QUAD_LANES * QUAD_LANES)
#define IN_QUAD(l, e) (QUAD_START(l) + (e) % QUAD * PARTS + (l) % PARTS)
#define PLACE_IN_QUAD(l) ((l) % QUAD_LANES / PARTS)

/* Place p of a quad takes its scalar first + p / 2, from a if p is even and from b if it is odd. */
#define ZIP(l, first) (IN_QUAD(l, (first) + PLACE_IN_QUAD(l) / 2) + PLACE_IN_QUAD(l) % 2 * LANES)
#define ZIP_LOW(l) ZIP(l, 0)
#define ZIP_HIGH(l) ZIP(l, QUAD / 2)

/* In each quad: low = a0 b0 a1 b1, high = a2 b2 a3 b3. */
INLINE vec_pair v_zip_in_quads(vec a, vec b) {
    return (vec_pair){SHUFFLE(a, b, ZIP_LOW), SHUFFLE(a, b, ZIP_HIGH)};
}

/* In blocks of `width` lanes, each pair of blocks takes the first of the same pair of a and of b,
 * or with `odd` the second. The remainder only lets a vector of one quad compile. */
#define TRADE(l, width, odd)                                                                       \
    ((((l) & ~(width)) + (odd) * (width)) % LANES + ((l) & (width) ? LANES : 0))
#define QUADS_LOW(l) TRADE(l, QUAD_LANES, 0)
#define QUADS_HIGH(l) TRADE(l, QUAD_LANES, 1)
#define HALVES_LOW(l) TRADE(l, LANES / 2, 0)
#define HALVES_HIGH(l) TRADE(l, LANES / 2, 1)

/* With a and b in blocks of `width` scalars, a quad or half a vector:
 * low = a0 b0 a2 b2, high = a1 b1 a3 b3. */
INLINE vec_pair v_trade_blocks(vec a, vec b, int width) {
    if (width == QUAD) return (vec_pair){SHUFFLE(a, b, QUADS_LOW), SHUFFLE(a, b, QUADS_HIGH)};
    return (vec_pair){SHUFFLE(a, b, HALVES_LOW), SHUFFLE(a, b, HALVES_HIGH)};
}

#define EVEN_SCALARS(l) (((l) / PARTS * 2 * PARTS + (l) % PARTS) % LANES)

/* Scalars 0, 2, 4 and so on, moved to the front. */
INLINE vec v_even_scalars(vec v) { return SHUFFLE(v, v, EVEN_SCALARS); }

enum { VEC_LOG2 = __builtin_ctz(VEC), QUAD_LOG2 = __builtin_ctz(QUAD) };

/* Transposes the QUAD by QUAD block that each quad of the vectors holds. A round zips the first
 * half of the vectors with the second, which rotates the bits of (vector, place) by one. */
INLINE void v_transpose_quads(vec v[QUAD]) {
    UNROLLED (round, QUAD_LOG2) {
        vec_pair zipped[QUAD];
        UNROLLED (i, QUAD / 2) zipped[i] = v_zip_in_quads(v[i], v[i + QUAD / 2]);
        UNROLLED (i, QUAD) v[i] = i % 2 ? zipped[i / 2].high : zipped[i / 2].low;
    }
}

/* Transposes VEC vectors: within the quads, and then by trading ever larger blocks between them. */
INLINE void v_transpose(vec v[VEC]) {
    UNROLLED (group, VEC / QUAD) v_transpose_quads(v + group * QUAD);
    UNROLLED (round, VEC_LOG2 - QUAD_LOG2) {
        int width = QUAD << round;
        UNROLLED (i, VEC) {
            if (i & width) continue;
            vec_pair traded = v_trade_blocks(v[i], v[i | width], width);
            v[i] = traded.low;
            v[i | width] = traded.high;
        }
    }
}

/* Scalar c of the result is the sum of the scalars of v[c], folded by halves: s with s + VEC/2, and
 * so on. `count` is a power of two up to VEC. The vectors are lost.
 *
 * They share their shuffles: a round halves the sums of two vectors, and leaves both in one.
 *
 *     a0 a1 a2 a3,  b0 b1 b2 b3   ->   a0+a2  b0+b2  a1+a3  b1+b3
 *
 * Once one vector is left it is its own partner, which doubles every sum's place. The last loop
 * drops those copies. */
INLINE vec v_fold(vec *v, int count) {
    assert(count <= VEC && __builtin_popcount(count) == 1);
    UNROLLED (round, VEC_LOG2) {
        int width = VEC / 2 >> round;
        int partner = count / 2 >> round; /* 0 once a single vector is left */
        UNROLLED (c, VEC / 2) {
            if (c > 0 && c >= partner) continue;
            vec_pair halves = width >= QUAD ? v_trade_blocks(v[c], v[c + partner], width)
                                            : v_zip_in_quads(v[c], v[c + partner]);
            v[c] = halves.low + halves.high;
        }
    }
    UNROLLED (round, VEC_LOG2)
        if (count << round < VEC) v[0] = v_even_scalars(v[0]);
    return v[0];
}
