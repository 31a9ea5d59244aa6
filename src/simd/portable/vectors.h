/* The defaults of simd/vectors.h, for any width. */
#pragma once

#include <math.h>

typedef union {
    vec whole;
    four_floats quad[VEC_QUADS];
} vec_by_quads;

/* ---- Masks ---- */

#ifndef v_mask
INLINE mask v_mask(uint32_t bits) { return bits & EVERY_LANE; }
#endif

#ifndef v_mask_of
INLINE mask v_mask_of(ivec holds) { return v_mask(i_at_least_bits(i_splat(-1), holds)); }
#endif

#ifndef v_lanes_from
INLINE mask v_lanes_from(int64_t first) { return v_mask(~0U << clamp(first, 0, LANES)); }
#endif

#ifndef v_lanes_before
INLINE mask v_lanes_before(int64_t end) { return v_lanes_from(end) ^ EVERY_LANE; }
#endif

#ifndef v_select
INLINE vec v_select(mask m, vec a, vec b) {
    ivec chosen = ((ivec){EACH_LANE(LANE_BIT)} & (int)m) != 0;
    return (vec)(((ivec)a & chosen) | ((ivec)b & ~chosen));
}
#endif

#ifndef v_load_masked
NOT_INLINE vec load_lane_by_lane(const real *p, mask m) {
    vec v = v_zero();
    UNROLLED (lane, LANES)
        if (m >> lane & 1) v[lane] = p[lane];
    return v;
}

INLINE vec v_load_masked(const scalar *p, mask m) {
    return m == EVERY_LANE ? v_load(p) : load_lane_by_lane((const real *)p, m);
}
#endif

/* ---- Arithmetic ---- */

#ifndef v_fma
/* Where fma() is a library call, inlining would only bloat the kernels. */
#ifdef FP_FAST_FMA
#define AROUND_FMA static inline
#else
#define AROUND_FMA NOT_INLINE
#endif
#define FUSED_LANE(lane) BY_PRECISION(fmaf, fma)(a[lane], b[lane], c[lane])

AROUND_FMA vec fused_lanes(vec a, vec b, vec c) { return (vec){EACH_LANE(FUSED_LANE)}; }

INLINE vec v_fma(vec a, vec b, vec c) { return FUSES ? fused_lanes(a, b, c) : a * b + c; }
#endif

#ifndef v_fnma
INLINE vec v_fnma(vec a, vec b, vec c) { return v_fma(-a, b, c); }
#endif

#ifndef v_fma_masked
INLINE vec v_fma_masked(vec a, vec b, vec c, mask m) {
    return v_fma(v_select(m, a, v_zero()), v_select(m, b, v_zero()), c);
}
#endif

#ifndef v_sqrt
#define ROOT_OF_LANE(lane) BY_PRECISION(sqrtf, sqrt)(v[lane])
INLINE vec v_sqrt(vec v) { return (vec){EACH_LANE(ROOT_OF_LANE)}; }
#endif

#ifndef v_in_register
INLINE vec v_in_register(vec v) { return v; }
#endif

#ifndef real_in_register
INLINE real real_in_register(real x) { return x; }
#endif

#ifndef v_fold_to_quad
INLINE four_floats v_fold_to_quad(vec v, bool doubles) {
    vec_by_quads sums = {v};
    UNROLLED (round, __builtin_ctz(VEC_QUADS)) {
        int half = VEC_QUADS / 2 >> round;
        UNROLLED (q, half) sums.quad[q] = quad_sum(sums.quad[q], sums.quad[q + half], doubles);
    }
    return sums.quad[0];
}
#endif

/* ---- Floats as doubles ---- */

#ifndef v_widened
INLINE wide_vec v_widened(vec v, int half) {
    typedef float float_vec __attribute__((vector_size(VEC_BYTES)));
    const int count = VEC_BYTES / sizeof(double);
    wide_vec wide = {0};
    UNROLLED (lane, count) wide[lane] = ((float_vec)v)[half * count + lane];
    return wide;
}
#endif

#ifndef v_load_widened
INLINE wide_vec v_load_widened(const scalar *p) { return v_widened(v_load_piece(p, VEC / 2), 0); }
#endif

#ifndef v_add_exact_product
INLINE wide_vec v_add_exact_product(wide_vec a, wide_vec b, wide_vec sum) { return sum + a * b; }
#endif

/* ---- Magnitudes ---- */

#ifndef i_if_greater
INLINE ivec i_if_greater(ivec a, ivec b, ivec greater, ivec other) {
    return ((a > b) & greater) | (~(a > b) & other);
}
#endif

#ifndef i_max
INLINE ivec i_max(ivec a, ivec b) { return i_if_greater(a, b, a, b); }
#endif

#ifndef i_min
INLINE ivec i_min(ivec a, ivec b) { return i_if_greater(a, b, b, a); }
#endif

#ifndef i_at_least_bits
INLINE uint32_t i_at_least_bits(ivec a, ivec b) {
    uint32_t bits = 0;
    UNROLLED (lane, LANES) bits |= (uint32_t)(a[lane] >= b[lane]) << lane;
    return bits;
}
#endif

#ifndef v_abs_up_to
INLINE vec v_abs_up_to(vec v, real limit) {
    word_vec a = (word_vec)v_abs(v);
    word_vec b = limit_for_words(limit);
    return (vec)(((a > b) & b) | (~(a > b) & a));
}
#endif

/* ---- Loads ---- */

#ifndef v_load_piece
INLINE vec v_load_piece(const scalar *p, int count) {
    int bytes = count * SCALAR_BYTES;
    if (count == VEC) return v_load(p);
    vec_by_quads v = {v_zero()};
    UNROLLED (q, VEC_QUADS)
        if (16 * q < bytes) v.quad[q] = quad_piece(p + q * QUAD, (int)min(bytes, 16));
    return v.whole;
}
#endif

#ifndef v_load_quads
INLINE vec v_load_quads(const scalar *p, int64_t stride) {
    if (VEC_QUADS == 1) return v_load(p);
    vec_by_quads v = {v_zero()};
    UNROLLED (q, VEC_QUADS) v.quad[q] = quad_piece(p + q * stride, 16);
    return v.whole;
}
#endif

#ifndef v_load_apart
INLINE vec v_load_apart(real *const at[VEC_QUADS]) {
    vec_by_quads v = {v_zero()};
    UNROLLED (q, VEC_QUADS) v.quad[q] = quad_piece((const scalar *)at[q], 16);
    return v.whole;
}
#endif

#ifndef v_repeat_quad
INLINE vec v_repeat_quad(four_floats quad) {
    vec_by_quads v = {v_zero()};
    UNROLLED (q, VEC_QUADS) v.quad[q] = quad;
    return v.whole;
}
#endif

#ifndef v_load_repeated_quads
INLINE vec v_load_repeated_quads(const scalar *p, int bytes) {
    vec_by_quads v = {v_zero()};
    UNROLLED (q, VEC_QUADS) v.quad[q] = quad_piece(offset_by(p, 16 * q % bytes), 16);
    return v.whole;
}
#endif

#ifndef v_take_strided
INLINE vec v_take_strided(const scalar **p, int64_t step) {
    vec_by_quads v = {v_zero()};
    UNROLLED (q, VEC_QUADS) v.quad[q] = quad_strided(p, step);
    return v.whole;
}
#endif

/* ---- Stores ---- */

#ifndef v_store_first
INLINE void v_store_first(scalar *p, vec v, int64_t count) { store_in_pieces(p, v, count); }
#endif

#ifndef v_store_piece
INLINE void v_store_piece(scalar *p, vec v, int count) {
    int bytes = count * SCALAR_BYTES;
    if (bytes == VEC_BYTES)
        v_store(p, v);
    else
        memcpy(p, &v, bytes);
}
#endif

#ifndef v_store_masked
INLINE void v_store_masked(scalar *p, vec v, mask m) {
    ivec chosen = (ivec)v_select(m, (vec) ~(ivec){0}, v_zero());
    UNROLLED (lane, LANES)
        if (chosen[lane]) ((real *)p)[lane] = v[lane];
}
#endif

#ifndef v_store_ragged
INLINE void v_store_ragged(scalar *p, vec v, mask m) { v_store_masked(p, v, m); }
#endif

#ifndef v_store_quad
INLINE void v_store_quad(scalar *p, vec v, int q) {
    four_floats quad = (vec_by_quads){v}.quad[q];
    memcpy(p, &quad, sizeof quad);
}
#endif

#ifndef v_stream
INLINE void v_stream(scalar *p, vec v) { v_store(p, v); }
#endif

#ifndef v_stream_fence
INLINE void v_stream_fence(void) {}
#endif
