/* Where processors with the same instructions want different kernels. None of it changes a bit. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whether the hardware brings several columns of this length into the L2 cache by itself. Ice Lake
 * and Zen 2 do, and lose up to a fifth to prefetches that compete with it. Zen 4 needs them.
 * The settings, which are loaded before any kernel runs, have called __builtin_cpu_init. */
static inline bool streams_columns(int64_t bytes) {
#ifdef __x86_64__
    return bytes >= 2048 && (__builtin_cpu_is("intel") || __builtin_cpu_is("amdfam17h"));
#else
    return (void)bytes, false;
#endif
}
