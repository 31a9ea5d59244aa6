/* Vectors made of scalars that lie apart. */
#pragma once

#include "simd/pieces.h"

/* An increment in bytes. Hidden from the compiler, it stays in one register. */
INLINE int64_t step_of(int64_t inc) {
    int64_t step = inc * SCALAR_BYTES;
    __asm__("" : "+r"(step));
    return step;
}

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

#if SCALAR_BYTES == 8 && VEC_BYTES == 64
/* Masked broadcasts need none of the shuffle units, which would set the pace. */
INLINE __m256 two_quads_strided(const scalar **p, int64_t step) {
    __m256d v = _mm256_set1_pd(eight_bytes(*p));
    v = _mm256_mask_mov_pd(v, 1 << 1, _mm256_set1_pd(eight_bytes(offset_by(*p, step))));
    *p = advanced(*p, 2 * step);
    v = _mm256_mask_mov_pd(v, 1 << 2, _mm256_set1_pd(eight_bytes(*p)));
    v = _mm256_mask_mov_pd(v, 1 << 3, _mm256_set1_pd(eight_bytes(offset_by(*p, step))));
    *p = advanced(*p, 2 * step);
    return (__m256)v;
}
#elif defined X86
INLINE __m256 two_quads_strided(const scalar **p, int64_t step) {
    four_floats low = quad_strided(p, step);
    return _mm256_set_m128(quad_strided(p, step), low);
}
#endif

/* Loads scalars that lie `step` bytes apart, and moves *p past them. Gather instructions are slower
 * than this on most processors. */
INLINE vec v_take_strided(const scalar **p, int64_t step) {
#if VEC_BYTES == 64
    __m512 low = _mm512_castps256_ps512(two_quads_strided(p, step));
    return (vec)_mm512_insertf32x8(low, two_quads_strided(p, step), 1);
#elif VEC_BYTES == 32
    return (vec)two_quads_strided(p, step);
#else
    return (vec)quad_strided(p, step);
#endif
}

/* v, with the scalars from i on replaced by copies of the next one. */
INLINE vec v_fill_from(vec v, int64_t i, const scalar **p, int64_t step) {
    vec copies = v_load_repeated(*p, 1);
    *p = advanced(*p, step);
    return v_select(v_lanes_from(i * PARTS), copies, v);
}

/* v, with the scalars from i on replaced by copies of the next quad. */
INLINE vec v_fill_quads_from(vec v, int64_t i, const scalar **p, int64_t step) {
    four_floats quad = quad_strided(p, step);
#if VEC_BYTES == 64
    vec copies = (vec)_mm512_broadcast_f32x4(quad);
#elif VEC_BYTES == 32
    vec copies = (vec)_mm256_set_m128(quad, quad);
#else
    vec copies = (vec)quad;
#endif
    return v_select(v_lanes_from(i * PARTS), copies, v);
}

/* From 1 to VEC - 1 scalars that lie `step` bytes apart, and then zeros. */
INLINE vec v_take_few_strided(const scalar *p, int64_t step, int64_t count) {
    vec v = v_zero();
    int64_t i = 0;
    for (; QUAD == 4 && i + QUAD <= count; i += QUAD) v = v_fill_quads_from(v, i, &p, step);
    for (; i < count; i++) v = v_fill_from(v, i, &p, step);
    return v_select(first_scalars(count), v, v_zero());
}
