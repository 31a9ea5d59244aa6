/* The defaults of simd/words.h, for any width. */
#pragma once

#ifndef is_above
INLINE condition is_above(word a, word b) { return (ivec)a > (ivec)b; }
#endif

#ifndef is_equal
INLINE condition is_equal(word a, word b) { return a == b; }
#endif

#ifndef choose
INLINE word choose(condition wanted, word a, word otherwise) {
    return ((word)wanted & a) | (~(word)wanted & otherwise);
}
#endif

#ifndef lesser
INLINE word lesser(word a, word b) { return choose(is_above(a, b), b, a); }
#endif

#ifndef greater
INLINE word greater(word a, word b) { return choose(is_above(a, b), a, b); }
#endif

#ifndef integer_of_floats
/* Adding 2^23, with the sign of x, rounds. From there on, every number is an integer already. */
INLINE word integer_of_floats(floats x) {
    word sign = as_word(x) & 0x80000000U;
    word large = as_word(v_splat(0x1p23F));
    floats rounder = as_floats(choose(is_above(large, as_word(x) ^ sign), large, same(0)) | sign);
    return (word) __builtin_convertvector((x + rounder) - rounder, ivec);
}
#endif
