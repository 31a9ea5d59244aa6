#include "api/footprint.h"

/* Follows the runs of `one` through the extent of `other`, and asks of each whether it fits in a
 * gap. All is in bytes, from the start of `other`:
 *
 *     other:   |#####.........|#####.........|#####       # is a run, and | starts a period
 *     one:   ====      ====      ====      ====           `length` bytes, every `step` */
bool tsri_shares_memory(footprint one, footprint other, int64_t element_bytes) {
    int64_t extent = extent_bytes(other, element_bytes);
    int64_t run = other.run * element_bytes;
    /* A lone run's stride means nothing, and may be huge. */
    int64_t period = other.runs > 1 ? (int64_t)other.stride * element_bytes : extent;
    int64_t step = one.runs > 1 ? (int64_t)one.stride * element_bytes : period;
    int64_t length = one.run * element_bytes;
    int64_t origin = (int64_t)((uintptr_t)one.start - (uintptr_t)other.start);

    bool starts_clear = origin < 0 && origin + length <= 0;
    int64_t runs_before = starts_clear ? -(origin + length) / step + 1 : 0;
    for (int64_t i = runs_before; i < one.runs; i++) {
        int64_t at = 0;
        if (__builtin_add_overflow(origin, i * step, &at) || at >= extent) break;
        if (at < 0 || at % period < run || at % period > period - length) return true;
        if (step % period == 0) break; /* the rest fall at the same place in their gaps */
    }
    return false;
}
