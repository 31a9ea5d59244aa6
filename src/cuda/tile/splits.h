/* How far a product of tiles splits its terms. */
#pragma once

#include "cuda/gpu.h"

#include <assert.h>

typedef struct {
    const char *name;
    int width;        /* of its regions, in the direction in which the kernels differ */
    int busy_blocks;  /* that it takes to keep a multiprocessor busy */
    int fewest_terms; /* that repay a split, which must store a region's sums and load them again */
} product_kernel;

/* A product with too few regions to keep the device busy makes up for them with splits. */
static inline int64_t splits_for(const gpu *g, product_kernel kernel, int64_t regions,
                                 int64_t terms) {
    assert(regions > 0);
    int64_t to_fill_device = (int64_t)kernel.busy_blocks * g->multiprocessors / regions;
    int64_t worthwhile = terms / kernel.fewest_terms;
    int64_t splits = to_fill_device < worthwhile ? to_fill_device : worthwhile;
    return splits > 1 ? splits : 1;
}
