/* The vocabulary of tile/formats.h, for a vector of f32. tile/one_lane.h has it for one number.
 * A word holds 32 bits in each lane: those of an f32, or a code in the low ones. */
#pragma once

#include "simd/pieces.h"
#include "tile/view.h"

typedef uint32_t word __attribute__((vector_size(VEC_BYTES)));
typedef vec floats;

INLINE word same(uint32_t bits) { return (word){0} + bits; }
INLINE word as_word(floats x) { return (word)x; }
INLINE floats as_floats(word bits) { return (floats)bits; }
INLINE floats floats_of_integer(word n) { return __builtin_convertvector((ivec)n, floats); }

/* ---- What an instruction set may replace ---- */

/* The answer of a comparison. By default it has all ones or all zeros in each lane. A set with
 * another CONDITION_TYPE defines is_above, is_equal and choose. */
#ifdef CONDITION_TYPE
typedef CONDITION_TYPE condition;
#else
typedef ivec condition;
#endif

/* These take words as signed numbers. */
INLINE condition is_above(word a, word b);
INLINE condition is_equal(word a, word b);
INLINE word choose(condition wanted, word a, word otherwise);
INLINE word lesser(word a, word b);
INLINE word greater(word a, word b);

/* Rounds to nearest, for numbers that i32 holds. */
INLINE word integer_of_floats(floats x);

#ifdef OWN_WORDS
#include OWN_WORDS
#endif
#include "simd/portable/words.h"
