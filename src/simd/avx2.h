#pragma once

#define VEC_BYTES 32
#define VEC_REGISTERS 16
#include "simd/vec.h"

#include <immintrin.h>

#define X86(name) _mm256_##name
#define INTRINSIC(name) BY_PRECISION(X86(name##_ps), X86(name##_pd))

typedef __m256i x86_word;
typedef ivec mask;

INLINE mask v_mask(uint32_t bits) {
#define LANE_BIT(lane) (1 << (lane))
    mask lane_bits = {EACH_LANE(LANE_BIT)};
    return ((mask)_mm256_set1_epi32((int)bits) & lane_bits) == lane_bits;
}

/* A window slides over a step from clear lanes to set ones, or back. */
enum { STEP = MASK_REACH + LANES };
static const lane_integer mask_steps[3 * STEP] = {[STEP... 2 * STEP - 1] = -1};

INLINE mask v_lanes_from(int64_t first) {
    return (mask)v_load((const void *)(mask_steps + STEP - first));
}
INLINE mask v_lanes_before(int64_t end) { return v_lanes_from(end - STEP); }

INLINE vec v_fma(vec a, vec b, vec c) { return INTRINSIC(fmadd)(a, b, c); }
INLINE vec v_select(mask m, vec a, vec b) { return INTRINSIC(blendv)(b, a, (vec)m); }

INLINE vec v_fma_masked(vec a, vec b, vec c, mask m) {
    return v_fma((vec)((ivec)a & m), (vec)((ivec)b & m), c);
}

/* A masked load is slow only when a spare lane lies on an unmapped page. A masked store is
 * always slow on AMD's processors. */
INLINE vec v_load_masked(const scalar *p, mask m) {
    return INTRINSIC(maskload)((const real *)p, (__m256i)m);
}

INLINE void v_store_first(scalar *p, vec v, int64_t count) { store_in_pieces(p, v, count); }

INLINE vec v_load_quads(const scalar *p, int64_t stride) {
    return (vec)_mm256_set_m128(_mm_loadu_ps((const void *)(p + stride)),
                                _mm_loadu_ps((const void *)p));
}

INLINE __m128 half_of(vec v, int half) {
    return half ? _mm256_extractf128_ps((__m256)v, 1) : _mm256_castps256_ps128((__m256)v);
}
