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

#define __syncthreads() block_barrier(false, HERE)
#define __syncthreads_or(vote) block_barrier(vote, HERE)
#define __syncwarp() warp_meet(HERE)
#define __threadfence() ((void)0)

#define SHUFFLE(lanes, value, source)                                                              \
    ({                                                                                             \
        union {                                                                                    \
            uint64_t bits;                                                                         \
            __typeof__((value) + 0) number;                                                        \
        } shuffled = {0};                                                                          \
        shuffled.number = (value);                                                                 \
        shuffled.bits = warp_exchange(lanes, shuffled.bits, (int)(source), HERE);                  \
        shuffled.number;                                                                           \
    })
#define __shfl_sync(lanes, value, lane) SHUFFLE(lanes, value, (lane)&31)
#define __shfl_xor_sync(lanes, value, mask) SHUFFLE(lanes, value, threadIdx.x % 32 ^ (mask))
#define __shfl_up_sync(lanes, value, by) SHUFFLE(lanes, value, threadIdx.x % 32 - (by))
#define __shfl_down_sync(lanes, value, by) SHUFFLE(lanes, value, threadIdx.x % 32 + (by))
#define __ballot_sync(lanes, vote) warp_ballot(lanes, vote, HERE)
#define __any_sync(lanes, vote) (__ballot_sync(lanes, vote) != 0)
#define __all_sync(lanes, vote) (__ballot_sync(lanes, vote) == (lanes))

/* These differ from plain accesses only in what the caches keep. */
#define __ldg(from) (*(from))
#define __ldcg(from) (*(from))
#define __ldcs(from) (*(from))
#define __stcs(to, value) (*(to) = (value))

#define __popc __builtin_popcount
#define __ffs __builtin_ffs
#define __umulhi(a, b) ((uint32_t)((uint64_t)(a) * (b) >> 32))
#define __funnelshift_r(low, high, by) ((uint32_t)(((uint64_t)(high) << 32 | (low)) >> ((by)&31)))

static inline uint32_t __byte_perm(uint32_t low, uint32_t high, uint32_t choice) {
    const uint64_t bytes = (uint64_t)high << 32 | low;
    uint32_t chosen = 0;
    for (int b = 0; b < 4; b++) chosen |= (bytes >> 8 * (choice >> 4 * b & 7) & 0xff) << 8 * b;
    return chosen;
}

#define __ushort_as_half(code) (code)
#define __half2float float_of_f16
#define __half_as_ushort(code) (code)
#define __float2half_rn(x) encode(TSR_F16, as_word(x), false)
#define CLAIM_BYTE claim_byte
