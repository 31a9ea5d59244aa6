/* The model of src/cuda/instructions/fragments.cuh, which is in ../../../tensor_cores.c. */
#pragma once

#include "launches.cuh"

void warp_load_matrices(int count, bool transposed, uint32_t *to, const void *row,
                        const char *place);
#define load_matrices(...) warp_load_matrices(__VA_ARGS__, HERE)

void warp_multiply_fragments(tsr_type type, int terms, void *sums, const void *left,
                             const void *right, const char *place);
#define multiply_f16(...) warp_multiply_fragments(TSR_F16, 16, __VA_ARGS__, HERE)
#define multiply_bf16(...) warp_multiply_fragments(TSR_BF16, 16, __VA_ARGS__, HERE)
#define multiply_i8(...) warp_multiply_fragments(TSR_I8, 32, __VA_ARGS__, HERE)
#define multiply_f64(...) warp_multiply_fragments(TSR_F64, __VA_ARGS__, HERE)
