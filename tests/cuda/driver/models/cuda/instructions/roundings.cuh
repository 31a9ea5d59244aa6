/* The model of src/cuda/instructions/roundings.cuh. */
#pragma once

#include "launches.cuh"
#include "tile/one_lane.h"

#include "tile/formats.h"

DEVICE uint32_t round_to_pair(tsr_type type, float low, float high) {
    return encode(type, as_word(low), false) | encode(type, as_word(high), false) << 16;
}
#define round_to_f16_pair(...) round_to_pair(TSR_F16, __VA_ARGS__)
#define round_to_bf16_pair(...) round_to_pair(TSR_BF16, __VA_ARGS__)
