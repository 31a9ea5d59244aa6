/* Tiles as both back ends and their kernels see them. Every layout's index is the sum of one term
 * for the row and one for the column, so a transpose is the same view with its axes swapped. */
#pragma once

#include "runtime/exported.h"

#include <stdbool.h>

#ifdef __CUDACC__
#define PORTABLE static __device__ __forceinline__
#elif defined ROLLED_UP
#define PORTABLE static inline __attribute__((unused))
#else
#define PORTABLE static inline __attribute__((always_inline, unused))
#endif

enum {
    TILE_TYPES = TSR_E1M2 + 1,
    STRIP_BITS = 256, /* across a strip of NZ or ZN */
    STRIP_BYTES = STRIP_BITS / 8,
    MX_BLOCK = 32,  /* elements that share a scale */
    UNGROUPED = 62, /* the group_log2 of an axis that is one group */
};

PORTABLE int bits_of(tsr_type type) {
    if (type == TSR_F32 || type == TSR_I32) return 32;
    if (type == TSR_F16 || type == TSR_BF16) return 16;
    return type == TSR_E2M1 || type == TSR_E1M2 ? 4 : 8;
}

/* Positions come in groups of 2^group_log2. They are `step` elements apart within a group, and the
 * groups are `group_step` apart. The view's position 0 is the tile's `first`. */
typedef struct {
    int64_t first, step, group_step;
    int group_log2;
} tile_axis;

/* `down` takes the row and `across` the column. At least one of them has a step of 1. */
typedef struct {
    char *data;
    tile_axis down, across;
    tsr_type type;
} tile_view;

PORTABLE int64_t place_in_group(const tile_axis *axis, int64_t position) {
    return (axis->first + position) & (((int64_t)1 << axis->group_log2) - 1);
}

/* How many positions, from this one on, are evenly spaced. */
PORTABLE int64_t left_in_group(const tile_axis *axis, int64_t position) {
    return ((int64_t)1 << axis->group_log2) - place_in_group(axis, position);
}

PORTABLE int64_t index_along(const tile_axis *axis, int64_t position) {
    return ((axis->first + position) >> axis->group_log2) * axis->group_step +
           place_in_group(axis, position) * axis->step;
}

/* In elements from `data`. */
PORTABLE int64_t index_of(const tile_view *view, int64_t i, int64_t j) {
    return index_along(&view->down, i) + index_along(&view->across, j);
}

PORTABLE tile_view view_from(tile_view view, int64_t i, int64_t j) {
    view.down.first += i;
    view.across.first += j;
    return view;
}

PORTABLE tile_view view_transposed(tile_view view) {
    tile_view turned = {view.data, view.across, view.down, view.type};
    return turned;
}
