/* What the launch code tells the kernels of tile products, and the shapes that both must agree on.
 * Each method is drawn at the top of its file in kernels/tile/. */
#pragma once

#include "cuda/tile/arguments.h"

/* A factor of a product, with the terms as its columns. So the right one is B transposed. */
typedef struct {
    operand elements;
    spacing members;
    tile_view scales; /* with null data if there are none */
    int64_t rows, terms;
} tile_factor;

/* Sum (i, j) is that over k of left(i, k) right(j, k). The items of each split of each member cover
 * the sums in so many rows and columns. */
typedef struct {
    product_results results;
    tile_factor left, right;
    int64_t items, items_down, items_across;
    int64_t splits, split_terms;
} product_plan;

/* ---- Products by multiply-adds in f32 ---- */

enum {
    F32_COLUMNS = 128, /* of a region, which has one of these numbers of rows */
    NARROW_ROWS = 16,  /* a thread has 8 sums */
    WIDE_ROWS = 128,   /* a thread has 64 */
    CHAIN_TERMS = 256, /* as on the CPU */
};

/* The blocks of each kernel that a multiprocessor has the registers for. */
enum { WIDE_BLOCKS = 1, NARROW_BLOCKS = 2 };

/* The dynamic shared memory of a region's totals. */
PORTABLE int bytes_of_totals(int rows) { return rows * F32_COLUMNS * 4; }

typedef struct {
    product_plan plan;
    bool by_columns; /* C's lines are the columns of the sums */
} f32_arguments;

/* ---- Products on the tensor cores. The rows of the sums are always C's lines. ---- */

enum {
    /* What a slice has of each row: 64 terms of 16 bits, or 128 of i8. */
    SLICE_BYTES = BANK_SWEEP_BYTES,
    /* What one instruction takes of each row. */
    STEP_BYTES = 32,
    STEPS = SLICE_BYTES / STEP_BYTES,
    /* A slice is made of panels of so many rows. One of 16 bits is square. */
    PANEL_ROWS = 64,
    PANEL_BYTES = PANEL_ROWS * SLICE_BYTES,
    /* A sheet is the sums that a warp takes to C at one time, through shared memory. */
    SHEET_ROWS = 16,
    SHEET_COLUMNS = 64,
    SHEET_BYTES = SHEET_ROWS * SHEET_COLUMNS * 4,
};

/* A factor that the tensor cores can take as it is. Byte x of line i lies at
 *
 *     i line_step + x / STRIP_BYTES strip_step + x % STRIP_BYTES
 *
 * Both steps and the data are aligned to ACCESS_BYTES. */
typedef struct {
    char *data;
    int64_t lines, line_bytes;
    int64_t line_step, strip_step, member_step;
    bool transposed; /* a line is one term. No factor of i8 is so. */
} held_factor;

/* The pass that makes a held factor of any other, in the workspace. An item has so many of the
 * source's lines, and of the places in each. */
enum { WIDENED_LINES = 64, TURNED_LINES = 128, WIDENED_PLACES = 128, WIDENING_BLOCKS = 3 };

typedef struct {
    tile_factor from;
    held_factor to;
    int64_t items, member_items, items_across;
} widening;

typedef struct {
    widening factors[2];
    int64_t items;
    tsr_type held;
} widening_arguments;

/* With mma.sync. A stage holds a slice of both factors, and a ring has three if there is room. */
enum { FEWEST_WARP_STAGES = 2, MOST_WARP_STAGES = 3 };
enum { LARGE_ROWS = 128, LARGE_COLUMNS = 256, LARGE_THREADS = 256, LARGE_BLOCKS = 1 };
enum { SMALL_ROWS = 64, SMALL_COLUMNS = 128, SMALL_THREADS = 128, SMALL_BLOCKS = 3 };

typedef struct {
    product_plan plan;
    held_factor left, right;
    int stages;
    tsr_type held;
} warp_arguments;

/* With wgmma. Two groups of warps multiply, each one panel of the left slice, and one more copies.
 */
enum {
    PAIR = 2, /* blocks */
    GROUP_THREADS = 4 * WARP,
    MULTIPLYING_GROUPS = 2,
    MULTIPLYING_WARPS = 4 * MULTIPLYING_GROUPS,
    PAIRED_THREADS = (MULTIPLYING_GROUPS + 1) * GROUP_THREADS,
    GROUP_ROWS = MULTIPLYING_GROUPS * PANEL_ROWS, /* of a region */
    MOST_GROUP_COLUMNS = 4 * PANEL_ROWS,
    MOST_STAGES = 8,
    RING_BYTES = 4 * (GROUP_ROWS + MOST_GROUP_COLUMNS) * SLICE_BYTES, /* for all the stages */
    /* The swizzle repeats after so many bytes, and a stage must start where it does. */
    SWIZZLE_PERIOD = 8 * SLICE_BYTES,
};

/* Where a region's sums go, in the copy engine's 32 bits, and which terms it has. */
typedef struct __attribute__((aligned(ACCESS_BYTES))) {
    int matrix, top, left, first_term, end_term;
} region_note;

typedef struct {
    char ring[RING_BYTES];
    char sheets[MULTIPLYING_WARPS][SHEET_BYTES];
    region_note notes[MOST_STAGES];                     /* of a region that starts in the stage */
    uint64_t filled[MOST_STAGES], emptied[MOST_STAGES]; /* mbarriers */
} group_staging;

/* The driver's description of an array and its boxes. */
typedef struct __attribute__((aligned(64))) {
    uint64_t opaque[16];
} tensor_map;

/* A map's dimensions are the byte, the line, the strip and the member. Unless the matrix is in
 * strips, the first is the whole line and the third is 1. */
enum { MAP_RANK = 4 };

/* A held factor as the copy engine sees it. */
typedef struct {
    tensor_map map;
    int boxes, box_bytes;     /* that make up a slice */
    int box_lines, box_width; /* from one box to the next, in lines and in bytes of a line */
    bool transposed, in_strips;
    bool has_members; /* or else one matrix serves the whole batch */
    bool is_common;   /* both blocks of a pair have the same rows of it */
} boxed_factor;

/* An item is two regions, one for each block of a pair. */
typedef struct {
    boxed_factor left, right;
    tensor_map of_results; /* with boxes of SHEET_ROWS lines of SLICE_BYTES */
    product_plan plan;
    int columns, stages;
    bool maps_results; /* or else there is no such map */
    tsr_type held;
} group_arguments;
