/* The operations of simd/words.h that AVX2 and AVX-512 spell alike. A condition is a mask in both.
 */
#pragma once

#define choose choose
INLINE word choose(condition wanted, word a, word otherwise) {
    return (word)v_select(wanted, (vec)a, (vec)otherwise);
}

#define lesser lesser
INLINE word lesser(word a, word b) { return (word)X86(min_epi32)((x86_word)a, (x86_word)b); }

#define greater greater
INLINE word greater(word a, word b) { return (word)X86(max_epi32)((x86_word)a, (x86_word)b); }

#define integer_of_floats integer_of_floats
INLINE word integer_of_floats(floats x) { return (word)X86(cvtps_epi32)(x); }
