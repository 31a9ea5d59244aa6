/* Where processors with the same instructions want different kernels. None of it changes a bit. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The settings, which are loaded before any kernel runs, call identify_processor. A processor whose
 * maker the compiler does not know is none of those named here. */
#ifdef __x86_64__
static inline void identify_processor(void) { __builtin_cpu_init(); }
#define CPU_IS(name) __builtin_cpu_is(name)
#define IS_FROM_ZEN_5 (CPU_IS("amd") && __builtin_cpu_supports("avx512vp2intersect"))
#else
static inline void identify_processor(void) {}
#define CPU_IS(name) false
#define IS_FROM_ZEN_5 false
#endif

/* Whether the hardware brings several columns of this length into the L2 cache by itself. Ice Lake
 * and Zen 2 do, and lose up to a fifth to prefetches that compete with it. Zen 4 needs them. */
static inline bool streams_columns(int64_t bytes) {
    return bytes >= 2048 && (CPU_IS("intel") || CPU_IS("amdfam17h"));
}

/* Skylake's servers need prefetches for whatever comes from beyond the L2 cache. */
static inline bool has_slow_l3(void) { return CPU_IS("skylake-avx512") || CPU_IS("cascadelake"); }
