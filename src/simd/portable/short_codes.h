/* The defaults of simd/short_codes.h, for any width. */
#pragma once

#ifndef encode_two_vectors
INLINE void encode_two_vectors(tsr_type type, char *p, const float *from, bool saturates) {
    encode_one_by_one(type, p, from, saturates);
}
#endif

#ifndef decode_two_vectors
INLINE void decode_two_vectors(tsr_type type, float *to, const char *p) {
    for (int k = 0; k < 2; k++) v_store(to + k * LANES, v_decode(type, p + k * LANES));
}
#endif
