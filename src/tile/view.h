/* Tiles as both back ends and their kernels see them. In every layout, an element's index is the
 * sum of one part for its row and one for its column. So one view serves all five layouts, and a
 * transpose is the same view with its axes swapped.
 *
 * An axis is either evenly spaced throughout, or comes in groups. These are the indices of a tile
 * in NZ with a pitch of 3, if its strips were 4 columns wide:
 *
 *      0  1  2  3 | 12 13 14 15       down:    a step of 4, and no groups
 *      4  5  6  7 | 16 17 18 19       across:  a step of 1, in groups of 4, which are 12 apart
 *      8  9 10 11 | 20 21 22 23
 */
#pragma once

#include "runtime/exported.h"

#include <stdbool.h>

/* For a function that the host and the GPU's kernels both compile. */
#ifdef __CUDACC__
#define PORTABLE static __device__ __forceinline__
#elif defined ROLLED_UP
#define PORTABLE static inline __attribute__((unused))
#else
#define PORTABLE static inline __attribute__((always_inline, unused))
#endif

enum {
    TILE_TYPES = TSR_E1M2 + 1, /* the types that a tile may have */
    STRIP_BITS = 256,          /* across a strip of NZ or ZN */
    STRIP_BYTES = STRIP_BITS / 8,
    MX_BLOCK = 32,  /* the elements of an MX block, which share a scale */
    UNGROUPED = 62, /* the group_log2 of an axis that is all one group */
};

PORTABLE int bits_of(tsr_type type) {
    if (type == TSR_F32 || type == TSR_I32) return 32;
    if (type == TSR_F16 || type == TSR_BF16) return 16;
    return type == TSR_E2M1 || type == TSR_E1M2 ? 4 : 8;
}

/* Positions come in groups of 2^group_log2. They are `step` elements apart within a group, and the
 * groups are `group_step` apart. Position 0 of the view is position `first` of the whole tile. */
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

/* How many positions of its group lie before this one. */
PORTABLE int64_t place_in_group(const tile_axis *axis, int64_t position) {
    return (axis->first + position) & (((int64_t)1 << axis->group_log2) - 1);
}

/* How many positions, from this one on, are evenly spaced. */
PORTABLE int64_t left_in_group(const tile_axis *axis, int64_t position) {
    return ((int64_t)1 << axis->group_log2) - place_in_group(axis, position);
}

/* This axis's part of an element's index. */
PORTABLE int64_t index_along(const tile_axis *axis, int64_t position) {
    int64_t group = (axis->first + position) >> axis->group_log2;
    return group * axis->group_step + place_in_group(axis, position) * axis->step;
}

/* Where element (i, j) lies, in elements from `data`. */
PORTABLE int64_t index_of(const tile_view *view, int64_t i, int64_t j) {
    return index_along(&view->down, i) + index_along(&view->across, j);
}

/* The view whose corner is element (i, j) of this one. */
PORTABLE tile_view view_from(tile_view view, int64_t i, int64_t j) {
    view.down.first += i;
    view.across.first += j;
    return view;
}

PORTABLE tile_view view_transposed(tile_view view) {
    tile_view transposed = view;
    transposed.down = view.across;
    transposed.across = view.down;
    return transposed;
}
