/* Where processors with the same instructions want different kernels. None of it changes a bit. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The settings, which are loaded before any kernel runs, have called __builtin_cpu_init. */
static inline bool is_intel(void) {
#ifdef __x86_64__
    return __builtin_cpu_is("intel");
#else
    return false;
#endif
}

/* Whether the hardware brings several columns of this length into the L2 cache by itself. Ice Lake
 * does, and loses a fifth to prefetches that compete with it. Zen 4 needs them. */
static inline bool streams_columns(int64_t bytes) { return bytes >= 2048 && is_intel(); }
