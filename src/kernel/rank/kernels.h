/* The kernel of the rank updates. Each element of A is updated on its own, by one formula, so no
 * way of cutting the work changes a bit. */
#pragma once

#include "kernel/family.h"

typedef struct {
    /* Updates what A holds of `rows` and `columns`. x and y are contiguous stand-ins for the
     * update's own, indexed by row number; y is read only for the mirror image. */
    void (*update_rank)(const rank_update *update, const scalar *x, const scalar *y,
                        const range *rows, const range *columns);
    /* The whole update, an element at a time, with any increments. */
    void (*update_singly)(const rank_update *update);
} rank_kernels;
