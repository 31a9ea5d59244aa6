/* Instructions on the two halves of a word. */
#pragma once

#include "cuda/instructions/launches.cuh"

#include <stdint.h>

/* a b + c for each half, in bf16. It is rounded once, and subnormal numbers are kept. */
DEVICE uint32_t multiply_add_pairs(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t result;
    asm("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    return result;
}

/* Both halves of a times one `half` of b, which is a constant: 0 or 1. Adding -0 changes nothing.
 */
DEVICE uint32_t multiply_by_half(uint32_t a, uint32_t b, int half) {
    uint16_t halves[2];
    uint32_t twice;
    asm("mov.b32 {%0, %1}, %2;" : "=h"(halves[0]), "=h"(halves[1]) : "r"(b));
    asm("mov.b32 %0, {%1, %1};" : "=r"(twice) : "h"(halves[half]));
    return multiply_add_pairs(a, twice, 0x80008000);
}

/* Each hexadecimal digit of `choice` gives one byte of the result. 0 to 3 stand for that byte of x,
 * and 8 to 11 for eight copies of the highest bit of byte 0 to 3. */
DEVICE uint32_t bytes_or_signs(uint32_t x, uint32_t choice) {
    uint32_t result;
    asm("prmt.b32 %0, %1, 0, %2;" : "=r"(result) : "r"(x), "r"(choice));
    return result;
}

/* The bits of `ones` where the mask is set, and those of `zeros` elsewhere. From the same formula
 * in C, nvcc would make two instructions. */
DEVICE uint32_t merge_bits(uint32_t mask, uint32_t ones, uint32_t zeros) {
    uint32_t result;
    asm("lop3.b32 %0, %1, %2, %3, 0xe4;" : "=r"(result) : "r"(ones), "r"(zeros), "r"(mask));
    return result;
}

/* These two round two f32 to 16 bits each. They go to the nearest, with ties to even, and what is
 * too large becomes Inf. */

DEVICE uint32_t round_to_f16_pair(float low, float high) {
    uint32_t pair;
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    return pair;
}

DEVICE uint32_t round_to_bf16_pair(float low, float high) {
    uint32_t pair;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
    return pair;
}
