/* The vocabulary for two vectors' worth of 8- or 4-bit codes at once. An instruction set can then
 * do most of the work in 16-bit lanes, and so for both vectors in one instruction. */
#pragma once

#include "simd/codes.h"

/* As v_encode twice, for types of up to 8 bits. */
INLINE void encode_two_vectors(tsr_type type, char *p, const float *from, bool saturates);

/* As v_decode twice, for hif8 and e8m0. */
INLINE void decode_two_vectors(tsr_type type, float *to, const char *p);

/* encode_two_vectors for the numbers that an instruction set has no faster way for. */
INLINE void encode_one_by_one(tsr_type type, char *p, const float *from, bool saturates) {
    for (int k = 0; k < 2; k++)
        v_encode(type, p + k * LANES * bits_of(type) / 8, v_load(from + k * LANES), saturates);
}

#ifdef OWN_SHORT_CODES
#include OWN_SHORT_CODES
#endif
#include "simd/portable/short_codes.h"
