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
