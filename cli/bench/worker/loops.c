#include "loops.h"

#include <stdint.h>

#if VECTOR_BYTES == 64
#define LOOPS loops_64
#define TARGET __attribute__((target("avx512f")))
#elif VECTOR_BYTES == 32
#define LOOPS loops_32
#define TARGET __attribute__((target("avx,fma")))
#else
#define LOOPS loops_16
#define TARGET
#endif

#define UNROLL _Pragma("GCC unroll 32")

typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t bits __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
typedef uint32_t word __attribute__((may_alias));

/* Independent multiply-adds, enough to fill every pipe: 2 of latency 5 on x86, 4 of 4 on Arm. */
#ifdef __aarch64__
enum { CHAINS = 24 };
#else
enum { CHAINS = 12 };
#endif

enum {
    READ_STREAMS = 4,       /* a core draws more from memory in several streams than in one */
    ROWS_PER_PASS = 8,      /* but the prefetchers follow only so many */
    BLOCK_BYTES = 16 << 10, /* of y, which stays in the first cache from pass to pass */
    STEP_VECTORS = 4,
    STEP_BYTES = STEP_VECTORS * VECTOR_BYTES
};

/* A volatile load cannot be dropped, so nothing need be computed from it. */
TARGET static void read_buffer(const char *buffer, size_t bytes, long repetitions) {
    const volatile bits *vectors = (const volatile bits *)buffer;
    size_t length = bytes / VECTOR_BYTES / READ_STREAMS;
    for (long repetition = 0; repetition < repetitions; repetition++)
        for (size_t i = 0; i < length; i += 2) {
            UNROLL for (size_t stream = 0; stream < READ_STREAMS; stream++) {
                (void)vectors[stream * length + i];
                (void)vectors[stream * length + i + 1];
            }
        }
}

TARGET static void multiply(long steps) {
    volatile float opaque = 0.5f;
    floats half = (floats){0} + opaque;
    floats chains[CHAINS];
    UNROLL for (int i = 0; i < CHAINS; i++) chains[i] = half + (float)i;
    for (long step = 0; step < steps; step++) {
        UNROLL for (int i = 0; i < CHAINS; i++) chains[i] = chains[i] * half + half;
    }
    floats sum = {0};
    UNROLL for (int i = 0; i < CHAINS; i++) sum += chains[i];
    volatile floats kept = sum;
    (void)kept;
}

TARGET static void stream_pass(struct streams pass, size_t begin, size_t end) {
    size_t at = begin;
    for (; at + STEP_BYTES <= end; at += STEP_BYTES) {
        bits sums[STEP_VECTORS];
        UNROLL for (int i = 0; i < STEP_VECTORS; i++) sums[i] = ((const bits *)(pass.x + at))[i];
        for (int row = 0; row < pass.row_count; row++) {
            const bits *vectors = (const bits *)(pass.rows + (size_t)row * pass.pitch + at);
            UNROLL for (int i = 0; i < STEP_VECTORS; i++) sums[i] ^= vectors[i];
        }
        UNROLL for (int i = 0; i < STEP_VECTORS; i++)((bits *)(pass.y + at))[i] = sums[i];
    }
    for (; at < end; at += sizeof(word)) {
        word sum = *(const word *)(pass.x + at);
        for (int row = 0; row < pass.row_count; row++)
            sum ^= *(const word *)(pass.rows + (size_t)row * pass.pitch + at);
        *(word *)(pass.y + at) = sum;
    }
}

TARGET static void stream(const struct streams *streams, size_t begin, size_t end) {
    for (size_t block = begin; block < end; block += BLOCK_BYTES) {
        struct streams pass = *streams;
        for (int rows_left = streams->row_count;; rows_left -= pass.row_count) {
            /* A last pass of very few rows would have too few loads in flight. */
            pass.row_count = rows_left < ROWS_PER_PASS * 3 / 2 ? rows_left : ROWS_PER_PASS;
            stream_pass(pass, block, end - block < BLOCK_BYTES ? end : block + BLOCK_BYTES);
            if (pass.row_count == rows_left) break;
            pass.x = pass.y;
            pass.rows += (size_t)pass.row_count * pass.pitch;
        }
    }
}

const struct loops LOOPS = {read_buffer, multiply, 2 * CHAINS *(VECTOR_BYTES / 4), stream};
