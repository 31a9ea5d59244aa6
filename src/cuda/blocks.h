/* The shape of every kernel's blocks, and what a reduction of any number type carries from thread
 * to thread and from block to block. */
#pragma once

#include <stdint.h>

enum { THREADS = 256, WARP = 32, WARPS = THREADS / WARP };
enum { TALLY_SUMS = 3, TALLIES_PER_MULTIPROCESSOR = 4 };

/* All zeros is that of no elements. */
typedef struct {
    double sums[TALLY_SUMS];
    double errors[TALLY_SUMS]; /* what each sum has rounded away, which only nrm2 heeds */
    uint64_t key;              /* the highest in a search, */
    int64_t place;             /* and the first element that has it, from 1 */
} tally;

/* Each item leaves a tally, for a second stage to merge. A lone item gives the result. */
typedef struct {
    tally *tallies;
    void *result;
    int64_t items, to_merge;
} reduction_stage;
