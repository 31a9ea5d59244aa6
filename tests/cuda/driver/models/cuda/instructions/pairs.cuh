/* The model of src/cuda/instructions/pairs.cuh. */
#pragma once

#include "launches.cuh"

#include "tile/one_lane.h"

#include "tile/formats.h"

/* The sum is rounded to f32 first. That cannot show where the result is exact, as it is in every
 * use that the kernels make of this. */
DEVICE uint32_t multiply_add_pairs(uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t high_half = 0xffff0000;
    const float low = fmaf(as_floats(a << 16), as_floats(b << 16), as_floats(c << 16));
    const float high =
        fmaf(as_floats(a & high_half), as_floats(b & high_half), as_floats(c & high_half));
    return encode_bf16(as_word(low), false) | encode_bf16(as_word(high), false) << 16;
}

DEVICE uint32_t multiply_by_half(uint32_t a, uint32_t b, int half) {
    return multiply_add_pairs(a, (b >> 16 * half & 0xffff) * 0x10001, 0x80008000);
}

DEVICE uint32_t bytes_or_signs(uint32_t x, uint32_t choice) {
    uint32_t result = 0;
    for (int b = 0; b < 4; b++) {
        const uint32_t digit = choice >> 4 * b & 0xf;
        const uint32_t byte = digit & 4 ? 0 : x >> 8 * (digit & 3) & 0xff;
        result |= (digit & 8 ? (byte >> 7) * 0xff : byte) << 8 * b;
    }
    return result;
}

DEVICE uint32_t merge_bits(uint32_t mask, uint32_t ones, uint32_t zeros) {
    return (ones & mask) | (zeros & ~mask);
}

DEVICE uint32_t round_to_pair(tsr_type type, float low, float high) {
    return encode(type, as_word(low), false) | encode(type, as_word(high), false) << 16;
}
#define round_to_f16_pair(...) round_to_pair(TSR_F16, __VA_ARGS__)
#define round_to_bf16_pair(...) round_to_pair(TSR_BF16, __VA_ARGS__)
