/* Vectors of 16-bit lanes, for avx/short_codes.h. One holds something of each number of two vectors
 * of f32, a and b. The instructions that pack and unpack work within quads, so the order is
 *
 *     a0 a1 a2 a3 b0 b1 b2 b3 | a4 a5 a6 a7 b4 b5 b6 b7 | and so on.
 *
 * That is mostly the upper half of the f32, which is a bf16 that was rounded towards zero:
 *
 *     s e e e e e e e e m m m m m m m     bias 127 */
#pragma once

typedef int16_t shorts __attribute__((vector_size(VEC_BYTES)));

#define ON_SHORTS(name, a, b) (shorts) X86(name)((x86_word)(a), (x86_word)(b))

enum {
    BF16_MANTISSA = 7,    /* bits */
    BF16_FRACTION = 0x7f, /* those bits */
    BF16_HALF = 0x40,     /* the first of them, which is worth half the power of two */
    BF16_LARGEST = 0x7f7f,
    BF16_INF = 0x7f80,
    BF16_MAGNITUDE = 0x7fff,
    BF16_SIGN = 0x8000,
};

INLINE int bf16_power(int exponent) { return (int)(power_of_two(exponent) >> 16); }

/* ---- What the includer defines, at its own width ---- */

/* `a` where s > limit, as signed numbers. */
INLINE shorts where_above(shorts s, int limit, shorts a, shorts otherwise);

INLINE bool any_above(shorts s, int limit);

/* The low byte of each lane in the lower half of s, at the front of a vector. Their high bytes are
 * 0. */
INLINE vec low_bytes_of(shorts s);

/* ---- What they share ---- */

/* n in every lane. As floats, a constant that gets no register is loaded. gcc would rebuild one of
 * integers. */
INLINE shorts all(int n) { return (shorts)v_in_register(as_floats(same((n & 0xffff) * 0x10001U))); }

INLINE shorts at_most(shorts s, int n) { return ON_SHORTS(min_epi16, s, all(n)); }
INLINE shorts at_least(shorts s, int n) { return ON_SHORTS(max_epi16, s, all(n)); }
INLINE shorts absolute(shorts s) { return (shorts)X86(abs_epi16)((x86_word)s); }

/* Shifts zeros in, where >> would copy the sign. */
INLINE shorts shifted_down(shorts s, int n) { return (shorts)((unsigned_shorts)s >> n); }

/* Whether any is the bf16 of +Inf, or of a NaN without a sign. */
INLINE bool any_special(shorts s) { return __builtin_expect(any_above(s, BF16_LARGEST), false); }

/* Narrows signed integers with saturation, so each keeps its sign, and only 0 becomes 0. */
INLINE shorts packed(word a, word b) { return ON_SHORTS(packs_epi32, a, b); }

INLINE shorts upper_halves(word a, word b) {
    return packed((word)((ivec)a >> 16), (word)((ivec)b >> 16));
}

/* table[index], for indices up to 15. The top bit makes the shuffle clear each lane's high byte. */
INLINE shorts looked_up(const uint8_t table[16], shorts index) {
    float quad[4];
    memcpy(quad, table, sizeof quad);
    return ON_SHORTS(shuffle_epi8, v_load_repeated(quad, 4), index | all(0x8000));
}

/* Once they are bytes, each quad starts with 4 bytes of a and 4 of b. This takes a's from every
 * quad, and then b's. */
#define BYTES_OF_VECTOR(l) ((l) % VEC_QUADS * 4 + (l) / VEC_QUADS % 2)

/* Writes codes of 8 or 4 bits in the order of memory: all of a's, and then all of b's. */
INLINE void store_shorts(int bits, void *p, shorts codes) {
    vec bytes = (vec)ON_SHORTS(packus_epi16, codes, codes);
    bytes = SHUFFLE(bytes, bytes, BYTES_OF_VECTOR);
    /* Two nibbles become one byte as 1 times the first plus 16 times the second. */
    if (bits == 4) bytes = low_bytes_of(ON_SHORTS(maddubs_epi16, bytes, all(16 << 8 | 1)));
    v_store_piece(p, bytes, LANES * bits / 16);
}

/* Quad q takes half-quad q of the lower half of a vector, and then that of the upper half. */
#define HALF_QUADS(l) ((l) / 4 * 2 + (l) % 2 + (l) / 2 % 2 * (LANES / 2))

/* The reverse for codes of 8 bits, with their signs extended. */
INLINE shorts load_shorts(const void *p) {
    vec s = (vec)X86(cvtepi8_epi16)((x86_halves)load_halves(p));
    return (shorts)SHUFFLE(s, s, HALF_QUADS);
}
