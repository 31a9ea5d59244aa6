/* What the launch code tells the kernels for batches of small products, and the shapes that both
 * must agree on. The methods are drawn in kernels/matmul/small.cuh and staged.cuh. */
#pragma once

#include "cuda/matmul/arguments.h"
#include "cuda/matmul/divisor_arguments.h"

/* Only z has so much arithmetic for its bytes that it needs the tensor cores. */
#define STAGES_FRAGMENTS (SCALAR_BYTES == 16)

enum {
    /* The side of a thread's register block, where the factors come straight from memory. */
    DIRECT_SIDE = 4 / PARTS,

    /* The most rows or columns of a member's C. */
    LARGEST_MEMBER = 64,

    /* A thread's register block, where the factors are staged. In s, shared memory could not feed
     * one of 4 by 4. */
    STAGED_ROWS = SCALAR_BYTES == 4 ? 8 : 4,
    STAGED_COLUMNS = 4,
    /* A block has just the threads for the largest member. */
    STAGED_THREADS = LARGEST_MEMBER / STAGED_ROWS * (LARGEST_MEMBER / STAGED_COLUMNS),
    /* Those that a multiprocessor has the registers for. */
    STAGED_BLOCKS = SCALAR_BYTES == 4   ? 6
                    : SCALAR_BYTES == 8 ? 3
                                        : 2,

    /* A gang is the fewest threads that can sum a rectangle of C: a warp, or a quad of lanes. */
    GANG_THREADS_DOWN = STAGES_FRAGMENTS ? 8 : 2,
    GANG_THREADS_ACROSS = STAGES_FRAGMENTS ? 4 : 2,
    GANG_THREADS = GANG_THREADS_DOWN * GANG_THREADS_ACROSS,
    GANG_ROWS = GANG_THREADS_DOWN * STAGED_ROWS,
    GANG_COLUMNS = GANG_THREADS_ACROSS * STAGED_COLUMNS,
    /* A gang takes this many terms at a time. */
    GANG_TERMS = STAGES_FRAGMENTS ? 4 : 1,
};

/* Both kernels take a product whose C is general, and runs down its columns. */
typedef struct {
    matmul_arguments product;
    int64_t items;
    int threads_down, threads_across; /* of one member */
} direct_arguments;

/* How a crew moves a matrix between global and shared memory. It lies along the lines of the
 * former, with a thread for each element, and takes as many lines in a turn as it has threads for.
 */
typedef struct {
    small_divisor length; /* of a line */
    int lines_at_once;
    int64_t turn_bytes; /* from turn to turn, in global memory */
    /* These count numbers in shared memory: from one element of a line to the next, from line to
     * line, and from turn to turn. */
    int element_pitch, line_pitch, turn_pitch;
} crew_cover;

typedef struct {
    matmul_arguments product;
    int64_t items;
    crew_cover left, right, c;
    /* From term to term of a slice in shared memory. The columns of the sums have the left one. */
    int left_pitch, right_pitch;
    small_divisor crew_threads;
    small_divisor gangs_down; /* of a crew */
    int gangs_across;
    int crews;     /* in a block */
    int crew_room; /* the numbers that each has in shared memory */
    int slice_terms;
} staged_arguments;
