/* Included ahead of a .cu file, lets a C compiler turn it into a module for the stand-in driver. */
#pragma once

#include "kernel.h"

#include <math.h>

#define __device__
#define __forceinline__ inline __attribute__((unused))
/* One block runs at a time, so one copy will do. shared_memory.ld marks the section's ends. */
#define __shared__ static __attribute__((used, section(".shared_memory")))

/* clang obeys "unroll", and then takes minutes to instrument every copy. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wbuiltin-macro-redefined"
#undef _Pragma
#define _Pragma(text)
#endif

#define PLACE_AT_(line) __FILE__ ":" #line
#define PLACE_AT(line) PLACE_AT_(line)
#define __syncthreads() block_barrier(false, PLACE_AT(__LINE__))
#define __syncthreads_or(vote) block_barrier(vote, PLACE_AT(__LINE__))
#define __shfl_xor_sync(lanes, value, lane_mask)                                                   \
    ((__typeof__(value))warp_exchange(lanes, value, lane_mask, PLACE_AT(__LINE__)))
#define __ushort_as_half(code) (code)
#define __half2float float_of_f16
#define __half_as_ushort(code) (code)
#define __float2half_rn(x) encode(TSR_F16, as_word(x), false)
#define CLAIM_BYTE claim_byte

/* What src/cuda/kernels/tile/tensor_cores.cuh gives under nvcc. */
typedef struct {
    struct fragment left;
} left_fragment;
typedef struct {
    struct fragment right;
} right_fragment;
typedef struct {
    struct fragment sum;
} sum_fragment;

#define USE_OF(f) _Generic(f, left_fragment * : LEFT_FRAGMENT, right_fragment * : RIGHT_FRAGMENT)
#define load_fragment(type, f, by_columns, from, pitch)                                            \
    warp_load(type, USE_OF(f), (struct fragment *)(f), by_columns, from, pitch, PLACE_AT(__LINE__))
#define clear_fragment(in_integers, c) warp_clear(in_integers, &(c)->sum, PLACE_AT(__LINE__))
#define multiply_fragments(type, c, a, b)                                                          \
    warp_multiply(type, &(c)->sum, &(a)->left, &(b)->right, PLACE_AT(__LINE__))
#define store_fragment(in_integers, to, pitch, c)                                                  \
    warp_store(in_integers, to, pitch, &(c)->sum, PLACE_AT(__LINE__))

#define KERNEL(name, type, blocks_per_multiprocessor)                                              \
    static void name##_thread(const type p);                                                       \
    static void name##_entry(const void *p) { name##_thread(*(const type *)p); }                   \
    struct kernel name(void) {                                                                     \
        return (struct kernel){#name, name##_entry, sizeof(type)};                                 \
    }                                                                                              \
    static void name##_thread(const type p)
