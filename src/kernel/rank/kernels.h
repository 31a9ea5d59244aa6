/* The kernel of the rank updates. Each element of A is updated on its own, by one formula, so no
 * way of cutting the work changes a bit. */
#pragma once

#include "kernel/family.h"

/* Updates what A holds of `rows` and `columns`. x and y are contiguous stand-ins for the update's
 * own, indexed by row number; y is read only for the mirror image. */
typedef void rank_kernel(const rank_update *update, const scalar *x, const scalar *y,
                         const range *rows, const range *columns);

/* The whole update, an element at a time, with any increments. */
typedef void tiny_rank_kernel(const rank_update *update);

typedef struct {
    rank_kernel *update_rank;
    tiny_rank_kernel *update_singly;
} rank_kernels;
