/* What the launch code tells the kernels of kernels/matmul/regions.cuh, and their shapes. */
#pragma once

#include "cuda/matmul/arguments.h"

/* All that tells one of these kernels from another. Within a kernel it is a constant. */
typedef struct {
    int rows, columns; /* of a region */
    int terms;         /* of a slice */
    int stages;        /* the pairs of slices that shared memory has room for */
    int warps_down, warps_across;
    int threads;
    int blocks; /* that a multiprocessor has the registers for */
    bool by_tensor_cores;
} region_shape;

#define BY_TYPE(s, d, c, z) BY_DOMAIN(BY_PRECISION(s, d), BY_PRECISION(c, z))

/* The stages of a shape hold several thousand cycles of work, or of a memory-bound one some tens of
 * KiB for each multiprocessor. Either covers the latency of memory. */
enum {
    /* A thread's sums fill half of its registers, so it loads least for each multiply-add. With
     * floats two blocks share a multiprocessor, and one sums while the other stores. */
    WIDE_ROWS = 128,
    WIDE_COLUMNS = 128 / PARTS,
    WIDE_TERMS = 16 / PARTS,
    WIDE_STAGES = BY_TYPE(3, 4, 4, 4),
    WIDE_WARPS_DOWN = 2,
    WIDE_WARPS_ACROSS = BY_PRECISION(2, 4),
    WIDE_BLOCKS = BY_PRECISION(2, 1),

    /* Half of that, for a C that has too few wide regions to go round, and for a GPU that lacks
     * the shared memory for wide regions of doubles. */
    MIDDLE_ROWS = 128 / PARTS,
    MIDDLE_COLUMNS = 64,
    MIDDLE_TERMS = 16 / PARTS,
    MIDDLE_STAGES = BY_TYPE(4, 3, 4, 4),
    MIDDLE_WARPS_DOWN = 2,
    MIDDLE_WARPS_ACROSS = 2,
    MIDDLE_BLOCKS = BY_PRECISION(3, 2),

    /* These spread a small C over many multiprocessors. */
    LITTLE_ROWS = 64 / PARTS,
    LITTLE_COLUMNS = 32,
    LITTLE_TERMS = BY_TYPE(16, 16, 16, 8),
    LITTLE_STAGES = 4,
    LITTLE_WARPS_DOWN = 2,
    LITTLE_WARPS_ACROSS = 2,
    LITTLE_BLOCKS = 4,

    /* For a C with few columns, whose time goes on reading the left factor. */
    NARROW_ROWS = BY_TYPE(128, 64, 64, 64),
    NARROW_COLUMNS = 16,
    NARROW_TERMS = BY_TYPE(16, 16, 16, 8),
    NARROW_STAGES = 4,
    NARROW_WARPS_DOWN = 4,
    NARROW_WARPS_ACROSS = 1,
    NARROW_BLOCKS = 4,
};

/* NAME is the first word of the constants above. */
#define THREADS_OF(NAME) (NAME##_WARPS_DOWN * NAME##_WARPS_ACROSS * WARP)
#define SHAPE_WITH(NAME, tensor_cores)                                                             \
    ((region_shape){.rows = NAME##_ROWS,                                                           \
                    .columns = NAME##_COLUMNS,                                                     \
                    .terms = NAME##_TERMS,                                                         \
                    .stages = NAME##_STAGES,                                                       \
                    .warps_down = NAME##_WARPS_DOWN,                                               \
                    .warps_across = NAME##_WARPS_ACROSS,                                           \
                    .threads = THREADS_OF(NAME),                                                   \
                    .blocks = NAME##_BLOCKS,                                                       \
                    .by_tensor_cores = (tensor_cores)})
/* Doubles go to the tensor cores. */
#define SHAPE_OF(NAME) SHAPE_WITH(NAME, REAL_BYTES == 8)

/* In batch-invariant mode a real product has the CPU's bits. NVIDIA does not say in which order the
 * tensor cores add their terms, so for that mode d has kernels that do without them. */
#define HAS_PORTABLE_KERNELS BY_TYPE(0, 1, 0, 0)

/* ---- Shared memory, counted in numbers. slices.cuh draws it. ---- */

enum {
    /* The packs in a sweep of the banks. So many terms in a row start in different ones. */
    SWEEP_PACKS = BANK_SWEEP_BYTES / ACCESS_BYTES,
    /* So many of those are evenly spaced around the banks, since one load of the tensor cores'
     * operands has as many terms. The next ones lie between them. */
    SPACED_TERMS = BY_PRECISION(SWEEP_PACKS, 4 / PARTS),
};

/* These are macros because both the host and the device need them. */
#define TERM_AT(rows, term)                                                                        \
    ((term) * ((rows) + SWEEP_PACKS / SPACED_TERMS * PACK) +                                       \
     BY_PRECISION(0, (term) / SPACED_TERMS * PACK))
#define STAGE_SIZE(shape)                                                                          \
    (TERM_AT((shape).rows, (shape).terms) + TERM_AT((shape).columns, (shape).terms))
/* In the end the stages make way for the region's sums, whose columns are so far apart. */
#define SUMS_PITCH(shape) ((shape).rows + PACK)

/* The first regions of a product are an item each. The others are split, and leave their sums in
 * the workspace: a whole region's worth for each item, column by column. */
typedef struct {
    matmul_arguments product;
    int64_t items;
    int region_rows, region_columns;
    int64_t regions_down, regions_across; /* of one member's C, as places.cuh lays them out */
    int64_t whole_regions, split_regions;
    int64_t splits, split_terms;
    /* A region that is not split enters C after every so many terms, and starts again from +0. */
    int chain_terms;
    bool splits_enter_in_turn; /* as chains do; otherwise they are added up first */
    number *workspace;
} region_arguments;
