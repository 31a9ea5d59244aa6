/* What the launch code tells the kernels of symm with few vectors, and the shapes that both must
 * agree on. kernels/matmul/mirrors.cuh draws the method, and explains its words. */
#pragma once

#include "cuda/matmul/arguments.h"

enum {
    /* A block has THREADS threads that multiply, and so many more that serve them. */
    SERVERS = 4 * WARP,
    MIRROR_THREADS = THREADS + SERVERS,

    /* The side of a square. The tensor cores take as many rows at once. */
    SQUARE = 16,
    /* They take 8 reals of each row, and so the vectors go in groups. */
    GROUP_VECTORS = 8 / PARTS,
    MOST_GROUPS = 4, /* in a panel */

    /* A lane keeps 16 registers for each of its warp's squares and each group: half for the sums,
     * and half for the vectors. Complex vectors take twice that. The rest is for one slice. */
    MOST_SQUARES_TIMES_GROUPS = 8 / PARTS,
    /* An H100 reads so much for each multiprocessor in about twice the memory's latency. */
    MOST_SLICE_BYTES = 32 * 1024,
    /* Shared memory holds so much of the matrix: one slice in use, and the others on their way. */
    RING_BYTES = 96 * 1024,
    /* After each column in shared memory, so many numbers are left out. The 4 by 8 numbers that a
     * warp loads at once then take the banks at most twice as long as their bytes must, whichever
     * way they lie. */
    COLUMN_GAP = 4,
    VECTOR_PITCH = SQUARE + COLUMN_GAP,

    /* So many lanes of finish_mirrors add up one pack of the result. */
    FINISH_LANES = 4,
};

/* Y = alpha A X + beta Y, where A is symmetric or Hermitian. The vectors are the columns of X and
 * Y. From the right, these are the transposes of the caller's B and C. */
typedef struct {
    multiplier alpha, beta;
    const number *a, *x;
    number *y;
    int64_t a_step, x_row_step, x_vector_step, y_row_step, y_vector_step;
    number *sheets; /* the workspace */
    int64_t items;
    int order, vectors, panels;
    int squares;       /* along a side of A */
    int strip_squares; /* down a strip */
    int strips, slices, share_slices;
    bool lower, hermitian, conjugated;
    bool streams; /* A passes through the L2 cache, which keeps the sheets instead */
} mirror_arguments;

/* Each strip is shorter than the one before by as many squares as it is high. */
INLINE int slices_before(const mirror_arguments *p, int strip) {
    return strip * p->squares - strip * (strip - 1) / 2 * p->strip_squares;
}

/* A sheet holds sums for SQUARE rows of all vectors, one vector after the other. */
INLINE int sheet_numbers(const mirror_arguments *p) { return SQUARE * p->vectors; }

/* The workspace starts with a sheet of mirrored sums for each slice. The direct sums follow, with a
 * strip's height of sheets for each time that a share meets a strip. From one such meeting to the
 * next, the share, the strip or both advance, so their sum tells the meetings apart. */
INLINE int first_direct_sheet(const mirror_arguments *p, int share, int strip) {
    return p->slices + (share + strip) * p->strip_squares;
}

/* ---- The shape of the kernel that has so many groups ---- */

/* The higher the strips, the fewer sums go through the workspace. */
INLINE int squares_per_warp(int groups) {
    int by_registers = MOST_SQUARES_TIMES_GROUPS / groups;
    int by_bytes = MOST_SLICE_BYTES / (WARPS * SQUARE * SQUARE * SCALAR_BYTES);
    return by_registers < by_bytes ? by_registers : by_bytes;
}

INLINE int strip_rows(int groups) { return WARPS * squares_per_warp(groups) * SQUARE; }

INLINE int slice_pitch(int groups) { return strip_rows(groups) + COLUMN_GAP; }

INLINE int stages(int groups) { return RING_BYTES / (strip_rows(groups) * SQUARE * SCALAR_BYTES); }

/* A stage holds a slice, and then the rows of X that its columns multiply. */
INLINE int stage_numbers(int groups) {
    return SQUARE * slice_pitch(groups) + groups * GROUP_VECTORS * VECTOR_PITCH;
}

/* The mirrored sums of one slice. */
INLINE int slice_sums(int groups) { return SQUARE * groups * GROUP_VECTORS; }

/* After the stages, each warp has room for its mirrored sums of two slices. */
INLINE int mirror_shared_bytes(int groups) {
    return (stages(groups) * stage_numbers(groups) + 2 * WARPS * slice_sums(groups)) * SCALAR_BYTES;
}
