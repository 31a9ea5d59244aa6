/* The vocabulary for a vector's worth of codes in memory, to and from f32, with the bits of
 * tile/formats.h. A code is the bits of one number in its own type. Types and widths are constants.
 * LANES codes start on a byte, and nothing beyond them is touched. */
#pragma once

#include "simd/words.h"

#include "tile/formats.h"

/* LANES codes of 16 bits, and of 8. */
typedef uint16_t halves __attribute__((vector_size(2 * LANES)));
typedef int16_t signed_halves __attribute__((vector_size(2 * LANES)));
typedef uint8_t lane_bytes __attribute__((vector_size(LANES)));

/* ---- What an instruction set may replace ---- */

/* Exact in any floating-point mode, and raises no flag; but an i32 beyond 2^24 is rounded. */
INLINE vec v_decode(tsr_type type, const void *p);

/* Needs the standard floating-point modes, and may raise flags. */
INLINE void v_encode(tsr_type type, void *p, vec x, bool saturates);

/* LANES codes of 16 bits, or of 8, each in the low bits of a lane. The higher bits are 0. */
INLINE word load_16_bit_codes(const void *p);
INLINE word load_8_bit_codes(const void *p);

/* The low 16 bits of each lane, whose higher bits are 0. */
INLINE halves halves_of_codes(word codes);

/* ---- What is built on that ---- */

INLINE halves load_halves(const void *p) {
    halves h;
    memcpy(&h, p, sizeof h);
    return h;
}

#define NIBBLE_SHIFT(lane) (4 * ((lane) % 8))

/* Every eight lanes take copies of the 4 bytes that hold their codes, and each shifts its own code
 * down. So that is in its low 4 bits, under some of its neighbours'. */
INLINE word load_nibbles(const void *p) {
    uint32_t parts[2] = {0};
    memcpy(parts, p, LANES < 8 ? LANES / 2 : 4);
    word eights = same(parts[0]);
    if (LANES > 8) {
        memcpy(parts + 1, (const char *)p + 4, 4);
        eights = (word)v_select(v_mask(0xff00), (vec)same(parts[1]), (vec)eights);
    }
    return eights >> (word){EACH_LANE(NIBBLE_SHIFT)};
}

/* Each code comes in the low bits of its lane, with no higher bits set. */
INLINE word load_codes(int bits, const void *p) {
    typedef uint32_t loose_word __attribute__((vector_size(VEC_BYTES), aligned(1), may_alias));
    if (bits == 32) return *(const loose_word *)p;
    if (bits == 4) return load_nibbles(p) & 15;
    if (bits == 16) return load_16_bit_codes(p);
    return load_8_bit_codes(p);
}

/* The reverse. Two lanes of nibbles make a byte when the upper is shifted down beside the lower. */
INLINE void store_codes(int bits, void *p, word codes) {
    typedef uint64_t pairs __attribute__((vector_size(VEC_BYTES)));
    typedef uint8_t pair_bytes __attribute__((vector_size(LANES / 2)));
    halves as_halves = halves_of_codes(codes);
    lane_bytes as_bytes = __builtin_convertvector(as_halves, lane_bytes);
    pair_bytes as_nibbles = __builtin_convertvector((pairs)codes | (pairs)codes >> 28, pair_bytes);
    if (bits == 32) memcpy(p, &codes, sizeof codes);
    if (bits == 16) memcpy(p, &as_halves, sizeof as_halves);
    if (bits == 8) memcpy(p, &as_bytes, sizeof as_bytes);
    if (bits == 4) memcpy(p, &as_nibbles, sizeof as_nibbles);
}

/* v_decode and v_encode for the types that an instruction set has no faster way for. */
INLINE vec decode_by_formula(tsr_type type, const void *p) {
    return as_floats(decode(type, load_codes(bits_of(type), p)));
}

INLINE void encode_by_formula(tsr_type type, void *p, vec x, bool saturates) {
    store_codes(bits_of(type), p, encode(type, as_word(x), saturates));
}

#ifdef OWN_CODES
#include OWN_CODES
#endif
#include "simd/portable/codes.h"
