/* AVX2's own operations of simd/vectors.h. Its masked store is always slow on AMD's processors, so
 * most stores keep their defaults. */
#pragma once

#include <immintrin.h>

#define X86(name) _mm256_##name
typedef __m256i x86_word;

INLINE __m128 half_of(vec v, int half) {
    return half ? _mm256_extractf128_ps((__m256)v, 1) : _mm256_castps256_ps128((__m256)v);
}

#include "simd/x86/avx/vectors.h"

/* ---- Masks ---- */

#define v_mask v_mask
INLINE mask v_mask(uint32_t bits) {
    mask lane_bits = {EACH_LANE(LANE_BIT)};
    return ((mask)_mm256_set1_epi32((int)bits) & lane_bits) == lane_bits;
}

#define v_mask_of v_mask_of
INLINE mask v_mask_of(ivec holds) { return holds; }

/* A mask with one edge is a window on three runs of lanes, each of which covers the whole reach:
 *
 *     0 0 ... 0 0 | 1 1 ... 1 1 | 0 0 ... 0 0
 *            [ from  ]     [ before ] */
enum { MASK_RUN = MASK_REACH + LANES };
static const lane_integer mask_runs[3 * MASK_RUN] = {[MASK_RUN... 2 * MASK_RUN - 1] = -1};

INLINE mask mask_window(int64_t first_set) {
    return (mask)v_load((const void *)(mask_runs + MASK_RUN - first_set));
}

#define v_lanes_from v_lanes_from
INLINE mask v_lanes_from(int64_t first) {
    assert(-MASK_REACH <= first && first <= MASK_REACH);
    return mask_window(first);
}

#define v_lanes_before v_lanes_before
INLINE mask v_lanes_before(int64_t end) {
    assert(-MASK_REACH <= end && end <= MASK_REACH);
    return mask_window(end - MASK_RUN);
}

#define v_select v_select
INLINE vec v_select(mask m, vec a, vec b) { return INTRINSIC(blendv)(b, a, (vec)m); }

/* This is slow only when a spare lane lies on an unmapped page. */
#define v_load_masked v_load_masked
INLINE vec v_load_masked(const scalar *p, mask m) {
    return INTRINSIC(maskload)((const real *)p, (__m256i)m);
}

/* ---- Arithmetic ---- */

#define v_fma_masked v_fma_masked
INLINE vec v_fma_masked(vec a, vec b, vec c, mask m) {
    return v_fma((vec)((ivec)a & m), (vec)((ivec)b & m), c);
}

#define v_fold_to_quad v_fold_to_quad
INLINE four_floats v_fold_to_quad(vec v, bool doubles) {
    return fold_two_quads((__m256)v, doubles);
}

/* ---- Magnitudes ---- */

#define i_if_greater i_if_greater
INLINE ivec i_if_greater(ivec a, ivec b, ivec greater, ivec other) {
    return (ivec)v_select(a > b, (vec)greater, (vec)other);
}

#if REAL_BYTES == 4 /* AVX2 has neither for 64-bit integers. */
#define i_max i_max
INLINE ivec i_max(ivec a, ivec b) { return (ivec)ON_INTEGERS(max, , a, b); }

#define i_min i_min
INLINE ivec i_min(ivec a, ivec b) { return (ivec)ON_INTEGERS(min, , a, b); }
#endif

#define i_at_least_bits i_at_least_bits
INLINE uint32_t i_at_least_bits(ivec a, ivec b) {
    return INTRINSIC(movemask)((vec)(b > a)) ^ (uint32_t)EVERY_LANE;
}

#define v_abs_up_to v_abs_up_to
INLINE vec v_abs_up_to(vec v, real limit) {
    word_vec a = (word_vec)v_abs(v);
    word_vec b = limit_for_words(limit);
    return (vec)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

/* ---- Loads ---- */

#define v_load_piece v_load_piece
INLINE vec v_load_piece(const scalar *p, int count) {
    if (count == VEC) return v_load(p);
    return (vec)_mm256_zextps128_ps256(quad_piece(p, count * SCALAR_BYTES));
}

#define v_load_quads v_load_quads
INLINE vec v_load_quads(const scalar *p, int64_t stride) {
    return (vec)load_two_quads(p, p + stride);
}

#define v_load_apart v_load_apart
INLINE vec v_load_apart(real *const at[VEC_QUADS]) {
    return (vec)load_two_quads((const scalar *)at[0], (const scalar *)at[1]);
}

#define v_repeat_quad v_repeat_quad
INLINE vec v_repeat_quad(four_floats quad) { return (vec)_mm256_set_m128(quad, quad); }

#define v_load_repeated_quads v_load_repeated_quads
INLINE vec v_load_repeated_quads(const scalar *p, int bytes) {
    (void)bytes; /* They can only be 16. */
    return (vec)_mm256_broadcast_ps((const void *)p);
}

#define v_take_strided v_take_strided
INLINE vec v_take_strided(const scalar **p, int64_t step) {
    return (vec)two_quads_strided(p, step);
}

/* ---- Stores ---- */

#define v_store_ragged v_store_ragged
INLINE void v_store_ragged(scalar *p, vec v, mask m) {
    INTRINSIC(maskstore)((real *)p, (x86_word)m, v);
}
