/* The vocabulary of tile/formats.h, for a vector of f32. tile/one_lane.h has it for one number. */
#pragma once

#include "simd/pieces.h"
#include "tile/view.h"

typedef uint32_t word __attribute__((vector_size(VEC_BYTES)));
typedef vec floats;

INLINE word same(uint32_t bits) { return (word){0} + bits; }
INLINE word as_word(floats x) { return (word)x; }
INLINE floats as_floats(word bits) { return (floats)bits; }
INLINE floats floats_of_integer(word n) { return __builtin_convertvector((ivec)n, floats); }

#if VEC_BYTES == 64
typedef mask condition;

INLINE condition is_above(word a, word b) { return X86(cmpgt_epi32_mask)((__m512i)a, (__m512i)b); }
INLINE condition is_equal(word a, word b) { return X86(cmpeq_epi32_mask)((__m512i)a, (__m512i)b); }
#else
typedef ivec condition;

INLINE condition is_above(word a, word b) { return (ivec)a > (ivec)b; }
INLINE condition is_equal(word a, word b) { return a == b; }
#endif

#ifdef X86
INLINE word choose(condition wanted, word a, word otherwise) {
    return (word)v_select(wanted, (vec)a, (vec)otherwise);
}

INLINE word lesser(word a, word b) { return (word)X86(min_epi32)((x86_word)a, (x86_word)b); }
INLINE word greater(word a, word b) { return (word)X86(max_epi32)((x86_word)a, (x86_word)b); }
INLINE word integer_of_floats(floats x) { return (word)X86(cvtps_epi32)(x); }
#else
INLINE word choose(condition wanted, word a, word otherwise) {
    return ((word)wanted & a) | (~(word)wanted & otherwise);
}

INLINE word lesser(word a, word b) { return choose(is_above(a, b), b, a); }
INLINE word greater(word a, word b) { return choose(is_above(a, b), a, b); }

/* Adding 2^23 rounds. From there on, every number is an integer already. */
INLINE word integer_of_floats(floats x) {
    word sign = as_word(x) & 0x80000000U;
    word large = as_word(v_splat(0x1p23F));
    floats rounder = as_floats(choose(is_above(large, as_word(x) ^ sign), large, same(0)) | sign);
    return (word) __builtin_convertvector((x + rounder) - rounder, ivec);
}
#endif
