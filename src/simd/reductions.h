/* The last steps of a sum or a search, which bring the lanes of a vector together. */
#pragma once

#include "simd/pieces.h"

typedef struct {
    real even, odd;
} two_reals;

/* Folds v by halves until two sums are left: that of its even lanes, and that of its odd ones. */
INLINE two_reals v_fold_to_two(vec v) {
    four_floats quad = v_fold_to_quad(v, REAL_BYTES == 8);
    if (REAL_BYTES == 8)
        return (two_reals){(real)((two_doubles)quad)[0], (real)((two_doubles)quad)[1]};
    quad += (four_floats){quad[2], quad[3], quad[2], quad[3]};
    return (two_reals){quad[0], quad[1]};
}

/* The remainders only let a distance compile where the vector is too short for it. */
#define ONE_AWAY(l) ((l) ^ 1)
#define TWO_AWAY(l) (((l) ^ 2) % LANES)
#define FOUR_AWAY(l) (((l) ^ 4) % LANES)

/* Each lane trades places with the one that is `distance` away. */
INLINE vec v_trade_lanes(vec v, int distance) {
    assert((distance == 1 || distance == 2 || distance == 4) && distance < LANES);
    if (distance == 1) return SHUFFLE(v, v, ONE_AWAY);
    if (distance == 2) return SHUFFLE(v, v, TWO_AWAY);
    return SHUFFLE(v, v, FOUR_AWAY);
}

#define HALF_AWAY(l) ((l) ^ LANES / 2)

/* Every lane gets the largest of them. */
INLINE ivec i_largest(ivec v) {
    v = i_max(v, (ivec)SHUFFLE((vec)v, (vec)v, HALF_AWAY));
    UNROLLED (round, __builtin_ctz(LANES / 2))
        v = i_max(v, (ivec)v_trade_lanes((vec)v, 1 << round));
    return v;
}
