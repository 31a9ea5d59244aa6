/* The vocabulary for 16-byte vectors without masks, in plain C. Its includer defines v_fma. */
#pragma once

#define VEC_BYTES 16
#include "simd/vec.h"

INLINE vec v_fma(vec a, vec b, vec c);

typedef uint32_t mask;
enum { EVERY_LANE = (1 << LANES) - 1 };

INLINE mask v_mask(uint32_t bits) { return bits & EVERY_LANE; }
INLINE mask v_lanes_from(int64_t first) { return v_mask(~0U << clamp(first, 0, LANES)); }
INLINE mask v_lanes_before(int64_t end) { return v_lanes_from(end) ^ EVERY_LANE; }

INLINE vec v_select(mask m, vec a, vec b) {
#define LANE_BIT(lane) (1 << (lane))
    ivec chosen = ((ivec){EACH_LANE(LANE_BIT)} & (int)m) != 0;
    return (vec)(((ivec)a & chosen) | ((ivec)b & ~chosen));
}

INLINE vec v_fma_masked(vec a, vec b, vec c, mask m) {
    return v_fma(v_select(m, a, v_zero()), v_select(m, b, v_zero()), c);
}

NOT_INLINE vec load_lane_by_lane(const real *p, mask m) {
    vec v = v_zero();
    UNROLLED (lane, LANES)
        if (m >> lane & 1) v[lane] = p[lane];
    return v;
}

INLINE vec v_load_masked(const scalar *p, mask m) {
    return m == EVERY_LANE ? v_load(p) : load_lane_by_lane((const real *)p, m);
}

INLINE void v_store_first(scalar *p, vec v, int64_t count) { store_in_pieces(p, v, count); }

INLINE vec v_load_quads(const scalar *p, int64_t stride) {
    (void)stride;
    return v_load(p);
}
