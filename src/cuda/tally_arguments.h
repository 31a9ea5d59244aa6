/* What a reduction of any number type carries from thread to thread and from block to block. */
#pragma once

#include "cuda/blocks.h"

enum {
    /* nrm2 has a sum for each of three ranges of size. A dot product has one for each part. */
    TALLY_SUMS = 3,
    /* The blocks of a reduction that a multiprocessor holds. The first stage is at most one wave of
     * them, which leaves few tallies to merge however long the vectors are. */
    TALLIES_PER_MULTIPROCESSOR = 4,
};

/* The result for some of the elements. That for no elements is all zeros. */
typedef struct {
    double sums[TALLY_SUMS];
    double errors[TALLY_SUMS]; /* what each sum has rounded away, which only nrm2 heeds */
    uint64_t key;              /* the highest that a search has met */
    int64_t place;             /* of the first element with that key, counted from 1 */
} tally;

/* One kernel serves both stages of a reduction. In the first, each item reads its part of the
 * vectors and leaves a tally. The second has one item, which merges those. A stage with only one
 * item stores the result, so a short reduction has no second stage. */
typedef struct {
    tally *tallies;
    void *result;
    int64_t items;
    int64_t to_merge; /* the number of tallies, in the second stage; 0 in the first */
} reduction_stage;
