/* What the launch code and the kernels of the factorisations agree on. */
#pragma once

#include "cuda/arguments.h"

/* Where a crew keeps its member in shared memory, in numbers from the start of its room:
 *
 *     | A, at pitch_a | B, at pitch_b | tau or the pivots | padding |
 *     0               b_start         notes_start                   size */
typedef struct {
    int pitch_a, pitch_b, b_start, notes_start, size;
} room_layout;

/* As in core/factors.h. An item is a member for each crew of a block. */
typedef struct {
    int64_t items, count;
    int64_t m, n, sides, lda, ldb;
    location a, b, tau;
    int32_t *pivots, *info;
    int64_t stride_pivots;
    int crew_log2; /* of the threads in a crew */
    room_layout room;
    bool lower, transposed, conjugated;
} factor_arguments;
