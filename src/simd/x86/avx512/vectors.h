/* AVX-512's own operations of simd/vectors.h. */
#pragma once

#include <immintrin.h>

#define X86(name) _mm512_##name
typedef __m512i x86_word;

INLINE __m256 half_of(vec v, int half) {
    return half ? _mm512_extractf32x8_ps((__m512)v, 1) : _mm512_castps512_ps256((__m512)v);
}

#include "simd/x86/avx/vectors.h"

/* ---- Masks ---- */

#define v_mask v_mask
INLINE mask v_mask(uint32_t bits) { return (mask)bits; }

/* A mask register is filled faster from memory than from another register, so the masks with one
 * edge are in tables. EACH_EDGE lists f(edge) for the 72 edges from -MASK_REACH on. */
#define MASK_FROM(first) (mask)(0xFFFFU << ((first) < 0 ? 0 : (first) > 16 ? 16 : (first)))
#define MASK_BEFORE(end) (mask)(~MASK_FROM(end))
#define EDGES_8(f, i)                                                                              \
    f(i), f((i) + 1), f((i) + 2), f((i) + 3), f((i) + 4), f((i) + 5), f((i) + 6), f((i) + 7)
#define EDGES_24(f, i) EDGES_8(f, i), EDGES_8(f, (i) + 8), EDGES_8(f, (i) + 16)
#define EACH_EDGE(f)                                                                               \
    EDGES_24(f, -MASK_REACH), EDGES_24(f, 24 - MASK_REACH), EDGES_24(f, 48 - MASK_REACH)
_Static_assert(2 * MASK_REACH < 72, "the tables of masks must cover the reach");

#define v_lanes_from v_lanes_from
INLINE mask v_lanes_from(int64_t first) {
    static const mask masks[] = {EACH_EDGE(MASK_FROM)};
    assert(-MASK_REACH <= first && first <= MASK_REACH);
    return masks[first + MASK_REACH];
}

#define v_lanes_before v_lanes_before
INLINE mask v_lanes_before(int64_t end) {
    static const mask masks[] = {EACH_EDGE(MASK_BEFORE)};
    assert(-MASK_REACH <= end && end <= MASK_REACH);
    return masks[end + MASK_REACH];
}

#define v_select v_select
INLINE vec v_select(mask m, vec a, vec b) { return INTRINSIC(mask_mov)(b, m, a); }

#define v_load_masked v_load_masked
INLINE vec v_load_masked(const scalar *p, mask m) { return INTRINSIC(maskz_loadu)(m, p); }

/* ---- Arithmetic ---- */

/* clang would compute every lane and blend afterwards, which raises the spare lanes' flags. */
#define v_fma_masked v_fma_masked
INLINE vec v_fma_masked(vec a, vec b, vec c, mask m) {
#ifdef __clang__
    __asm__("vfmadd231" BY_PRECISION("ps", "pd") " %2, %1, %0%{%3%}"
            : "+v"(c)
            : "v"(a), "v"(b), "Yk"(m));
    return c;
#else
    return INTRINSIC(mask3_fmadd)(a, b, c, m);
#endif
}

#define v_fold_to_quad v_fold_to_quad
INLINE four_floats v_fold_to_quad(vec v, bool doubles) {
    __m256 low = half_of(v, 0);
    __m256 high = half_of(v, 1);
    __m256 sum = doubles ? (__m256)((__m256d)low + (__m256d)high) : (__m256)(low + high);
    return fold_two_quads(sum, doubles);
}

/* ---- Magnitudes ---- */

#define i_if_greater i_if_greater
INLINE ivec i_if_greater(ivec a, ivec b, ivec greater, ivec other) {
    return (ivec)v_select(ON_INTEGERS(cmpgt, _mask, a, b), (vec)greater, (vec)other);
}

#define i_max i_max
INLINE ivec i_max(ivec a, ivec b) { return (ivec)ON_INTEGERS(max, , a, b); }

#define i_min i_min
INLINE ivec i_min(ivec a, ivec b) { return (ivec)ON_INTEGERS(min, , a, b); }

#define i_at_least_bits i_at_least_bits
INLINE uint32_t i_at_least_bits(ivec a, ivec b) { return ON_INTEGERS(cmpge, _mask, a, b); }

#define v_abs_up_to v_abs_up_to
INLINE vec v_abs_up_to(vec v, real limit) {
    enum { SMALLER_MAGNITUDE = 2, WITHOUT_SIGN = 8 };
    return INTRINSIC(range)(v, v_splat(limit), SMALLER_MAGNITUDE | WITHOUT_SIGN);
}

/* ---- Loads ---- */

#define v_load_piece v_load_piece
INLINE vec v_load_piece(const scalar *p, int count) {
    int bytes = count * SCALAR_BYTES;
    if (count == VEC) return v_load(p);
    if (bytes == 32) return (vec)_mm512_zextps256_ps512(_mm256_loadu_ps((const float *)p));
    return (vec)_mm512_zextps128_ps512(quad_piece(p, bytes));
}

#define v_load_quads v_load_quads
INLINE vec v_load_quads(const scalar *p, int64_t stride) {
    __m512 low = _mm512_castps256_ps512(load_two_quads(p, p + stride));
    return (vec)_mm512_insertf32x8(low, load_two_quads(p + 2 * stride, p + 3 * stride), 1);
}

#define v_load_apart v_load_apart
INLINE vec v_load_apart(real *const at[VEC_QUADS]) {
    __m512 v = _mm512_broadcast_f32x4(_mm_loadu_ps((const void *)at[0]));
    v = _mm512_insertf32x4(v, _mm_loadu_ps((const void *)at[1]), 1);
    v = _mm512_insertf32x4(v, _mm_loadu_ps((const void *)at[2]), 2);
    return (vec)_mm512_insertf32x4(v, _mm_loadu_ps((const void *)at[3]), 3);
}

#define v_repeat_quad v_repeat_quad
INLINE vec v_repeat_quad(four_floats quad) { return (vec)_mm512_broadcast_f32x4(quad); }

#define v_load_repeated_quads v_load_repeated_quads
INLINE vec v_load_repeated_quads(const scalar *p, int bytes) {
    if (bytes == 32) return (vec)_mm512_broadcast_f32x8(_mm256_loadu_ps((const void *)p));
    return v_repeat_quad(_mm_loadu_ps((const void *)p));
}

/* Half of v_take_strided. Scalars of 8 bytes come by masked broadcasts, which need none of the
 * shuffle units. Those would set the pace. */
INLINE __m256 half_strided(const scalar **p, int64_t step) {
    if (SCALAR_BYTES != 8) return two_quads_strided(p, step);
    __m256d v = _mm256_set1_pd(eight_bytes(*p));
    v = _mm256_mask_mov_pd(v, LANE_BIT(1), _mm256_set1_pd(eight_bytes(offset_by(*p, step))));
    *p = advanced(*p, 2 * step);
    v = _mm256_mask_mov_pd(v, LANE_BIT(2), _mm256_set1_pd(eight_bytes(*p)));
    v = _mm256_mask_mov_pd(v, LANE_BIT(3), _mm256_set1_pd(eight_bytes(offset_by(*p, step))));
    *p = advanced(*p, 2 * step);
    return (__m256)v;
}

#define v_take_strided v_take_strided
INLINE vec v_take_strided(const scalar **p, int64_t step) {
    __m512 low = _mm512_castps256_ps512(half_strided(p, step));
    return (vec)_mm512_insertf32x8(low, half_strided(p, step), 1);
}

/* ---- Stores ---- */

/* One or two whole quads need no mask, if the compiler knows the count. */
#define v_store_first v_store_first
INLINE void v_store_first(scalar *p, vec v, int64_t count) {
    if (count == VEC)
        v_store(p, v);
    else if (__builtin_constant_p(count) && count >= QUAD && (count & (count - 1)) == 0)
        memcpy(p, &v, count * sizeof *p);
    else
        INTRINSIC(mask_storeu)(p, v_lanes_before(count * PARTS), v);
}

/* gcc's memcpy would take 32 bytes through the stack. */
#define v_store_piece v_store_piece
INLINE void v_store_piece(scalar *p, vec v, int count) {
    int bytes = count * SCALAR_BYTES;
    if (bytes == VEC_BYTES)
        v_store(p, v);
    else if (bytes == 32)
        _mm256_storeu_ps((void *)p, _mm512_castps512_ps256((__m512)v));
    else
        memcpy(p, &v, bytes);
}

#define v_store_masked v_store_masked
INLINE void v_store_masked(scalar *p, vec v, mask m) { INTRINSIC(mask_storeu)(p, m, v); }
