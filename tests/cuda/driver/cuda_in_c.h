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
#define __syncthreads() block_barrier(PLACE_AT(__LINE__))
#define __shfl_xor_sync(lanes, value, lane_mask)                                                   \
    ((__typeof__(value))warp_exchange(lanes, value, lane_mask, PLACE_AT(__LINE__)))

#define KERNEL(name, type, blocks_per_multiprocessor)                                              \
    static void name##_thread(const type p);                                                       \
    static void name##_entry(const void *p) { name##_thread(*(const type *)p); }                   \
    struct kernel name(void) {                                                                     \
        return (struct kernel){#name, name##_entry, sizeof(type)};                                 \
    }                                                                                              \
    static void name##_thread(const type p)
