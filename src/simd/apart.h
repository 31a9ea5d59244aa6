#pragma once
#include "simd/simd.h"
INLINE vec v_load_apart(real *const at[VEC_QUADS]) {
#if VEC_BYTES == 64
    __m512 v = _mm512_broadcast_f32x4(_mm_loadu_ps((const void *)at[0]));
    v = _mm512_insertf32x4(v, _mm_loadu_ps((const void *)at[1]), 1);
    v = _mm512_insertf32x4(v, _mm_loadu_ps((const void *)at[2]), 2);
    return (vec)_mm512_insertf32x4(v, _mm_loadu_ps((const void *)at[3]), 3);
#elif VEC_BYTES == 32
    return (vec)load_two_quads((const scalar *)at[0], (const scalar *)at[1]);
#else
    return v_load((const scalar *)at[0]);
#endif
}
INLINE void v_store_apart(real *const at[VEC_QUADS], vec v) {
#if VEC_BYTES == 64
    _mm_storeu_ps((void *)at[0], _mm512_castps512_ps128((__m512)v));
    _mm_storeu_ps((void *)at[1], _mm512_extractf32x4_ps((__m512)v, 1));
    _mm_storeu_ps((void *)at[2], _mm512_extractf32x4_ps((__m512)v, 2));
    _mm_storeu_ps((void *)at[3], _mm512_extractf32x4_ps((__m512)v, 3));
#elif VEC_BYTES == 32
    _mm_storeu_ps((void *)at[0], half_of(v, 0));
    _mm_storeu_ps((void *)at[1], half_of(v, 1));
#else
    v_store((scalar *)at[0], v);
#endif
}
INLINE mask v_mask_of(ivec holds) {
#if VEC_BYTES == 32
    return holds;
#else
    return v_mask(i_at_least_bits(i_splat(-1), holds));
#endif
}
