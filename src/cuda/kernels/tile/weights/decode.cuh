/* From words of weights to pairs of bf16, a few instructions for each pair.
 *
 * A word's two halves go through the same steps. So pair d is code d of the low half with code d of
 * the high half, and the rest of the kernel arranges its terms to suit.
 *
 * A float of 8 or 4 bits needs only its fields moved to the low end of bf16's exponent:
 *
 *     e4m3   s 0 0 0 0 e e e e m m m 0 0 0 0        e2m1   s 0 0 0 0 0 0 e e m 0 0 0 0 0 0
 *     e5m2   s 0 0 0 e e e e e m m 0 0 0 0 0        e1m2   s 0 0 0 0 0 0 0 e m m 0 0 0 0 0
 *
 * That is the right number, subnormal or not, but for a power of two: its `deficit`. The caller
 * makes up for that as it multiplies by the block scale. */
#pragma once

#include "cuda/instructions/pairs.cuh"
#include "cuda/kernels/tile/runs.cuh"
#include "cuda/tile/weight_arguments.h"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

/* Cuts two f32 off to bf16. */
DEVICE word pair_of(float low, float high) {
    return __byte_perm(as_word(low), as_word(high), 0x7632);
}

/* What that leaves of one. */
DEVICE float rest_of(float x) { return x - as_floats(as_word(x) & 0xffff0000); }

DEVICE float value_of_f16(word code) { return __half2float(__ushort_as_half((uint16_t)code)); }

/* ---- Floats ---- */

/* The two codes of a byte are spread at once. The later one's fields land in their places, and the
 * earlier one's 4 bits lower, where they meet none of the others. */
DEVICE void decode_nibbles(const weight_fields *f, word x, word *pairs) {
    word sizes = in_both_halves(0x77) << (f->shift - 4);
    word spread[] = {merge_bits(sizes, x * f->spreader, x << 8),
                     merge_bits(sizes, x >> (12 - f->shift), x)};
    UNROLLED (byte, 2) {
        pairs[2 * byte] = spread[byte] << 4 & f->kept;
        pairs[2 * byte + 1] = spread[byte] & f->kept;
    }
}

/* Inf and NaN come out as finite numbers, but set bit 7 of some byte of the result. */
DEVICE word decode_float_bytes(const weight_fields *f, word x, word *pairs) {
    pairs[0] = bytes_or_signs(x, 0xa280) << f->shift & f->kept;
    pairs[1] = bytes_or_signs(x, 0xb391) << f->shift & f->kept;
    return (x & in_all_bytes(0x7f)) + f->carry;
}

/* ---- i8 ---- */

/* From 128 to 256, bf16's mantissa counts ones. So the low 7 bits make 128 more than they are
 * worth, and bit 7 turns the 128 that is taken away again into 256. */
DEVICE void decode_integer_bytes(word x, word *pairs) {
    const word plus_128 = in_both_halves((F32_BIAS + 7) << BF16_MANTISSA);
    const word minus_128 = plus_128 | in_both_halves(BF16_SIGN);
    UNROLLED (d, 2) {
        word codes = x >> 8 * d;
        pairs[d] = multiply_add_pairs(merge_bits(in_both_halves(0x7f), codes, plus_128),
                                      in_both_halves(F32_BIAS << BF16_MANTISSA),
                                      merge_bits(in_both_halves(0x80), codes, minus_128));
    }
}

/* ---- hif8, by a table ----
 *
 * Each lane has a copy in a bank of its own. The offset of an entry is
 *
 *     | the code's low 7 bits | the lane, in 5 bits | the code's bit 7 | 0 |
 */

DEVICE void fill_weight_table(word code, char *table) {
    uint16_t value = (uint16_t)(decode(TSR_HIF8, code) >> 16);
    uint16_t *copies = (uint16_t *)(table + (code & 0x7f) * BANK_SWEEP_BYTES) + (code >> 7);
    UNROLLED (turn, WARP) copies[2 * (turn ^ threadIdx.x % WARP)] = value;
}

DEVICE void look_up_bytes(const char *table, word x, word *pairs) {
    word own_bank = in_both_halves(threadIdx.x % WARP * 4);
    UNROLLED (d, 2) {
        word codes_and_signs = bytes_or_signs(x, d == 0 ? 0x2a08 : 0x3b19);
        word offsets = merge_bits(in_both_halves(0x3f82), codes_and_signs >> 1, own_bank);
        word low = *(const uint16_t *)(table + (offsets & 0xffff));
        word high = *(const uint16_t *)(table + (offsets >> 16));
        pairs[d] = low + (high << 16);
    }
}

/* ---- Any type ---- */

/* `how` is a constant. Words of 16-bit weights stay as they are. Returns whether there may be an
 * Inf or a NaN that the pairs do not show, as bit 7 of any byte. */
DEVICE word decode_word(decoder how, const weight_fields *f, const char *table, word x,
                        word *pairs) {
    pairs[0] = x;
    if (how == FLOAT_BYTES) return decode_float_bytes(f, x, pairs);
    if (how == NIBBLES) decode_nibbles(f, x, pairs);
    if (how == INTEGER_BYTES) decode_integer_bytes(x, pairs);
    if (how == TABLED_BYTES) look_up_bytes(table, x, pairs);
    return 0;
}
