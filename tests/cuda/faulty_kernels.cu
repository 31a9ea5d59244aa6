/* Each breaks one rule, for strictness.c. The parameter points to 256 floats. */
#include "cuda/kernels/basics.cuh"

typedef float *floats;

typedef struct __attribute__((aligned(16))) {
    float at[4];
} quad;

KERNEL(read_past_the_end, floats, 1) { p[threadIdx.x] = p[threadIdx.x + 1]; }

KERNEL(read_before_the_start, floats, 1) { p[threadIdx.x] = p[(int)threadIdx.x - 1]; }

KERNEL(misalign_a_vector, floats, 1) { *(quad *)p = *(const quad *)(p + 5); }

KERNEL(overrun_shared_memory, floats, 1) {
    __shared__ float staged[255];
    float *volatile unchecked = staged; /* so that it takes AddressSanitizer to see this */
    unchecked[threadIdx.x] = p[0];
}

KERNEL(use_too_much_shared_memory, floats, 1) {
    __shared__ float first[8192];
    __shared__ float second[4097];
    first[threadIdx.x] = second[threadIdx.x] = 1;
    p[threadIdx.x] = first[0] + second[0];
}

KERNEL(skip_a_barrier, floats, 1) {
    if (threadIdx.x >= 32) __syncthreads();
    p[threadIdx.x] = 0;
}

KERNEL(meet_at_different_barriers, floats, 1) {
    if (threadIdx.x < 128) __syncthreads();
    p[threadIdx.x] = 0;
    if (threadIdx.x >= 128) __syncthreads();
}

KERNEL(skip_a_shuffle, floats, 1) {
    if (threadIdx.x != 7) p[threadIdx.x] = __shfl_xor_sync(0xffffffff, 1.0F, 1);
}

/* Thread 0 of each block hands a number to the others, without a barrier. */
KERNEL(lack_a_barrier, floats, 1) {
    __shared__ float handed;
    if (threadIdx.x == 0) handed = 1;
    p[threadIdx.x] = handed;
}

KERNEL(depend_on_the_order_of_blocks, floats, 1) { p[threadIdx.x] = (float)blockIdx.x; }

/* This one is sound: each thread ends with the sum of the indices in another warp. */
KERNEL(exchange, floats, 1) {
    __shared__ float sums[256];
    float sum = (float)threadIdx.x;
    for (int mask = 16; mask; mask /= 2) sum += __shfl_xor_sync(0xffffffff, sum, mask);
    sums[threadIdx.x] = sum;
    __syncthreads();
    p[threadIdx.x] = sums[255 - threadIdx.x];
}

KERNEL(share_a_byte, floats, 1) { CLAIM_BYTE((char *)p + blockIdx.x * 255 + threadIdx.x); }

/* The last 8 of each row are padding. */
typedef struct __attribute__((aligned(32))) {
    uint16_t at[16][24];
} bf16_matrix;

/* Each warp squares twice a cyclic shift, with whatever mistakes the arguments bring. */
static void square(floats p, tsr_type right_type, int offset, int pitch, bool clears,
                   bool takes_part) {
    __shared__ bf16_matrix matrix;
    __shared__ __attribute__((aligned(32))) float sums[16][16];
    const int i = threadIdx.x / 16, j = threadIdx.x % 16;
    matrix.at[i][j] = j == (i + 1) % 16 ? 0x4000 : 0;
    __syncthreads();
    left_fragment a;
    right_fragment b;
    sum_fragment c = {{0}};
    if (clears) clear_fragment(false, &c);
    load_fragment(TSR_BF16, &a, false, (const char *)&matrix + offset, pitch);
    load_fragment(right_type, &b, false, &matrix, 24);
    if (takes_part) multiply_fragments(TSR_BF16, &c, &a, &b);
    store_fragment(false, sums, 16, &c);
    __syncthreads();
    p[threadIdx.x] = sums[i][j];
}

KERNEL(square_soundly, floats, 1) { square(p, TSR_BF16, 0, 24, true, true); }
KERNEL(mix_types, floats, 1) { square(p, TSR_F16, 0, 24, true, true); }
KERNEL(misalign_a_matrix, floats, 1) { square(p, TSR_BF16, 16, 16, true, true); }
KERNEL(load_past_a_matrix, floats, 1) { square(p, TSR_BF16, 32, 24, true, true); }
KERNEL(differ_in_address, floats, 1) {
    square(p, TSR_BF16, threadIdx.x == 9 ? 32 : 0, 16, true, true);
}
KERNEL(differ_in_pitch, floats, 1) {
    square(p, TSR_BF16, 0, threadIdx.x == 9 ? 16 : 24, true, true);
}
KERNEL(use_an_uneven_pitch, floats, 1) { square(p, TSR_BF16, 0, 20, true, true); }
KERNEL(forget_to_clear, floats, 1) { square(p, TSR_BF16, 0, 24, false, true); }
KERNEL(skip_a_product, floats, 1) { square(p, TSR_BF16, 0, 24, true, threadIdx.x != 7); }
