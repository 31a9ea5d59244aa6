/* Rounding two f32 to 16 bits each, in one instruction. It goes to the nearest, with ties to even,
 * and what is too large becomes Inf. */
#pragma once

#include "cuda/instructions/launches.cuh"

#include <stdint.h>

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
