/* The defaults of simd/codes.h, for any width. */
#pragma once

#ifndef v_decode
INLINE vec v_decode(tsr_type type, const void *p) { return decode_by_formula(type, p); }
#endif

#ifndef v_encode
INLINE void v_encode(tsr_type type, void *p, vec x, bool saturates) {
    encode_by_formula(type, p, x, saturates);
}
#endif

#ifndef load_16_bit_codes
INLINE word load_16_bit_codes(const void *p) {
    return __builtin_convertvector(load_halves(p), word);
}
#endif

#ifndef load_8_bit_codes
INLINE word load_8_bit_codes(const void *p) {
    lane_bytes codes;
    memcpy(&codes, p, sizeof codes);
    return __builtin_convertvector(__builtin_convertvector(codes, halves), word);
}
#endif

#ifndef halves_of_codes
INLINE halves halves_of_codes(word codes) { return __builtin_convertvector(codes, halves); }
#endif
