#pragma once

#define VEC_BYTES 64
#define VEC_REGISTERS 32
#include "simd/vec.h"

#include <immintrin.h>

#define X86(name) _mm512_##name
#define INTRINSIC(name) BY_PRECISION(X86(name##_ps), X86(name##_pd))
#define SUFFIX BY_PRECISION("ps", "pd")

typedef __m512i x86_word;
typedef BY_PRECISION(__mmask16, __mmask8) mask;

INLINE mask v_mask(uint32_t bits) { return (mask)bits; }

/* A mask register is filled faster from memory than from another register. */
#define FROM(first) (mask)(0xFFFFU << ((first) < 0 ? 0 : (first) > 16 ? 16 : (first)))
#define BEFORE(end) (mask)(~FROM(end))
#define EIGHT(f, i)                                                                                \
    f(i), f((i) + 1), f((i) + 2), f((i) + 3), f((i) + 4), f((i) + 5), f((i) + 6), f((i) + 7)
#define TWENTY_FOUR(f, i) EIGHT(f, i), EIGHT(f, (i) + 8), EIGHT(f, (i) + 16)
#define WITHIN_REACH(f) TWENTY_FOUR(f, -MASK_REACH), TWENTY_FOUR(f, -8), TWENTY_FOUR(f, 16)

INLINE mask v_lanes_from(int64_t first) {
    static const mask masks[] = {WITHIN_REACH(FROM)};
    return masks[first + MASK_REACH];
}

INLINE mask v_lanes_before(int64_t end) {
    static const mask masks[] = {WITHIN_REACH(BEFORE)};
    return masks[end + MASK_REACH];
}

INLINE vec v_fma(vec a, vec b, vec c) { return INTRINSIC(fmadd)(a, b, c); }

/* clang would compute every lane and blend afterwards, which raises the spare lanes' flags. */
INLINE vec v_fma_masked(vec a, vec b, vec c, mask m) {
#ifdef __clang__
    __asm__("vfmadd231" SUFFIX " %2, %1, %0%{%3%}" : "+v"(c) : "v"(a), "v"(b), "Yk"(m));
    return c;
#else
    return INTRINSIC(mask3_fmadd)(a, b, c, m);
#endif
}

INLINE vec v_select(mask m, vec a, vec b) { return INTRINSIC(mask_mov)(b, m, a); }
INLINE vec v_load_masked(const scalar *p, mask m) { return INTRINSIC(maskz_loadu)(m, p); }

INLINE void v_store_first(scalar *p, vec v, int64_t count) {
    if (count == VEC)
        v_store(p, v);
    else if (__builtin_constant_p(count) && count >= QUAD && (count & (count - 1)) == 0)
        memcpy(p, &v, count * sizeof *p);
    else
        INTRINSIC(mask_storeu)(p, v_lanes_before(count * PARTS), v);
}

INLINE __m256 load_two_quads(const scalar *low, const scalar *high) {
    return _mm256_set_m128(_mm_loadu_ps((const void *)high), _mm_loadu_ps((const void *)low));
}

INLINE __m256 half_of(vec v, int half) {
    return half ? _mm512_extractf32x8_ps((__m512)v, 1) : _mm512_castps512_ps256((__m512)v);
}

INLINE vec v_load_quads(const scalar *p, int64_t stride) {
    __m512 low = _mm512_castps256_ps512(load_two_quads(p, p + stride));
    return (vec)_mm512_insertf32x8(low, load_two_quads(p + 2 * stride, p + 3 * stride), 1);
}
