#pragma once

#define VEC_BYTES 64
#define VEC_REGISTERS 32
#include "simd/vec.h"

#include <immintrin.h>

#if REAL_BYTES == 4
#define INTRINSIC(name) _mm512_##name##_ps
typedef __mmask16 mask;
#else
#define INTRINSIC(name) _mm512_##name##_pd
typedef __mmask8 mask;
#endif

INLINE mask v_mask(uint32_t bits) { return (mask)bits; }
INLINE vec v_fma(vec a, vec b, vec c) { return INTRINSIC(fmadd)(a, b, c); }
INLINE vec v_fma_masked(vec a, vec b, vec c, mask m) { return INTRINSIC(mask3_fmadd)(a, b, c, m); }
INLINE vec v_select(mask m, vec a, vec b) { return INTRINSIC(mask_mov)(b, m, a); }
INLINE vec v_load_masked(const scalar *p, mask m) { return INTRINSIC(maskz_loadu)(m, p); }

INLINE void v_store_first(scalar *p, vec v, int64_t count) {
    if (count == VEC)
        v_store(p, v);
    else
        INTRINSIC(mask_storeu)(p, v_mask((1U << count * PARTS) - 1), v);
}

INLINE __m128 load_quad(const scalar *p) { return _mm_loadu_ps((const void *)p); }

INLINE vec v_load_quads(const scalar *p, int64_t stride) {
    __m256 low = _mm256_set_m128(load_quad(p + stride), load_quad(p));
    __m512 v = _mm512_insertf32x4(_mm512_castps256_ps512(low), load_quad(p + 2 * stride), 2);
    return (vec)_mm512_insertf32x4(v, load_quad(p + 3 * stride), 3);
}
